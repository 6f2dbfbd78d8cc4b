"""Makes the pictures for the README and the docs with the real command, in a pseudo-terminal."""

import json
import subprocess
import sys
import tempfile
from html import escape
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from pyte.screens import Char

from kmeans_tui.data.catalogue import CATALOGUE, DEMO
from tests.terminal import COMMAND, DOWN, RIGHT, Terminal

FOLDER = Path(__file__).parent / "pictures"
WIDTH, HEIGHT = 9, 18
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
# As a terminal does, we draw blocks and lines ourselves, so that they meet their neighbours.
# Each block is its left, top, right and bottom, in eighths of a cell.
BLOCKS = {mark: (0, 8 - size, 8, 8) for size, mark in enumerate("▁▂▃▄▅▆▇█", 1)}
BLOCKS |= {mark: (0, 0, size, 8) for size, mark in enumerate("▏▎▍▌▋▊▉", 1)}
BLOCKS |= {"▘": (0, 0, 4, 4), "▝": (4, 0, 8, 4), "▖": (0, 4, 4, 8), "▗": (4, 4, 8, 8)}
# Each line is the sides that it joins: left, right, up and down.
LINES = {"─": "lr", "│": "ud", "╭": "rd", "╮": "ld", "╰": "ru", "╯": "lu", "└": "ru"}
LINES |= {"┤": "lud", "├": "rud", "┬": "lrd", "┴": "lru", "┼": "lrud"}
SIDES = {"l": (0, 0.5), "r": (1, 0.5), "u": (0.5, 0), "d": (0.5, 1)}


class Picture(NamedTuple):
    data: str
    size: tuple[int, int]
    keys: str
    sign: str
    """What must be on screen after the keys."""
    theme: str = "dark"


PICTURES = {
    "run": Picture(DEMO, (110, 32), RIGHT * 9, "step 9 "),
    "working": Picture("sixteen-points", (140, 34), RIGHT * 3, "step 3 "),
    "compare": Picture("penguins", (120, 32), "2G", "splits"),
    "choose": Picture("penguins", (104, 30), "3", "Use K="),
    "clusters": Picture("accounts", (130, 38), "4" + DOWN * 2, "stable", "light"),
    "rows": Picture("accounts", (130, 32), "5/A-5311\r", "A-5311 is in"),
}


def colours(cell: Char) -> tuple[str, str]:
    return (cell.bg, cell.fg) if cell.reverse else (cell.fg, cell.bg)


def draw(terminal: Terminal) -> str:
    """Every glyph is placed on its own cell, so the picture holds in any font."""
    screen, papers, inks = terminal.screen, [], []
    for y in range(screen.lines):
        cells = [(x, screen.buffer[y][x]) for x in range(screen.columns)]
        for paper, group in groupby(cells, lambda pair: colours(pair[1])[1]):
            run = list(group)
            box = (
                f"M{run[0][0] * WIDTH} {y * HEIGHT}h{len(run) * WIDTH}v{HEIGHT}H{run[0][0] * WIDTH}"
            )
            papers.append(f'<path d="{box}" fill="#{paper}"/>')
        marks = [(x, cell) for x, cell in cells if cell.data.strip()]
        for (ink, is_bold), group in groupby(
            marks, lambda pair: (colours(pair[1])[0], pair[1].bold)
        ):
            inks += glyphs([(x, cell.data) for x, cell in group], y, ink, is_bold)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{screen.columns * WIDTH}" '
        f'viewBox="0 0 {screen.columns * WIDTH} {screen.lines * HEIGHT}" font-size="15" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">'
        f'<g shape-rendering="crispEdges">{"".join(papers)}</g>'
        f"{''.join(inks)}</svg>\n"
    )


def glyphs(run: list[tuple[int, str]], y: int, ink: str, is_bold: bool) -> list[str]:
    """Marks of one row that share a style, as SVG elements."""
    dots = blocks = lines = ""
    letters = []
    for x, mark in run:
        if "\u2800" <= mark <= "\u28ff":
            dots += braille_path(x, y, mark)
        elif mark in BLOCKS:
            blocks += block_path(x, y, mark)
        elif mark in LINES:
            lines += line_path(x, y, mark)
        else:
            letters.append((x, mark))
    paths = [
        (dots, f'stroke="#{ink}" stroke-width="3" stroke-linecap="round"'),
        (blocks, f'fill="#{ink}" shape-rendering="crispEdges"'),
        (lines, f'stroke="#{ink}" stroke-width="1.4" fill="none"'),
    ]
    elements = [f'<path d="{path}" {style}/>' for path, style in paths if path]
    if letters:
        places = " ".join(str(x * WIDTH) for x, _ in letters)
        weight = ' font-weight="bold"' if is_bold else ""
        words = escape("".join(mark for _, mark in letters))
        elements.append(
            f'<text x="{places}" y="{y * HEIGHT + 14}" fill="#{ink}"{weight}>{words}</text>'
        )
    return elements


def place(x: float, y: float) -> str:
    return f"{x * WIDTH:g} {y * HEIGHT:g}"


def braille_path(x: int, y: int, mark: str) -> str:
    return "".join(
        f"M{place(x + 0.25 + column / 2, y + 0.125 + row / 4)}h0"
        for bit, (column, row) in enumerate(BRAILLE_DOTS)
        if ord(mark) >> bit & 1
    )


def block_path(x: int, y: int, mark: str) -> str:
    left, top, right, bottom = (eighths / 8 for eighths in BLOCKS[mark])
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    return "M" + " ".join(place(x + across, y + down) for across, down in corners)


def line_path(x: int, y: int, mark: str) -> str:
    middle = place(x + 0.5, y + 0.5)
    ends = [place(x + SIDES[side][0], y + SIDES[side][1]) for side in LINES[mark]]
    if mark in "╭╮╰╯":
        return f"M{ends[0]}Q{middle} {ends[1]}"
    if mark in "─│":
        return f"M{ends[0]} {ends[1]}"
    return "".join(f"M{middle} {end}" for end in ends)


def screenshot(picture: Picture) -> str:
    with tempfile.TemporaryDirectory() as config:
        preferences = Path(config, "kmeans-tui", "preferences.json")
        preferences.parent.mkdir()
        preferences.write_text(json.dumps({"theme": f"kmeans-{picture.theme}"}))
        environment = {"XDG_CONFIG_HOME": config, "COLORTERM": "truecolor"}
        with Terminal(picture.data, size=picture.size, **environment) as terminal:
            terminal.expect("(?s)K=.*step ")
            terminal.send(picture.keys)
            terminal.expect(picture.sign)
            while terminal.receive(2):
                pass
            terminal.expect(picture.sign)
            return draw(terminal)


def animate_the_demo() -> None:
    opening = CATALOGUE[DEMO].opening
    start = ["--init", str(opening.start), "--seed", str(opening.seed)]
    output = ["--animation", str(FOLDER / "run.gif"), "--force"]
    subprocess.run([COMMAND, "fit", DEMO, *start, *output], check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    """Makes the pictures that are named as arguments, or all of them."""
    FOLDER.mkdir(exist_ok=True)
    for name in sys.argv[1:] or ["animation", *PICTURES]:
        if name == "animation":
            animate_the_demo()
        else:
            (FOLDER / f"{name}.svg").write_text(screenshot(PICTURES[name]), encoding="utf-8")


if __name__ == "__main__":
    main()
