"""The app under Textual's pilot, with a way to wait until it has nothing left to do."""

from contextlib import asynccontextmanager, suppress

from textual import events
from textual.keys import _character_to_key
from textual.worker import WorkerCancelled

from kmeans_tui.ui.app import KMeansApp
from tests.support import settings_of


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.state = app, pilot, app.state

    async def settle(self):
        """Drawing starts work and work asks for drawing, so this goes round until both stop."""
        quiet = 0
        while quiet < 3:
            await self.state.jobs.wait()
            with suppress(WorkerCancelled):
                await self.app.workers.wait_for_complete()
            await self.pilot.pause(0)
            is_busy = len(self.state.jobs) or self.app.workspace.is_drawing_due
            quiet = 0 if is_busy else quiet + 1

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

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.settle()

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())


@asynccontextmanager
async def running(data, size=(80, 24), compared=(), wait=True, **settings):
    app = KMeansApp(data, settings=settings_of(**settings), compared=compared)
    async with app.run_test(size=size) as pilot:
        driver = Driver(app, pilot)
        if wait:
            await driver.settle()
        yield driver
