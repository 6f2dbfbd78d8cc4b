"""The installed app, in a pseudo-terminal of 120×36."""

import os
import re
import subprocess
import sys
import time
from functools import partial
from itertools import cycle
from statistics import median

import psutil

from benchmarks.measure import heading, row, timed, write_csv
from tests.terminal import DOWN, LEFT, RIGHT, UP, Terminal

PLOTTED = r"(?s)K=\d+ · ↑.*step 0"
LINK_BYTES_PER_SECOND = 125_000


def opened(*words, **environment):
    return Terminal(*words, size=(120, 36), XDG_CONFIG_HOME=os.getcwd(), **environment)


def rest(terminal, quiet=0.5):
    """Wait for silence. Returns when the last bytes came."""
    arrived = time.perf_counter()
    while terminal.receive(quiet):
        arrived = time.perf_counter()
    return arrived


def ready(terminal):
    terminal.expect("elbow K=|no elbow")
    rest(terminal)


def launch():
    """From starting the command to its first plotted frame, as the median of nine launches.

    Each launch is followed by a Python that only imports pandas and scikit-learn. For a big file,
    the first frame is of its first rows.
    """
    peer = partial(
        subprocess.run, [sys.executable, "-c", "import pandas, sklearn.cluster"], check=True
    )
    heading("Data", "To the first plotted frame", "Of the time to import pandas and scikit-learn")
    files = write_csv(10_000, 4), write_csv(1_000_000, 8), write_csv(8_000_000, 8)
    for words in [], ["million"], *([name] for name in files):
        ours, theirs = [], []
        for _ in range(9):
            start = time.perf_counter()
            with opened(*words) as terminal:
                ours.append(terminal.expect(PLOTTED) - start)
            theirs.append(timed(peer)[0])
        row(*words or ["the demo"], f"{median(ours):.2f} s", f"{median(ours) / median(theirs):.2f}")


def stepped(terminal, key, steps):
    """The median milliseconds, and the median and most bytes, until a key's step is on screen."""
    times, sizes = [], []
    for step in steps:
        before, start = len(terminal.output), time.perf_counter()
        terminal.send(key)
        times.append(terminal.expect(f"step {step} ") - start)
        rest(terminal, 0.05)
        sizes.append(len(terminal.output) - before)
    return f"{1000 * median(times):.0f} ms", f"{median(sizes):,.0f}", f"{max(sizes):,}"


def last_step(terminal):
    terminal.expect(r"step 0 of \d+")
    return int(re.search(r"step 0 of (\d+)", terminal.text)[1])


def keys():
    """Up to thirty steps forward and then back, with regions on wherever there are two features.

    The time runs from writing the key to reading the last byte of the screen that shows its step.
    """
    heading("Data", "Step", "Key to repaint", "Median bytes", "Most bytes")
    long_run = "-k", "12", "--init", "random"
    wide, plane = write_csv(1_000_000, 8), write_csv(10_000, 2)
    for title, words, first_keys, environment in (
        ("The demo", (), "", {}),
        ("The demo in true colour", (), "", {"COLORTERM": "truecolor"}),
        ("sixteen-points, with its worksheet", ("sixteen-points",), "", {}),
        (f"{plane}, K=12", (plane, *long_run), "b", {}),
        ("million, K=12", ("million", *long_run), "b", {}),
        (f"{wide}, K=12", (wide, *long_run), "", {}),
    ):
        with opened(*words, **environment) as terminal:
            ready(terminal)
            terminal.send(first_keys)
            last = min(last_step(terminal), 30)
            rest(terminal)
            row(title, "forward", *stepped(terminal, RIGHT, range(1, last + 1)))
            row("", "back", *stepped(terminal, LEFT, range(last - 1, -1, -1)))
            row("", "idle for 3 s", "", "", terminal.receive(3))
    with opened("million", *long_run, "--k-range", "1..400") as terminal:
        last = min(last_step(terminal), 30)
        terminal.send("b")
        row("million, K=12", "during a sweep", *stepped(terminal, RIGHT, range(1, last + 1)))
        terminal.expect("trying K=", timeout=1)


def through_slow_link(terminal, seconds, key="", link_free_at=0.0):
    """Read at the link's rate, with a key held. Returns when the last bytes would have arrived.

    The link has an endless buffer, as SSH nearly does, so the app is never held back by it.
    """
    end, next_key = time.perf_counter() + seconds, 0.0
    while (now := time.perf_counter()) < end:
        if key and now >= next_key:
            terminal.send(key)
            next_key = now + 1 / 30
        if size := terminal.receive(0.005):
            link_free_at = max(link_free_at, time.perf_counter()) + size / LINK_BYTES_PER_SECOND
    return link_free_at


def link():
    """How long the screen goes on changing after the last key, if bytes arrive at 1 Mbit/s."""
    heading("On a 1 Mbit/s link, for 3 s", "Until the screen is still")
    for title, first, held, last in (
        ("Playing at 30 steps a second, then pause", "]]]] ", "", " "),
        ("The same in Compare", "2g]]]] ", "", " "),
        ("Holding →", "", RIGHT, ""),
        ("Holding b, which repaints the whole plot", "", "b", ""),
        ("Holding z, which lays the screen out again", "", "z", ""),
    ):
        with opened("million", "-k", "30", "--init", "random") as terminal:
            ready(terminal)
            terminal.send("2G")
            terminal.expect("all runs")
            terminal.send("g" if first.startswith("2") else "1")
            rest(terminal, 1)
            terminal.send(first)
            backlog = through_slow_link(terminal, 3, held)
            terminal.send(last)
            stopped = time.perf_counter()
            still = through_slow_link(terminal, 2, link_free_at=backlog)
            assert "converged" not in terminal.text, "the run ended too soon"
            row(title, f"{max(0, still - stopped):.2f} s")


# What is done, the keys, and what shows that it is complete.
ACTIONS = [
    ("Next K", UP, r"(?s)K=7 .*step 0 "),
    ("Other axes", "p", r"↑ f\d"),
    ("Zoom", "i", "out of view"),
    ("Resize", (140, 40), r"out of view[^\n]{50,}\n.*\n.*step 0.*\n.*\n.*quit *$"),
    ("Worksheet", "w" + RIGHT, "squared distances"),
    ("Compare view, three runs", "2", "7 → 8"),
    ("Choose K view", "3", "Use K"),
    ("Clusters view", "4", "typical"),
    ("… and its stability", "", r"stable|doubtful"),
    ("Feature chooser", "f", r"\[x\] f0 .* to \d"),
    ("Scaling", "\x1b[27u1ss", r"(?s)min-max.*↑ f\d.*step 0 "),
    ("Export dialog", "e", "kmeans-tui fit"),
    ("Export to CSV", "\r", "Wrote"),
    ("Open iris", "oiris\r", r"(?s)iris.*↑ (petal|sepal).*step 0"),
]


def actions():
    """From a key to the screen that shows its whole result, once each, in one session a file."""
    columns = []
    for n in 10_000, 1_000_000:
        with opened(write_csv(n, 8), "-k", "6") as terminal:
            ready(terminal)
            columns.append([])
            for _, keys, sign in ACTIONS:
                if keys:
                    rest(terminal, 0.3)
                    start = time.perf_counter()
                    terminal.send(keys) if isinstance(keys, str) else terminal.resize(*keys)
                columns[-1].append(f"{1000 * (terminal.expect(sign) - start):.0f} ms")
    heading("Until complete", "10,000 × 8", "1,000,000 × 8")
    for (title, *_), *times in zip(ACTIONS, *columns, strict=True):
        row(title, *times)


def soak():
    """Memory over a hundred minutes' worth of changes, at one every five seconds."""
    heading("Changes of K, seed, view and data", "Memory")
    names = cycle(["million", "penguins", write_csv(200_000, 8), "fifteen"])
    with opened() as terminal:
        for done in range(12, 1201, 12):
            for keys in f"o{next(names)}\r", UP, "r", "2", "r", "1", UP, "4", "s", "1", DOWN, "r":
                terminal.send(keys)
                rest(terminal, 0.12)
            terminal.output.clear()
            if done % 240 == 0:
                row(done, f"{psutil.Process(terminal.process.pid).memory_info().rss / 1e6:.0f} MB")
