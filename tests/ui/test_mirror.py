import random

import pyte

from kmeans_tui.ui.terminal.mirror import Mirror

WIDTH, HEIGHT = 24, 4
STYLES = ["", "31", "1;38;5;75;48;5;233", "7;92", "48;2;1;2;3", "4;39;49"]


def looks(output):
    screen = pyte.Screen(WIDTH, HEIGHT)
    pyte.Stream(screen).feed("\x1b[?7l" + output)
    cells = (screen.buffer[y][x] for y in range(HEIGHT) for x in range(WIDTH))
    return [
        cell._replace(fg="") if cell.data in " " and not cell.reverse else cell for cell in cells
    ]


def random_line(rng, row):
    pairs = (rng.choice(["ab", "  ", "⣿ ", "密", "ab"]) for _ in range(WIDTH // 2))
    return f"\x1b[{row};1H" + "".join(f"\x1b[{rng.choice(STYLES)}m{pair}\x1b[0m" for pair in pairs)


def test_the_terminal_ends_up_as_if_it_had_been_sent_everything():
    rng, mirror, full, sent = random.Random(0), Mirror(), "", ""
    for _ in range(60):
        frame = "".join(random_line(rng, rng.randint(1, HEIGHT)) for _ in range(2))
        assert mirror.take(frame) == ""
        full += frame
        if rng.random() < 0.7:
            sent += mirror.difference(WIDTH, HEIGHT)
            assert looks(sent) == looks(full)


def test_only_changes_are_sent_and_other_sequences_pass():
    mirror = Mirror()
    mirror.take("\x1b[1;1Hthe quick brown fox")
    mirror.difference(WIDTH, HEIGHT)
    assert (
        mirror.take("\x1b[?25l\x1b]52;c;QQ==\x07\x1b[1;1Hthe quick brown box")
        == "\x1b[?25l\x1b]52;c;QQ==\x07"
    )
    assert mirror.difference(WIDTH, HEIGHT).startswith("\x1b[1;17Hb\x1b[0m")
    mirror.take("\x1b[1;1Hthe")
    assert mirror.difference(WIDTH, HEIGHT) == ""
