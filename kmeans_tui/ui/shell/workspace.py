"""The main screen. After each command or finished job it reconciles the state, and then draws."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import cast

from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.geometry import Size
from textual.screen import Screen
from textual.timer import Timer
from textual.widget import Widget

from kmeans_tui.engine import compute
from kmeans_tui.errors import EXPECTED_ERRORS
from kmeans_tui.plot.look import Look
from kmeans_tui.ui.commands import Action, Command, Groups, Hint, merged
from kmeans_tui.ui.shell.bars import Footer, Header, Notice, Status
from kmeans_tui.ui.shell.shared import Shared
from kmeans_tui.ui.state.opened import Opened
from kmeans_tui.ui.state.runs import run_key
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.registry import TABS, TITLES, import_every_view, view_in
from kmeans_tui.ui.views.view import View
from kmeans_tui.ui.widgets.pane import Pane
from kmeans_tui.ui.widgets.setup import SetupBar

SMALLEST = 56, 16
TALL = 34


class Workspace(Screen[None]):
    AUTO_FOCUS = ""

    def __init__(self, state: State, look: Callable[[], Look], drawn: Callable[[], None]) -> None:
        super().__init__()
        self.state = state
        self._look = look
        self._drawn = drawn
        self._made: dict[type[View], View] = {}
        self._seen_data: Opened | None = None
        self._front = self._last_tab = self._home = self.view(view_in(next(iter(TABS))))
        self.shared = Shared(self)
        self._header, self._setup = Header(), SetupBar(self._change_setting)
        self._status, self._footer = Status(), Footer()
        self._notice, self._too_small = Notice(), Pane("too-small", "")
        self._explanation, self._menu = Pane("explanation", ""), Pane("menu", "")
        self._stage = Container(self._notice, self._menu, id="views")
        self.is_drawing_due = False
        self.is_settling = True
        """True from a change of view until its panes have their sizes."""
        self._is_stale = True
        self._seen_arrangement = self._front, False
        self._seen_run: object = None
        self._seen_sizes: list[Size] = []
        self._drawn_view: View | None = None
        self._clock: Timer | None = None
        self._clock_speed = 0.0

    def compose(self) -> ComposeResult:
        # Done later, this would style and paint the whole screen a second time.
        self._show_settings()
        self._arrange(*self.app.size)
        self._notice.display = self._explanation.display = self._menu.display = False
        self._status.styles.height = self._front.STATUS_LINES
        self._front.lay_out()
        yield from (self._header, self._setup)
        with self._stage:
            yield self._front
        yield from (self._status, self._footer, self._explanation, self._too_small)

    def look(self) -> Look:
        return self._look()

    # Views

    @property
    def front(self) -> View:
        return self._front

    def view[AnyView: View](self, kind: type[AnyView]) -> AnyView:
        """It is made when it is first asked for, and told what it has missed."""
        if kind not in self._made:
            made = self._made[kind] = kind(self.state, self)
            if self._seen_data:
                made.data_changed(is_new_table=True)
                made.run_changed()
        return cast(AnyView, self._made[kind])

    @property
    def views(self) -> list[View]:
        return [self.view(view_in(folder)) for folder in TITLES]

    @property
    def tabs(self) -> list[View]:
        return [view for view in self.views if view.has_tab]

    def show(self, view: View) -> None:
        if view is not self._front:
            self.state.player.pause()
            self._front = view
            if view.has_tab:
                self._last_tab = view
            view.entered()
            self.state.changed()

    def _show_tab(self, folder: str) -> None:
        self.show(self.view(view_in(folder)))

    def go_home(self) -> None:
        self.show(self._home)

    def go_back(self) -> None:
        self.show(self._last_tab)

    # Commands

    def groups_of(self, view: View) -> Groups:
        """Every command that works in a view. Its own win over those that are shared."""
        parts = [view.commands()]
        if view.has_tab:
            parts += [self.shared.with_tabs(), *(each.commands_everywhere() for each in self.views)]
        return merged([*parts, self.shared.always()])

    @property
    def groups(self) -> Groups:
        return self.groups_of(self._front)

    @property
    def commands(self) -> list[Command]:
        return [command for group in self.groups.values() for command in group]

    def command_for(self, key: str) -> Command | None:
        return next((command for command in self.commands if key in command.keys.split()), None)

    async def perform(self, action: Action) -> None:
        self._attend()
        try:
            outcome = action()
            if inspect.isawaitable(outcome):
                await outcome
        except EXPECTED_ERRORS as error:
            self.state.fail(error)
        self.reconcile()

    def edit_settings(self) -> None:
        self.state.is_maximized = False
        self._setup.focus_first()

    def leave_settings(self) -> None:
        self.set_focus(None)

    def _change_setting(self, name: str, text: str) -> bool:
        """Returns whether it was accepted."""
        self._attend()
        try:
            self.shared.set(name, text)
        except EXPECTED_ERRORS as error:
            self.state.fail(error)
            return False
        self.reconcile()
        self._show_settings()
        return True

    def _attend(self) -> None:
        """The user has done something, so they have seen the notice, and K is theirs to set."""
        self.state.session.follows_advice, self.state.notice = False, ""

    def press(self, key: str) -> None:
        """As if it had been typed, so that its command waits for whatever it needs."""
        self.app.post_message(events.Key(key, key if len(key) == 1 else None))

    # Reconciling

    def changed(self) -> None:
        """However many changes come first, they are reconciled and drawn once."""
        self._is_stale = True
        self.request_drawing()

    def catch_up(self) -> None:
        if self._is_stale:
            self.reconcile()

    def reconcile(self) -> None:
        """The one place where runs and other background work are started and cancelled."""
        state, view = self.state, self._front
        state.follow_advice()
        self._tell_views_what_changed()
        state.reconcile(view.wanted_runs())
        view.reconcile(self.look())
        # Other work waits for the picture, so that the two do not compete.
        is_picture_ready = not (state.camera.is_working or state.is_between_runs)
        if view.size.area and state.opened and is_picture_ready:
            if state.session.first_picture.is_set():
                state.session.start_sweep()
            elif Workspace not in state.jobs:
                state.jobs.start(Workspace, self._finish_launch())
        self._keep_time()
        if (view, state.is_maximized) != self._seen_arrangement:
            self._seen_arrangement, self.is_settling = (view, state.is_maximized), True
        self._is_stale = False
        self.request_drawing()

    async def _finish_launch(self) -> None:
        await self.wait_for_refresh()
        self.state.session.first_picture.set()
        self.changed()
        await compute(import_every_view)

    def _tell_views_what_changed(self) -> None:
        state, opened, before = self.state, self.state.opened, self._seen_data
        if opened is None:
            return
        if opened is not before:
            self._seen_data = opened
            state.camera.aim_at(opened.dataset, opened.direction)
            if before is None or before.request is not opened.request:
                state.camera.regions = opened.request.lesson.regions
            for view in list(self._made.values()):
                view.data_changed(is_new_table=before is None or before.table is not opened.table)
        run = opened, run_key(state.session.settings)
        state.place_cursor(run != self._seen_run, before)
        if run != self._seen_run:
            self._seen_run = run
            for view in list(self._made.values()):
                view.run_changed()

    def _keep_time(self) -> None:
        player = self.state.player
        speed = player.speed if player.is_playing else 0
        if speed != self._clock_speed:
            if self._clock:
                self._clock.stop()
            self._clock_speed = speed
            self._clock = self.set_interval(1 / speed, self._tick) if speed else None

    def _tick(self) -> None:
        self.state.player.tick(self.state.playbacks)
        self.changed()

    def on_mount(self) -> None:
        self.screen_layout_refresh_signal.subscribe(self, self._laid_out, immediate=True)

    def _laid_out(self, _: object) -> None:
        # Textual can leave out a widget's Resize event, so the sizes themselves are watched.
        if (sizes := self._sizes()) != self._seen_sizes:
            self._seen_sizes = sizes
            self.changed()

    def _sizes(self) -> list[Size]:
        return [each.size for each in self.walk_children(Widget)]

    def _check_settled(self, when_drawn: list[Size]) -> None:
        """The layout has settled once drawing no longer changes it."""
        if self._sizes() == when_drawn and (self._front.size.area or self.is_too_small):
            self.is_settling = False
        self.changed()

    def on_resize(self) -> None:
        self.changed()

    def on_screen_resume(self) -> None:
        self.changed()

    def on_descendant_focus(self) -> None:
        self.request_drawing()

    def on_descendant_blur(self) -> None:
        self.request_drawing()

    # Drawing

    def request_drawing(self) -> None:
        if not self.is_drawing_due:
            self.is_drawing_due = True
            self.app.call_later(self._catch_up_and_draw)

    def _catch_up_and_draw(self) -> None:
        is_up = self.is_mounted and self.app.is_running and self._status.is_attached
        if is_up:
            self.catch_up()
        self.is_drawing_due = False
        if is_up:
            self.draw()
            if self.is_settling and self.is_active:
                self.call_after_refresh(self._check_settled, self._sizes())
            self._drawn()

    def draw(self) -> None:
        state, view, look = self.state, self._front, self.look()
        self._show_settings()
        self._arrange(*self.size)
        if view.parent is None:
            self._stage.mount(view, before=self._notice)
        tabs = {title: partial(self._show_tab, folder) for folder, title in TABS.items()}
        self._header.draw(state, tabs, self._last_tab.title, partial(self.press, "o"), look)
        view.lay_out()
        if view is not self._drawn_view or not state.is_between_runs:
            if view.size.area:
                view.draw(look)
            lines = view.status(max(self.size.width - 2, 20), look)
            self._status.draw(lines, view.STATUS_LINES)
            self._drawn_view = view
        self._setup.explain_in(self._explanation, self._menu, look)
        self._draw_footer(look)
        self._notice.draw(state, self.size.width)

    def _draw_footer(self, look: Look) -> None:
        progress = self.state.progress
        if self._setup.editing:
            self._footer.draw(self._setup.hints, [Hint("f1", "help")], self.press, look)
        elif progress and progress.is_slow:
            self._footer.draw_progress(progress, self.press, look)
        else:
            always = Hint("?", "help"), Hint("q", "quit")
            self._footer.draw(self._front.HINTS, always, self.press, look)

    def _show_settings(self) -> None:
        session = self.state.session
        scale = session.pending.choices.scale if session.pending else session.settings.scale
        self._setup.show(replace(self._front.selected_settings, scale=scale))

    @property
    def is_too_small(self) -> bool:
        return self._too_small.display

    def _arrange(self, width: int, height: int) -> None:
        self.set_class(self.state.is_maximized, "maximized")
        self.set_class(width < self._setup.width_needed, "narrow")
        self.set_class(height >= TALL, "tall")
        for view in self._made.values():
            view.display = view is self._front
        self._too_small.display = width < SMALLEST[0] or height < SMALLEST[1]
        if self._too_small.display and self.is_mounted:
            self._too_small.say(f"The terminal is too small. It needs {SMALLEST[0]}×{SMALLEST[1]}.")
