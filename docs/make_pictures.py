"""Draws the pictures for the README and the docs, from the real app in a pseudo-terminal."""

import json
import tempfile
from html import escape
from itertools import groupby
from pathlib import Path

from pyte.screens import Char

from tests.terminal import RIGHT, Terminal

FOLDER = Path(__file__).parent / "pictures"
WIDTH, HEIGHT = 9, 18
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
# name: arguments, size, keys, what must then be on screen, theme
PICTURES = {
    "run": ("blobs --init random --seed 2", (104, 27), RIGHT * 4, "elbow K=.*step 4 ", "dark"),
    "choose": ("penguins", (104, 30), "3", "Suggested K", "dark"),
    "compare": ("penguins", (120, 32), "2G", "splits.*converged", "dark"),
    "clusters": ("penguins", (130, 38), "4", "stable .*Rand index", "light"),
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
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" stroke-linecap="round" '
        f'stroke-width="3"><g shape-rendering="crispEdges">{"".join(papers)}</g>'
        f"{''.join(inks)}</svg>\n"
    )


def glyphs(run: list[tuple[int, str]], y: int, ink: str, is_bold: bool) -> list[str]:
    braille = [(x, mark) for x, mark in run if "\u2800" <= mark <= "\u28ff"]
    letters = [pair for pair in run if pair not in braille]
    dots = "".join(
        f"M{(x + 0.25 + column / 2) * WIDTH:g} {(y + 0.125 + row / 4) * HEIGHT:g}h0"
        for x, mark in braille
        for bit, (column, row) in enumerate(BRAILLE_DOTS)
        if ord(mark) >> bit & 1
    )
    places = " ".join(str(x * WIDTH) for x, _ in letters)
    weight = ' font-weight="bold"' * is_bold
    words = escape("".join(mark for _, mark in letters))
    text = f'<text x="{places}" y="{y * HEIGHT + 14}" fill="#{ink}"{weight}>{words}</text>'
    return [f'<path d="{dots}" stroke="#{ink}"/>'] * bool(dots) + [text] * bool(letters)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for name, (arguments, size, keys, sign, theme) in PICTURES.items():
        with tempfile.TemporaryDirectory() as config:
            preferences = Path(config, "kmeans-tui", "preferences.json")
            preferences.parent.mkdir()
            preferences.write_text(json.dumps({"theme": f"kmeans-{theme}"}))
            with Terminal(*arguments.split(), size=size, XDG_CONFIG_HOME=config) as terminal:
                terminal.expect("step 0")
                terminal.send(keys)
                while terminal.receive(1):
                    pass
                terminal.expect(f"(?s){sign}")
                (FOLDER / f"{name}.svg").write_text(draw(terminal), encoding="utf-8")


if __name__ == "__main__":
    main()
