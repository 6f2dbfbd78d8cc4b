"""The state that every view shares, and what must change together."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from kmeans_tui.analysis.cluster import Clustering, start_run
from kmeans_tui.analysis.progress import Report
from kmeans_tui.core.arrays import Ints
from kmeans_tui.core.start import Method
from kmeans_tui.engine import Jobs, compute
from kmeans_tui.errors import EXPECTED_ERRORS, InputError
from kmeans_tui.settings.clustering import Settings, parse
from kmeans_tui.settings.reading import ReadingError
from kmeans_tui.text import explain, listing, printable
from kmeans_tui.ui.state.camera import Camera
from kmeans_tui.ui.state.cursor import Cursor, Player
from kmeans_tui.ui.state.opened import Opened
from kmeans_tui.ui.state.progress import Progress
from kmeans_tui.ui.state.runs import Playback
from kmeans_tui.ui.state.session import Session
from kmeans_tui.ui.wording import in_the_app

if TYPE_CHECKING:
    from kmeans_tui.outputs import Outputs


class State:
    """Reading it never changes it. `reconcile` brings the parts into line after a change."""

    def __init__(
        self,
        settings: Settings,
        changed: Callable[[], None],
        crashed: Callable[[BaseException], None],
    ) -> None:
        self.changed = changed
        """Call this when a job or a dialog has changed something. A command need not."""
        self._crashed = crashed
        self.jobs = Jobs(self.fail, changed)
        self.session = Session(settings, self.jobs, changed)
        self.camera = Camera(self.jobs, changed)
        self.cursor = Cursor()
        """In the run that the settings describe."""
        self.player = Player()
        self.playbacks: list[Playback] = []
        """The runs that the view in front wants."""
        self.is_maximized = False
        self.is_on_advice = False
        self.notice = ""
        self.notice_is_error = False
        self.unsettled_field = ""
        """The field of the reading plan that the last refused file asked about."""
        self.waiting: Progress | None = None
        """Set while a key has been waiting for some work for long."""
        self._exports: dict[Outputs, Progress] = {}
        self._opening_step: int | None = None

    @property
    def opened(self) -> Opened | None:
        return self.session.opened

    def need_data(self) -> Opened:
        if self.opened is None:
            raise InputError("No data is open yet: press o to pick some.")
        return self.opened

    @property
    def run(self) -> Playback | None:
        """The run that the settings describe, as far as it has come."""
        runs = self.session.runs
        return runs.find(self.session.settings) if runs else None

    def has_result(self) -> bool:
        return bool(self.run and self.run.result)

    def clustering(self) -> Clustering | None:
        """The last step of that run, if it has got there."""
        opened, session, run = self.opened, self.session, self.run
        if not (opened and run and run.result):
            return None
        found = opened.clustering(session.settings, run.result)
        return replace(found, names=session.names_of(run.result), colours=run.colours)

    def follow_advice(self) -> None:
        """Move to the advised K when the sweep ends, if the user has left K to us."""
        session = self.session
        if session.follows_advice and session.sweep and session.sweep.advice:
            session.follows_advice = False
            self.set_k(session.sweep.advice.useful_k)
            self.is_on_advice = True

    def reconcile(self, wanted: Sequence[Settings]) -> None:
        """Start the runs that are wanted, cancel the others, and keep the cursor within its run."""
        runs = self.session.runs
        self.playbacks = runs.want(wanted) if runs else []
        if run := self.run:
            self.cursor.settle([run])
            if run.steps and not run.has_final_numbers and self.cursor.has_walked:
                run.keeps_colours = True
        self.player.stop_at_end(self.playbacks)
        self.camera.reconcile()

    def tell(self, notice: str, is_error: bool = False) -> None:
        self.notice, self.notice_is_error = notice, is_error
        self.changed()

    def fail(self, error: BaseException) -> None:
        if isinstance(error, ReadingError):
            self.unsettled_field = error.remark.field
            self.tell(printable(in_the_app(error.remark)), is_error=True)
        elif isinstance(error, EXPECTED_ERRORS):
            self.tell(explain(error), is_error=True)
        else:
            self._crashed(error)

    def apply(self, settings: Settings) -> None:
        """Change anything that leaves the data as it is."""
        self.session.apply(settings)
        self.is_on_advice = False

    def start_over(self, settings: Settings, colours: Ints | None = None, at_step: int = 0) -> None:
        """Apply settings whose point is the start, and so show the run from there."""
        self.apply(settings)
        if colours is not None and self.session.runs:
            self.session.runs.give_colours(settings, colours)
        self.player.pause()
        self._opening_step = at_step

    def place_cursor(self, is_new_run: bool, before: Opened | None) -> None:
        """A new run is shown from its start, unless the last one was left at its end."""
        opened = self.need_data()
        if before is None or before.request is not opened.request:
            self._opening_step = 0
        elif before.is_preview and not opened.is_preview:
            self._opening_step = self.cursor.position
        if is_new_run or self._opening_step is not None:
            self.cursor.restart(self._opening_step)
        self._opening_step = None

    def is_cursor_settled(self) -> bool:
        return self.cursor.knows_if_at_end([self.run] if self.run else [])

    @property
    def is_between_runs(self) -> bool:
        """Whether the steps to be shown are expected at any moment."""
        return any(not (run.steps or run.is_overdue) for run in self.playbacks)

    def set_k(self, k: int) -> None:
        before = self.session.settings
        settings = before.with_k(parse("k", str(k)))
        if settings.init != before.init and self._is_lesson_start(before):
            # A lesson that is checked by hand must not turn into a search.
            self.apply(replace(settings, init=Method.PLUS_PLUS))
            return
        self.apply(settings)
        if settings.init != before.init:
            self.tell(f"The given start was for K={before.k}, so K={k} starts from auto.")

    def _is_lesson_start(self, settings: Settings) -> bool:
        return self.opened is not None and settings.init == self.opened.request.lesson.start

    @property
    def progress(self) -> Progress | None:
        """Of the work that Escape would cancel."""
        if self.session.pending:
            return self.session.pending.progress
        return next(reversed(self._exports.values()), self.waiting)

    def cancel(self) -> None:
        if self.session.pending:
            self.session.cancel_change()
            self.tell("Cancelled.")
        elif self._exports:
            self.jobs.cancel(self._exports.popitem()[0])
            self.tell("The export was cancelled. A file that was not finished is not kept.")

    @property
    def is_exporting(self) -> bool:
        return bool(self._exports)

    def export(self, outputs: Outputs, force: bool) -> None:
        """Write the run in front, as it is now, whatever the user goes on to do."""
        opened, session = self.need_data(), self.session
        settings, finished, names_of = session.settings, self.clustering(), session.namer()
        sweep = session.sweep.latest if session.sweep and session.sweep.advice else None

        def write(report: Report) -> list[str]:
            found = finished
            if found is None:
                result = start_run(opened.dataset, settings).result()
                found = replace(opened.clustering(settings, result), names=names_of(result))
            return outputs.write(found, sweep, force, report)

        async def carry_out() -> None:
            try:
                with progress.followed(self.changed) as report:
                    self.tell(" ".join(await compute(lambda: write(report))))
            finally:
                if self._exports.get(outputs) is progress:
                    del self._exports[outputs]

        if outputs in self._exports:
            raise InputError("Those files are still being written.")
        progress = Progress(f"Writing {listing([path.name for path in outputs.paths])}…")
        self._exports[outputs] = progress
        self.jobs.start(outputs, carry_out())
        self.changed()
