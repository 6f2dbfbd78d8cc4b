"""The elbow: WCSS by K, as far as the sweep has come."""

from kmeans_tui.plot.curve import CURRENT, ELBOW, draw_elbow
from kmeans_tui.plot.look import Look
from kmeans_tui.ui.state.sweep import Sweep
from kmeans_tui.ui.widgets.pane import Pane

TITLE = "Elbow: WCSS by K"


class ElbowPane(Pane):
    def draw(self, sweep: Sweep | None, k: int, look: Look) -> None:
        if sweep is None:
            self.say("", TITLE)
            return
        if not sweep.scores:
            self.say(sweep.progress or "The K range is above the number of rows.", TITLE)
            return
        elbow = sweep.advice.elbow if sweep.advice else None
        legend = sweep.progress or (f"{ELBOW} elbow K={elbow}" if elbow else "no elbow")
        if k in sweep.span and k != elbow:
            legend = f"{CURRENT} K={k}  {legend}"
        self.show(draw_elbow(sweep.scores, sweep.span, elbow, k, self.room, look), TITLE, legend)
