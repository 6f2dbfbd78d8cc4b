"""Our themes. Textual's own can be picked as well."""

from dataclasses import replace

from textual.theme import BUILTIN_THEMES, Theme

# Every colour is an exact entry of the 256-colour table, which is all that SSH usually leaves.
DARK = Theme(
    "kmeans-dark",
    primary="#5fafff",
    accent="#ffaf00",
    error="#ff5f5f",
    foreground="#dadada",
    background="#121212",
    surface="#303030",
    panel="#1c1c1c",
)
LIGHT = Theme(
    "kmeans-light",
    primary="#005fd7",
    accent="#d78700",
    error="#d70000",
    foreground="#262626",
    background="#ffffff",
    surface="#e4e4e4",
    panel="#eeeeee",
    dark=False,
)
# With few colours or none, the terminal's own text and background are the only safe pair.
BASIC = replace(BUILTIN_THEMES["ansi-dark"], name="kmeans-basic", primary="ansi_cyan")
