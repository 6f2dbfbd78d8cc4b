import glob
import os
import re
import shlex
import shutil
import signal
import sys
import time
from contextlib import suppress

import psutil
import pytest

from kmeans_tui.data.catalogue import bundled_file
from tests.terminal import COMMAND, DOWN, LEFT, RIGHT, UP, Terminal

LEAVE_ALTERNATE_SCREEN = b"\x1b[?1049l"


def test_end_to_end():
    shutil.copy(bundled_file("penguins"), "penguins.csv")
    with Terminal("penguins.csv", "-k", "3") as terminal:
        terminal.expect(r"(?s)342 of 344 rows.*K=3.*elbow K=3.*step 0")
        terminal.send(RIGHT * 5 + LEFT)
        terminal.expect("step 4 ")
        terminal.send(UP + "G")
        terminal.expect(r"(?s)K=4.*converged")
        terminal.send("\t5\rGeout.csv\r")
        terminal.expect(r"(?s)K=5.*Wrote 344 rows to out.csv")
        terminal.send("oiris\r")
        terminal.expect("iris ▼ 150 rows")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0


def test_keys_work_with_data_on_a_pipe():
    line = f"cat {shlex.quote(str(bundled_file('iris')))} | {shlex.quote(COMMAND)} - -k 3"
    with Terminal("-c", line, command="bash") as terminal:
        terminal.expect(r"(?s)150 rows.*step 0")
        terminal.send(RIGHT)
        terminal.expect("step 1 ")


@pytest.mark.parametrize("how", ["ctrl+c", "sigterm", "q in mid-sweep"])
def test_leaving_restores_the_terminal(how):
    with Terminal("million", "--k-range", "1..900") as terminal:
        terminal.expect("trying K=")
        if how == "sigterm":
            terminal.process.kill(signal.SIGTERM)
        else:
            terminal.send("\x03" if how == "ctrl+c" else "q")
        assert terminal.wait_for_exit() == (143 if how == "sigterm" else 0)
        assert LEAVE_ALTERNATE_SCREEN in terminal.output and b"Traceback" not in terminal.output


def test_a_dropped_connection_ends_the_process_and_its_export():
    line = f"trap '' HUP; exec {shlex.quote(COMMAND)} million"
    with Terminal("-c", line, command="bash", TMPDIR=os.getcwd()) as terminal:
        terminal.expect("step 0")
        terminal.send("eout.xlsx\r")
        terminal.expect("Writing out.xlsx")
        while not glob.glob("tmp*/*"):
            terminal.receive(0.05)
        # Closing our end without a word, as a lost link does.
        os.dup2(os.open(os.devnull, os.O_RDWR), terminal.process.child_fd)
        assert psutil.Process(terminal.process.pid).wait(30) == 129
        terminal.process.ptyproc.terminated = True
    assert os.listdir() == []


def test_resizing_down_and_back_keeps_the_state():
    with Terminal("watermelon") as terminal:
        terminal.expect("elbow K=")
        terminal.send(RIGHT * 2)
        terminal.expect(r"(?s)step 2 .*optima")
        before = terminal.text
        terminal.resize(30, 8)
        terminal.expect("too small")
        terminal.resize(80, 24)
        terminal.expect(re.escape(before))


def test_a_terminal_without_utf8_gets_ascii():
    with Terminal("penguins", LANG="C") as terminal:
        terminal.expect("step 0")
        for key, sign in ("G", "converged"), ("4", "typical"), ("?", "Help: Clusters"):
            terminal.send(key)
            terminal.expect(sign)
        assert terminal.output.isascii() and b"??" not in terminal.output


@pytest.mark.parametrize(
    ("environment", "forbidden"),
    [
        ({"TERM": "xterm"}, rb"[34]8;[25];"),
        ({"NO_COLOR": "1"}, rb"\x1b\[(\d+;)*([34][0-8]|9[0-7])[;m]"),
    ],
)
def test_poor_terminals_get_only_the_colours_they_have(environment, forbidden):
    with Terminal("blobs", **environment) as terminal:
        terminal.expect("step 0")
        terminal.send("G")
        terminal.expect("converged")
        terminal.send("f" + DOWN)
        terminal.expect("Features")
        while not any(
            cell.underscore and cell.data == "y"
            for row in terminal.screen.buffer.values()
            for cell in row.values()
        ):
            assert terminal.receive(30), "the selected row is not marked"
            terminal.expect("Features")
        assert not re.search(forbidden, terminal.output)


@pytest.mark.parametrize("environment", [{}, {"COLORTERM": "truecolor"}])
def test_steps_with_regions_are_small_and_an_idle_app_sends_nothing(environment):
    with Terminal(size=(120, 36), **environment) as terminal:
        terminal.expect(r"(?s)elbow K=.*step 0 of")
        for step in range(1, int(re.search(r"step 0 of (\d+)", terminal.text)[1]) + 1):
            while terminal.receive(0.1):
                pass
            before = len(terminal.output)
            terminal.send(RIGHT)
            terminal.expect(f"step {step} of")
            assert len(terminal.output) - before < 4096
        while terminal.receive(0.3):
            pass
        assert terminal.receive(1.2) == 0


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_the_plotting_process_ends_with_the_app(ending):
    with Terminal("iris") as terminal:
        terminal.expect(r"(?s)K=3.*step 0")
        (plotting,) = psutil.Process(terminal.process.pid).children()
        terminal.process.kill(ending)
        terminal.wait_for_exit()
        deadline = time.monotonic() + 30
        with suppress(psutil.NoSuchProcess):
            # An orphan stays a zombie where nothing reaps it, as in some containers.
            while plotting.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline, "the plotting process outlived the app"


def test_ctrl_c_ends_a_launch_that_has_loaded_polars():
    # The app's own import is replaced, so that the launch stands still at just that moment.
    code = (
        "import sys, time, types, kmeans_tui.cli.main as cli\n"
        "def stall(name):\n"
        "    if name == 'KMeansApp':\n"
        "        import polars; print('LOAD' + 'ED', flush=True)\n"
        "        sum(time.sleep(0.01) or 0 for _ in range(2000))\n"
        "    raise AttributeError(name)\n"
        "sys.modules['kmeans_tui.ui.app'] = app = types.ModuleType('app')\n"
        "app.__getattr__ = stall; cli.main(['iris'])"
    )
    with Terminal("-c", code, command=sys.executable) as terminal:
        terminal.expect("LOADED")
        terminal.send("\x03")
        assert terminal.wait_for_exit() == 128 + signal.SIGINT, terminal.text
