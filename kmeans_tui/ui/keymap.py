"""Every key, in one table that the bindings, the palette, the help and the docs all follow."""

from dataclasses import dataclass

PLOTS = ("run", "compare")
VIEWS = (*PLOTS, "choose", "clusters")
EVERYWHERE = (*VIEWS, "placing")


@dataclass(frozen=True)
class Command:
    keys: str
    """As Textual names them."""
    shown: str
    title: str
    action: str
    """A method of `Actions`."""
    modes: tuple[str, ...] = VIEWS
    """The views that it works in, or "placing"."""
    arguments: tuple[object, ...] = ()


GROUPS: dict[str, tuple[Command, ...]] = {
    "Stepping": (
        Command("right,l", "→ l", "Step forward", "step", PLOTS, (1,)),
        Command("left,h", "← h", "Step back", "step", PLOTS, (-1,)),
        Command("space", "space", "Play or pause", "play", PLOTS),
        Command("left_square_bracket", "[", "Lower the speed", "speed", PLOTS, (-1,)),
        Command("right_square_bracket", "]", "Raise the speed", "speed", PLOTS, (1,)),
        Command("home,g", "home g", "First step", "jump", PLOTS, (False,)),
        Command("end,G", "end G", "Last step", "jump", PLOTS, (True,)),
    ),
    "Settings": (
        Command("up", "↑", "K up, or the row above", "up_or_down", VIEWS, (1,)),
        Command("down", "↓", "K down, or the row below", "up_or_down", VIEWS, (-1,)),
        Command("plus,equals_sign", "+", "K up", "change_k", VIEWS, (1,)),
        Command("minus", "-", "K down", "change_k", VIEWS, (-1,)),
        Command("r", "r", "Another random start", "next_seed"),
        Command("m", "m", "Place the centers by hand", "start_placing"),
        Command("s", "s", "Switch scaling", "next_scale"),
        Command("tab", "tab", "Edit the settings", "edit"),
    ),
    "Views and data": (
        Command("1", "1", "Run view", "show", VIEWS, ("run",)),
        Command("2", "2", "Compare view", "show", VIEWS, ("compare",)),
        Command("3", "3", "Choose K view", "show", VIEWS, ("choose",)),
        Command("4", "4", "Clusters view", "show", VIEWS, ("clusters",)),
        Command("o", "o", "Open data", "open"),
        Command("f", "f", "Choose features", "features"),
        Command("e", "e", "Export", "export"),
        Command("question_mark,f1", "? f1", "Help", "help", EVERYWHERE),
        Command("escape", "esc", "Back out, or dismiss", "back", EVERYWHERE),
        Command("q", "q", "Quit", "quit", EVERYWHERE),
    ),
    "The picture": (
        Command("x", "x", "Next feature across", "next_feature", PLOTS, ("x",)),
        Command("y", "y", "Next feature upwards", "next_feature", PLOTS, ("y",)),
        Command("p", "p", "Principal components", "components", PLOTS),
        Command("b", "b", "Cluster boundaries", "regions", PLOTS),
        Command("c", "c", "Highlight the next cluster", "highlight", ("run",), (1,)),
        Command("C", "C", "Highlight the one before", "highlight", ("run",), (-1,)),
        Command("z", "z", "Main pane on the whole screen", "maximize"),
        Command("i", "i", "Zoom in", "zoom", PLOTS, (True,)),
        Command("u", "u", "Zoom out", "zoom", PLOTS, (False,)),
        Command("H,shift+left", "H", "Pan left", "pan", PLOTS, (-1, 0)),
        Command("J,shift+down", "J", "Pan down", "pan", PLOTS, (0, -1)),
        Command("K,shift+up", "K", "Pan up", "pan", PLOTS, (0, 1)),
        Command("L,shift+right", "L", "Pan right", "pan", PLOTS, (1, 0)),
        Command("0", "0", "Show all the points", "whole_picture", PLOTS),
    ),
    "Compare and Choose K": (
        Command("full_stop", ".", "Select the next pane", "select_pane", ("compare",), (1,)),
        Command("comma", ",", "Select the pane before", "select_pane", ("compare",), (-1,)),
        Command("a", "a", "Add a pane", "add_pane", ("compare",)),
        Command("d", "d", "Remove the selected pane", "remove_pane", ("compare",)),
        Command("enter", "enter", "Run the selected K", "take", ("compare", "choose")),
    ),
    "Clusters": (
        Command("n", "n", "Name the selected cluster", "name_cluster", ("clusters",)),
        Command("t", "t", "Table against a category", "next_category", ("clusters",)),
        Command("right,l", "→ l", "Later features", "scroll_features", ("clusters",), (1,)),
        Command("left,h", "← h", "Earlier features", "scroll_features", ("clusters",), (-1,)),
    ),
    "Placing centers": (
        Command("left,h", "← h", "Pointer left", "point", ("placing",), (-2, 0)),
        Command("right,l", "→ l", "Pointer right", "point", ("placing",), (2, 0)),
        Command("up,k", "↑ k", "Pointer up", "point", ("placing",), (0, -1)),
        Command("down,j", "↓ j", "Pointer down", "point", ("placing",), (0, 1)),
        Command("enter,space", "enter space", "Place a center", "place", ("placing",)),
        Command("backspace", "backspace", "Take the last one back", "unplace", ("placing",)),
    ),
}
COMMANDS = [command for group in GROUPS.values() for command in group]

# The bottom line, most useful first: as many as fit are shown, and then help and quit.
HINTS = {
    "run": "←→ step|space play|↑↓ K|o open|e export|tab settings|r new start|m place"
    "|f features|b borders|xyp axes|iu zoom",
    "compare": "→ step|end last|,. select|↑↓ K|a add|d remove|enter run|space play|xyp axes",
    "choose": "↑↓ select|enter run this K|tab settings|s scaling|f features|o open",
    "clusters": "↑↓ cluster|←→ features|n name|t table|e export|+- K|z enlarge",
    "placing": "←↑↓→ move|enter place|backspace undo|esc cancel",
}
