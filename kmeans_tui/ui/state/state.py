"""All of the app's state in one place, and what must change together."""

from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import Literal, TypeAlias

from kmeans_tui.analysis.cluster import Clustering, start_run
from kmeans_tui.data.table import Table
from kmeans_tui.engine import Jobs, compute
from kmeans_tui.errors import EXPECTED_ERRORS
from kmeans_tui.outputs import Outputs
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading
from kmeans_tui.text import explain
from kmeans_tui.ui.state.camera import Camera
from kmeans_tui.ui.state.comparison import Comparison
from kmeans_tui.ui.state.cursor import END, Cursor
from kmeans_tui.ui.state.placing import Placing
from kmeans_tui.ui.state.runs import Playback, run_key
from kmeans_tui.ui.state.session import Opened, Session
from kmeans_tui.ui.state.study import Study

ViewName: TypeAlias = Literal["run", "compare", "choose", "clusters"]


class State:
    def __init__(
        self,
        settings: Settings,
        compared: tuple[int, ...],
        changed: Callable[[], None],
        crashed: Callable[[BaseException], None],
    ) -> None:
        """`changed` is called when background work has something new to show."""
        self.changed = changed
        self._crashed = crashed
        self.jobs = Jobs(self.fail)
        self.session = Session(settings, self.jobs, changed)
        self.camera = Camera(self.jobs, changed)
        self.comparison = Comparison(compared, self.jobs, changed)
        self.study = Study(self.jobs, changed)
        self.view: ViewName = "compare" if compared else "run"
        self.is_maximized = False
        self.is_touched = False
        self.is_on_advice = False
        self.placing: Placing | None = None
        self.chosen_row = 0
        """The K that is selected in the Choose K view."""
        self.failed_data = ""
        """What was last asked for, until it opens."""
        self.notice = ""
        self.notice_is_error = False
        self._run_cursor, self._compare_cursor = Cursor(), Cursor()
        self._next_cursor: Cursor | None = None
        self._matched: list[Playback] = []

    @property
    def opened(self) -> Opened | None:
        return self.session.opened

    @property
    def cursor(self) -> Cursor:
        return self._compare_cursor if self.view == "compare" else self._run_cursor

    def steering(self) -> tuple[Cursor, list[Playback]]:
        """What the stepping keys move. While data is on its way, they count for its first run."""
        return (self._next_cursor, []) if self._next_cursor else (self.cursor, self.playbacks())

    @property
    def shown_settings(self) -> Settings:
        """For the inputs: ahead of slow changes, and with the K that is selected."""
        ks, session = self.comparison.ks, self.session
        k = ks[self.comparison.selected] if self.view == "compare" and ks else session.settings.k
        return replace(session.settings, k=k, scale=session.wanted_scale)

    def playbacks(self) -> list[Playback]:
        """The runs that the view shows. Asking for them is what starts them."""
        runs, settings = self.session.runs, self.session.settings
        if runs is None:
            return []
        if self.view != "compare":
            self._matched = []
            return runs.want([settings])
        playbacks = runs.want([settings.with_k(k) for k in self.comparison.ks])
        if playbacks != self._matched and all(each.result for each in playbacks):
            runs.match_colours(playbacks)
            self._matched = playbacks
        return playbacks

    def clustering(self) -> Clustering | None:
        """The last step of the run in front, if it has got there."""
        opened, session = self.opened, self.session
        playbacks = self.playbacks() if self.view != "compare" else []
        if not (opened and playbacks and (result := playbacks[0].result)):
            return None
        found = opened.clustering(session.settings, result)
        return replace(found, names=session.names_of(result), colours=playbacks[0].colours_at(-1))

    def catch_up(self) -> None:
        """Act on whatever background work has finished. Called before each drawing."""
        session = self.session
        if session.follows_advice and session.sweep and session.sweep.advice:
            session.follows_advice = False
            if not self.is_touched:
                self.set_k(session.sweep.advice.useful_k)
                self.is_on_advice = True
        self.cursor.settle(self.playbacks())

    def tell(self, notice: str, is_error: bool = False) -> None:
        self.notice, self.notice_is_error = notice, is_error
        self.changed()

    def fail(self, error: BaseException) -> None:
        if isinstance(error, EXPECTED_ERRORS):
            self.tell(explain(error), is_error=True)
        else:
            self._crashed(error)

    def show(self, view: ViewName) -> None:
        if view == "compare" != self.view and self.opened:
            before = list(self.comparison.ks)
            self.comparison.fit_to(self.session.k, self.opened.most_k)
            if self.comparison.ks != before:
                self._compare_cursor.position = 0
        self.cursor.is_playing = False
        self.view, self.placing, self.chosen_row = view, None, self.session.k

    def apply(self, settings: Settings) -> None:
        before = self.session.settings
        self.session.apply(settings)
        if run_key(settings) != run_key(before):
            self._start_over()

    def set_k(self, k: int) -> None:
        before = self.session.settings
        self.apply(before.with_k(k))
        if self.session.settings.init != before.init:
            self.tell(f"The given start was for K={before.k}, so K={k} starts from auto.")

    def take_selected(self) -> None:
        """Bring the selected pane, or row of the table by K, to the Run view."""
        if self.view == "compare":
            playback = self.playbacks()[self.comparison.selected]
            assert self.session.runs
            self.session.runs.bring_to_front(playback)
            self.apply(self.session.settings.with_k(self.comparison.ks[self.comparison.selected]))
            self.show("run")
            self.cursor.position = END
        else:
            self.set_k(self.chosen_row)
            self.show("run")

    def open(self, data: str, reading: Reading, under_way: Future[Table] | None = None) -> None:
        self.is_touched = False
        self.failed_data = data
        self._start_change(lambda: self.session.open(data, reading, under_way))

    def choose(self, choices: Settings) -> None:
        self.session.wanted_scale = choices.scale
        self._start_change(lambda: self.session.choose(choices))

    def _start_change(self, change: Callable[[], Awaitable[None]]) -> None:
        self._next_cursor = Cursor(speed=self.cursor.speed)
        self.jobs.start("data", self._change_data(change))

    async def _change_data(self, change: Callable[[], Awaitable[None]]) -> None:
        before = self.opened
        try:
            await change()
        except EXPECTED_ERRORS:
            self._next_cursor = None
            raise
        assert self.opened and self._next_cursor
        ahead, self._next_cursor, self.failed_data = self._next_cursor, None, ""
        self.camera.aim_at(self.opened.dataset, self.opened.direction)
        self._start_over()
        self.cursor.position = ahead.position
        self.cursor.is_playing |= ahead.is_playing
        if before and before.table is not self.opened.table:
            self.study.category = None
        self.comparison.fit_to(self.session.k, self.opened.most_k)
        self.chosen_row, self.study.feature = self.session.k, 0
        self.changed()

    def _start_over(self) -> None:
        self._run_cursor.position = self._compare_cursor.position = 0
        self.camera.highlight, self.placing, self.is_on_advice = None, None, False
        self.chosen_row = self.session.k
        self.study.forget()
        self.comparison.forget()

    def export(self, outputs: Outputs, force: bool) -> None:
        """Write the run in front, as it is now, whatever the user goes on to do."""
        opened, session = self.opened, self.session
        assert opened and session.sweep
        settings, finished = session.settings, self.clustering()
        sweep = session.sweep.latest if session.sweep.advice else None

        def write() -> list[str]:
            found = finished or opened.clustering(
                settings, start_run(opened.dataset, settings).result()
            )
            return outputs.write(found, sweep, force)

        async def report() -> None:
            self.tell(" ".join(await compute(write)))

        self.tell("Writing…")
        self.jobs.start(("export", outputs), report())
