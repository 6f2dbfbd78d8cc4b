"""The elbow: WCSS by K, as far as the sweep has come."""

from dataclasses import replace

from kmeans_tui.plot import curve
from kmeans_tui.plot.look import Look
from kmeans_tui.ui.state.sweep import Sweep
from kmeans_tui.ui.widgets.pane import Pane

TITLE, LOG_TITLE = "Elbow: WCSS by K", "Elbow: log WCSS by K"


def suits_log(sweep: Sweep) -> bool:
    advice = sweep.advice
    return advice is not None and curve.lies_flat(sweep.scores, advice.elbow, advice.useful_k)


def wcss_curve(sweep: Sweep, is_log: bool, with_noise: bool = False) -> curve.Curve:
    plain = curve.elbow_curve(sweep.scores, sweep.span, is_log)
    if not (with_noise and sweep.advice):
        return plain
    return replace(plain, beside=tuple((each.k, each.wcss) for each in sweep.advice.noise))


class ElbowPane(Pane):
    def draw(
        self, sweep: Sweep | None, k: int, look: Look, shown: curve.Curve | None = None
    ) -> None:
        """`shown` takes the place of the plain curve, whose axis is log only where that helps."""
        if sweep is None:
            self.say("", TITLE)
            return
        if not sweep.scores:
            self.say(sweep.progress or "The K range is above the number of rows.", TITLE)
            return
        elbow = sweep.advice.elbow if sweep.advice else None
        legend = sweep.progress or (f"{curve.ELBOW} elbow K={elbow}" if elbow else "no elbow")
        if k != elbow and any(each.k == k for each in sweep.scores):
            both = f"{curve.CURRENT} K={k}  {legend}"
            legend = both if len(both) <= self.size.width - 4 else legend
        shown = shown or wcss_curve(sweep, suits_log(sweep))
        lines = curve.draw(shown, curve.elbow_marks(elbow, k, look), self.room, look)
        self.show(lines, LOG_TITLE if shown.is_log else TITLE, legend)
