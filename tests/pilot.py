"""The app under Textual's pilot, with a way to wait until it has nothing left to do."""

import time
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress

from textual import events
from textual.keys import _character_to_key
from textual.worker import WorkerCancelled

from kmeans_tui.settings.reading import Reading
from kmeans_tui.ui.app import KMeansApp
from kmeans_tui.ui.state.loading import glimpse
from tests.support import settings_of

PATIENCE = 90


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.state = app, pilot, app.state

    async def settle(self):
        """Drawing starts work and work asks for drawing, so this goes round until both stop."""
        quiet, deadline = 0, time.monotonic() + PATIENCE
        while quiet < 3:
            assert self.app.return_code != 1, "the app has crashed"
            assert time.monotonic() < deadline, f"the app never came to rest:\n{self.text}"
            await self.state.jobs.wait(timeout=PATIENCE)
            with suppress(WorkerCancelled):
                await self.app.workers.wait_for_complete()
            await self.pilot.pause(0)
            quiet = 0 if self.is_busy else quiet + 1

    async def wait_for(self, *signs):
        """For a screen that shows while work is still under way."""
        deadline = time.monotonic() + PATIENCE
        while not all(sign in self.text for sign in signs):
            assert time.monotonic() < deadline, f"never saw {signs} in\n{self.text}"
            await self.state.jobs.wait(timeout=0.02)
            await self.pilot.pause(0)

    @property
    def is_busy(self):
        app = self.app
        if len(self.state.jobs) or len(app.type_ahead) or app.workspace.is_drawing_due:
            return True
        if app.workspace.is_settling and app.workspace.is_active:
            return True
        widgets = app.screen.walk_children(with_self=True)
        return any(each.message_queue_size or each._layout_required for each in widgets)

    def send(self, *keys):
        """All at once, as a fast typist on a slow link would."""
        for key in keys:
            name = key if len(key) > 1 else _character_to_key(key)
            self.app.post_message(
                events.Key(name, " " if key == "space" else key if len(key) == 1 else None)
            )

    async def press(self, *keys):
        self.send(*keys)
        await self.settle()

    def send_mouse(self, kind, x, y, button=1):
        self.app.post_message(kind(None, x, y, 0, 0, button, False, False, False, x, y))

    def place_of(self, where):
        """A cell of the screen, from (pane's selector, column, row) or from text that is on it."""
        if isinstance(where, str):
            lines = self.text.splitlines()
            return next((line.index(where), y) for y, line in enumerate(lines) if where in line)
        selector, column, row = where
        corner = self.app.screen.query_one(selector).content_region.offset
        return corner.x + column, corner.y + row

    async def click(self, where, button=1):
        await self.drag(where, button=button)

    async def drag(self, *path, button=1):
        first, *others = places = [self.place_of(where) for where in path]
        self.send_mouse(events.MouseDown, *first, button)
        for place in others:
            self.send_mouse(events.MouseMove, *place, button)
        self.send_mouse(events.MouseUp, *places[-1], button)
        await self.settle()

    async def hover(self, where):
        self.send_mouse(events.MouseMove, *self.place_of(where), 0)
        await self.settle()

    async def wheel(self, where, is_up):
        kind = events.MouseScrollUp if is_up else events.MouseScrollDown
        self.send_mouse(kind, *self.place_of(where), 0)
        await self.settle()

    @property
    def every_command(self):
        """Those of every view, each once."""
        shell = self.app.workspace
        groups = [group for view in shell.views for group in shell.groups_of(view).values()]
        return list({(each.keys, each.title): each for group in groups for each in group}.values())

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.settle()

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())


@asynccontextmanager
async def running(data, size=(80, 24), compared=(), keys=(), **settings):
    """`keys` are typed as the app starts, before it has any data."""
    may_load = Future() if keys else None
    app = KMeansApp(data, settings=settings_of(**settings), compared=compared, under_way=may_load)
    async with app.run_test(size=size) as pilot:
        driver = Driver(app, pilot)
        if may_load:
            driver.send(*keys)
            await pilot.pause(0)
            may_load.set_result(glimpse(data, Reading()))
        await driver.settle()
        yield driver
