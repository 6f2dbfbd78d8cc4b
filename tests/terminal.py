"""The installed command, in a real pseudo-terminal. Tests and benchmarks both drive it."""

import os
import re
import select
import sys
import time
from pathlib import Path

import pexpect
import pyte

COMMAND = os.environ.get("KMEANS_TUI", str(Path(sys.executable).with_name("kmeans-tui")))
RIGHT, LEFT, UP, DOWN = "\x1b[C", "\x1b[D", "\x1b[A", "\x1b[B"


class Terminal:
    def __init__(self, *words, size=(80, 24), command=COMMAND, **environment):
        kept = {
            name: os.environ[name]
            for name in ("PATH", "HOME", "XDG_CONFIG_HOME")
            if name in os.environ
        }
        environment = kept | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | environment
        self.screen = pyte.Screen(*size)
        self.output = bytearray()
        self._stream = pyte.ByteStream(self.screen)
        self._shown = 0
        self.process = pexpect.spawn(command, list(words), env=environment, dimensions=size[::-1])
        self.process.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.close(force=True)

    @property
    def text(self):
        # The emulator is slow, so it is fed only when the screen is looked at.
        fresh, self._shown = bytes(self.output[self._shown :]), len(self.output)
        self._stream.feed(re.sub(rb"\x1b\[[<>]\d*u", b"", fresh))
        rows, columns = range(self.screen.lines), range(self.screen.columns)
        return "\n".join("".join(self.screen.buffer[y][x].data for x in columns) for y in rows)

    def send(self, keys):
        self.process.send(keys)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.process.setwinsize(rows, columns)

    def receive(self, timeout, most=1 << 16):
        """Take what has been written. Returns how many bytes that was."""
        ready, _, _ = select.select([self.process.child_fd], [], [], timeout)
        try:
            data = os.read(self.process.child_fd, most) if ready else b""
        except OSError:
            data = b""
        self.output += data
        return len(data)

    def expect(self, pattern, timeout=60):
        """Wait until the screen matches. Returns the time at which the last bytes came."""
        deadline, arrived = time.monotonic() + timeout, time.perf_counter()
        while not re.search(pattern, self.text):
            assert time.monotonic() < deadline, f"never saw {pattern!r} in\n{self.text}"
            if self.receive(0.2):
                while self.receive(0):
                    pass
                arrived = time.perf_counter()
            else:
                assert self.process.isalive(), f"ended before {pattern!r}:\n{self.text}"
        return arrived

    def wait_for_exit(self):
        while self.receive(30):
            pass
        self.process.wait()
        return self.process.exitstatus
