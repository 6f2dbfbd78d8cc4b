import json
import os
import shlex
import subprocess
import sys

import numpy as np
import pytest

from kmeans_tui.settings.command import fit_command
from kmeans_tui.settings.reading import Reading
from tests.support import blobs, csv_of, settings_of, write

COMMAND = [sys.executable, "-m", "kmeans_tui"]
SHARED_KEYS = {"seed", "scale", "rows", "rows_used", "features", "skipped_columns", "notes"}


def test_the_watermelon_tutorial(cli):
    words = "fit", "watermelon", "-k", 3, "--init", "rows:24,5,13"
    result = cli(*words, "--json").json
    assert result["wcss"] == pytest.approx(0.4318713, abs=1e-7) and result["converged"]
    np.testing.assert_allclose(
        result["centers"], [[0.5718, 0.4137], [0.3492, 0.2076], [0.67, 0.2028]]
    )
    labels = np.array([line.split(",")[2] for line in cli(*words, "-o", "-").out.split()[1:]], int)
    assert [np.flatnonzero(labels == cluster).tolist() for cluster in range(3)] == [
        [0, 3, 22, 23, 24, 25, 26, 27, 28, 29],
        [5, 6, 7, 9, 10, 11, 14, 17, 18, 19],
        [1, 2, 4, 8, 12, 13, 15, 16, 20, 21],
    ]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("11", 58.638979289620025),
        ("9,14", 39.93955755931159),
        ("13,15,10", 28.611595782243192),
        ("3,2,1,13", 27.34009275541994),
        ("7,5,2,10,11", 25.482605577751237),
        ("14,7,15,11,12,2", 21.89292222699217),
        ("1,10,4,11,9,0,13", 19.471938219632754),
        ("5,14,11,4,8,10,1,0", 13.071067811865476),
        ("10,8,15,13,1,14,5,2,11", 10.650281539872886),
    ],
)
def test_distance_sums_of_the_sixteen_points(cli, rows, expected):
    result = cli("fit", "sixteen-points", "--init", f"rows:{rows}", "--max-iter", 0, "--json").json
    assert result["distance_sum"] == pytest.approx(expected, rel=1e-12)


def test_fit_and_elbow_agree_and_keep_their_json_names(cli):
    sweep, fit = cli("elbow", "penguins", "--json").json, cli("fit", "penguins", "--json").json
    assert set(sweep) >= {"elbow", "suggested_k", "reason", "results"} | SHARED_KEYS
    assert set(fit) >= {"k", "wcss", "distance_sum", "iterations", "sizes"} | SHARED_KEYS
    assert (fit["rows"], fit["rows_used"], fit["skipped_columns"]["sex"]) == (344, 342, "text")
    assert fit["k"] == sweep["suggested_k"] and "No -k" in fit["notes"][-1]
    assert fit["wcss"] == sweep["results"][fit["k"] - 1]["wcss"]
    assert sweep["results"][0]["silhouette"] is None


def test_readable_output(cli):
    ran = cli("fit", "penguins", "-k", 3)
    assert "342 of 344 rows" in ran.out and "5,076↑" in ran.out and "high body_mass_g" in ran.out
    assert "Left out 2 rows" in ran.err and "\r" not in ran.err
    assert "Use K=4" in cli("elbow", "sixteen-points", "-k", "1..9").out
    assert "million" in cli("datasets").out


def test_noise_is_still_segmented(cli):
    result = cli("fit", "noise", "--json").json
    assert result["k"] > 1 and "no cluster structure" in result["notes"][-1]


def test_a_file_wins_over_a_bundled_name(cli):
    assert cli("fit", write("a\n1.5\n2\n", "iris"), "-k", 1, "--json").json["rows"] == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("fit nowhere.csv", "no file"),
        ("fit pengiuns", "Did you mean penguins"),
        ("fit empty.csv", "empty"),
        ("fit words.csv", "no numeric column"),
        ("fit .", "folder"),
        ("fit iris -k 0", "K must be"),
        ("fit iris -k abc", "K must be"),
        ("fit iris -k 1001", "1,000"),
        ("fit sixteen-points -k 17", "16 distinct rows"),
        ("fit iris -k 2 --init rows:1,2,3", "2 starting rows"),
        ("fit iris --scale cubic", "minmax"),
        ("fit iris -o out.docx", ".xlsx"),
        ("fit iris -o no/folder.csv", "no folder"),
        ("fit iris -o - --json", "standard output"),
        ("fit iris -o a.csv --report a.csv", "same name"),
        ("fit iris --bogus", "--help"),
        ("elbow iris -k 9..2", "low to high"),
        ("predict empty.csv iris", "not a saved model"),
        ("iris --compare 3", "two to six"),
        ("iris", "ssh -t"),
    ],
)
def test_a_mistake_gets_one_sentence(cli, words, cause):
    write("", "empty.csv"), write("a,b\nx,y\nz,w\n", "words.csv")
    ran = cli(*words.split(), status=2)
    assert cause in ran.err and ran.err.count("\n") == 1 and not ran.out


def test_control_codes_and_markup_are_shown_as_text(cli):
    name = write(
        csv_of(blobs(30, 2, 2), ["a\x1b[31m", "[bold]b[/]"]) + "\x1b]0;x\x07,1\n", "\x1b[2J.csv"
    )
    for command in "fit", "elbow":
        ran = cli(command, name)
        assert "\x1b" not in ran.out + ran.err
        assert "\\x1b[2J.csv" in ran.out
    assert "[bold]b[/]" in cli("fit", name).out


def test_the_reproducing_command_survives_a_shell(cli):
    names = ["it's, $HOME", "-b"]
    data = write(csv_of(blobs(40, 2, 2), ['"it\'s, $HOME"', "-b"]), "-my $(data)\x1b.csv")
    settings = settings_of(
        k=2, init="centers:-1,2/3,4", features=tuple(names[::-1]), scale="minmax"
    )
    command = fit_command(data, Reading(separator=","), settings, ("a b", ""))
    assert command.isprintable()
    command = command.replace("kmeans-tui", shlex.join(COMMAND), 1) + " --json"
    result = json.loads(subprocess.check_output(["bash", "-c", command]))
    assert (result["features"], result["names"]) == (names[::-1], ["a b", ""])


def test_pipes_in_and_a_closed_pipe_out():
    process = subprocess.Popen(
        [*COMMAND, "fit", "-", "-k", "2", "-o", "-"], stdin=-1, stdout=-1, stderr=-1
    )
    process.stdin.write(csv_of(blobs(20_000, 2, 2)).encode())
    process.stdin.close()
    assert process.stdout.readline() == b"f0,f1,cluster,distance_to_center\n"
    process.stdout.close()
    assert b"Error" not in process.stderr.read()
    assert process.wait() == 0


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("{} fit iris -k 2 >&-", 0, ""),
        ("{} fit - <&-", 2, "is empty"),
        ("ulimit -f 1; {} fit penguins -k 2 -o out.parquet", 1, "Cannot write"),
        ("ulimit -f 1; {} fit penguins -k 2 -o out.xlsx", 1, "Cannot write"),
        ("ulimit -f 48; {} fit penguins -k 2 -o out.xlsx", 1, "Cannot write"),
        ("ulimit -f 6; {} fit watermelon -k 2 -o out.xlsx", 1, "Cannot write"),
        ("ulimit -v 600000; OMP_NUM_THREADS=2 {} fit iris", 2, "ulimit -v"),
        ("ulimit -v 900000; OMP_NUM_THREADS=2 {} fit iris -k 2 -o /dev/null", 0, "Wrote"),
    ],
)
def test_closed_streams_and_resource_limits(line, status, said):
    words = ["bash", "-c", line.format(shlex.join(COMMAND))]
    ran = subprocess.run(words, capture_output=True, text=True, timeout=120)
    assert (ran.returncode, said in ran.stderr) == (status, True)
    assert "Traceback" not in ran.stderr and "Exception ignored" not in ran.stderr
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("words", "absent"),
    [(["--help"], "textual polars plotext"), (["fit", "iris", "-k", "2"], "textual")],
)
def test_only_what_is_needed_is_imported(words, absent):
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *words], capture_output=True
    )
    imported = {line.split("|")[-1].strip() for line in ran.stderr.decode().splitlines()}
    assert ran.returncode == 0 and "kmeans_tui.settings" in imported
    assert not imported & set(absent.split())


def test_ctrl_c_while_the_libraries_load_is_quiet():
    program = (
        "import signal, sys\n"
        "def interrupt(event, details):\n"
        "    if event == 'import' and details[0] == 'numpy':\n"
        "        signal.raise_signal(signal.SIGINT)\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler); sys.addaudithook(interrupt)\n"
        "from kmeans_tui.cli.main import main; sys.exit(main(['datasets']))"
    )
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (130, b"")
