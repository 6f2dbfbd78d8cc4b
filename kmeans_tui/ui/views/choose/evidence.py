"""The curves of the evidence, each beside what data with no groups would score."""

from typing import Literal

from rich.style import Style

from kmeans_tui.plot import curve
from kmeans_tui.plot.look import Look
from kmeans_tui.ui.state.sweep import Sweep
from kmeans_tui.ui.widgets.pane import Pane

Measure = Literal["valley", "merit", "silhouette"]

UNPARTED = "○"
TITLES = {"valley": "Shallowest valley", "merit": "Merit", "silhouette": "Silhouette"}


class EvidencePane(Pane):
    def __init__(self, measure: Measure) -> None:
        super().__init__(measure)
        self.measure = measure

    def curve_of(self, sweep: Sweep) -> curve.Curve:
        advice, measure = sweep.advice, self.measure
        if advice is None:
            so_far = {each.k: each.silhouette for each in sweep.scores if measure == "silhouette"}
            return curve.Curve(curve.known(so_far), sweep.span, from_zero=False)
        own, noise = (
            curve.known({each.k: getattr(each, measure) for each in marks})
            for marks in (advice.marks, advice.noise)
        )
        return curve.Curve(own, sweep.span, from_zero=measure == "valley", beside=noise)

    def draw(self, sweep: Sweep, k: int, look: Look) -> None:
        title, shown, advice = TITLES[self.measure], self.curve_of(sweep), sweep.advice
        if self.measure == "silhouette" and any(e.silhouette_is_estimate for e in sweep.scores):
            title += ", estimate"
        if not shown.points:
            self.say(sweep.progress, title)
            return
        marks = {}
        if advice and self.measure != "silhouette":
            marks = {each.k: (UNPARTED, look.ink(0)) for each in advice.marks if not each.is_parted}
        marks[k] = curve.CURRENT, look.strong
        if advice:
            is_selected = advice.useful_k == k
            marks[advice.useful_k] = curve.ADVISED, look.notable + Style(reverse=is_selected)
        self.show(curve.draw(shown, marks, self.room, look), title, "higher is better")
