"""What a key does. The keyboard, the palette, the footer and the help all follow these."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace

type Action = Callable[[], Awaitable[object] | None]
"""An InputError from one is shown to the user, so raise it before changing anything."""

_SYMBOLS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "esc"}


def symbol(key: str) -> str:
    """A key as it is shown."""
    return _SYMBOLS.get(key, key)


def always() -> bool:
    return True


@dataclass(frozen=True)
class Command:
    keys: str
    """Parted by spaces. Each is a character, or Textual's name for a key such as `enter`."""
    title: str
    run: Action
    is_ready: Callable[[], bool] = always
    """False while background work that it depends on is under way. It then waits, and so do the
    keys after it, which is why a burst of keys does what the same keys do when typed slowly."""
    takes_text: bool = False
    """Whether the keys that follow it may be text, as when it opens a dialog."""
    is_urgent: bool = False
    """Whether it works while the data is slow to load. Any other command waits for the data."""
    only_rearranges: bool = False
    """True if it changes the layout and reads nothing from it, so need not wait for it."""

    @property
    def shown(self) -> str:
        return " ".join(symbol(key) for key in self.keys.split() if not key.startswith("shift+"))


type Groups = dict[str, list[Command]]
"""Commands under the headings that the help gives them."""


def merged(parts: Iterable[Groups]) -> Groups:
    """A key belongs to the first command that has it."""
    groups: Groups = {}
    taken: set[str] = set()
    for part in parts:
        for title, commands in part.items():
            for command in commands:
                free = [key for key in command.keys.split() if key not in taken]
                taken.update(free)
                if (keys := " ".join(free)) == command.keys:
                    groups.setdefault(title, []).append(command)
                elif free:
                    groups.setdefault(title, []).append(replace(command, keys=keys))
    return groups


@dataclass(frozen=True)
class Hint:
    """An entry of the footer. A click on a key presses it, and one on the label the last key."""

    keys: str
    label: str
