"""The command line."""

import argparse
import os
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

from kmeans_tui import __version__
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import MARKERS, TREATMENTS, Settings
from kmeans_tui.settings.command import flag_for
from kmeans_tui.settings.reading import Reading

COMMANDS = {
    "fit": "cluster once; print the clusters, and write labels, a model or a report",
    "elbow": "try a range of K; print the scores, the elbow and the advice",
    "predict": "label new rows with a saved model",
    "datasets": "list the bundled data",
}
DATA_HELP = "a file, - for standard input, or a bundled name"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    """`command` is one of COMMANDS, or None for the app. Raises InputError."""
    command = words[0] if words and words[0] in COMMANDS else None
    arguments = parser_for(command).parse_args(words[1:] if command else words)
    arguments.command = command
    return arguments


def settings_from(arguments: argparse.Namespace) -> Settings:
    return Settings().changed(_typed(arguments, Settings))


def reading_from(arguments: argparse.Namespace) -> Reading:
    return Reading.parsed(_typed(arguments, Reading))


def _typed(arguments: argparse.Namespace, kind: Any) -> dict[str, str]:
    given = {each.name: getattr(arguments, each.name, None) for each in fields(kind)}
    return {name: text for name, text in given.items() if text is not None}


def parser_for(command: str | None) -> argparse.ArgumentParser:
    commands = "".join(f"\n  {name:<10}{about}" for name, about in COMMANDS.items())
    parser = _Parser(
        prog=f"kmeans-tui {command}" if command else "kmeans-tui",
        usage={
            None: "%(prog)s [DATA] [options]\n       %(prog)s COMMAND ...",
            "datasets": None,
        }.get(command, f"%(prog)s {'MODEL ' * (command == 'predict')}DATA [options]"),
        description=f"{COMMANDS[command][0].upper()}{COMMANDS[command][1:]}."
        if command
        else f"Watch k-means work, choose K and leave with labelled data.\n\ncommands:{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    if command == "predict":
        add("model", metavar="MODEL", type=_path, help="a file from fit --save-model")
    if command is None:
        add("data", metavar="DATA", nargs="?", help=f"{DATA_HELP} (default: a demo)")
        add("--version", action="version", version=f"kmeans-tui {__version__}")
        add("--compare", metavar="3,4,5", help="open on these values of K, side by side")
        add("--marker", choices=MARKERS, help="how points are drawn, for fonts without braille")
    else:
        add("--json", action="store_true", help="print JSON")
    if command == "datasets":
        return parser
    if command:
        add("data", metavar="DATA", help=DATA_HELP)
    if command in ("fit", "predict"):
        _add_outputs(parser, command)
    if command == "predict":
        _add_rows(parser)
    else:
        _add_settings(parser, command)
    _add_reading(parser)
    return parser


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))


def _add_outputs(parser: argparse.ArgumentParser, command: str) -> None:
    add = parser.add_argument_group("output").add_argument
    add(
        "-o",
        "--output",
        metavar="FILE",
        type=_path,
        help="every row with its label: .csv, .tsv, .parquet, .xlsx, or - for standard output",
    )
    if command == "fit":
        add("--save-model", metavar="FILE", type=_path, help="a JSON model, for predict")
        add("--report", metavar="FILE.html", type=_path, help="one page to send to a colleague")
        add("--animation", metavar="FILE.gif", type=_path, help="the run, step by step")
        add("--names", metavar="A,B,C", help="a name for each cluster, in order")
    add("--force", action="store_true", help="allow replacing existing files")


def _add_settings(parser: argparse.ArgumentParser, command: str | None) -> None:
    add = parser.add_argument_group("clustering").add_argument
    if command != "elbow":
        add("-k", metavar="K", help="the number of clusters (default: the suggested K)")
    flags = ["-k", "--k-range"] if command == "elbow" else ["--k-range"]
    add(*flags, dest="k_range", metavar="1..10", help="the values of K to try (default: as needed)")
    add(
        "--init",
        metavar="START",
        help="auto (the default) searches for the best clustering; k-means++, random, "
        "rows:5,13,24 or centers:1,2/3,4 make one textbook run; model:FILE refits a saved model",
    )
    add("--seed", metavar="N", help="default: 0")
    add("--max-iter", metavar="N", help="the iteration limit (default: 300)")
    _add_features(parser)
    _add_rows(parser)


def _add_features(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("features").add_argument
    add("--features", metavar="A,B", help="cluster on just these columns; Q2_* is a pattern")
    add("--exclude", metavar="A,B", help="leave these columns out")
    add(
        "--scale",
        metavar="HOW",
        help="auto (the default for a file) treats each column as its values call for; "
        "or standard, minmax, log, unit or none",
    )
    add("--treat", metavar="A=HOW", help=f"for single columns: {', '.join(TREATMENTS)}")
    add(
        "--missing",
        metavar="HOW",
        help="nearest (the default) places a row by the features that it has; or drop, or median",
    )
    add("--na", metavar="A,B", help="more values that mean missing, as in --na=-1,99; or none")
    add("--id", metavar="COLUMN", help="the column that names the rows, or none for their numbers")


def _add_rows(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("rows").add_argument
    add("--where", metavar="CONDITION", help='use only these rows, in SQL, as in "age >= 18"')
    add("--weight", metavar="COLUMN", help="how much each row counts")


def _add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading (by default, worked out from the file)").add_argument
    for each in fields(Reading):
        add(flag_for(each.name), metavar=each.metadata["metavar"], help=each.metadata["help"])
