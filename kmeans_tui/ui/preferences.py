"""The theme and marker that the user picked. Trouble with this file never stops the app."""

import json
from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path

from kmeans_tui.data.write.atomic import atomic_file


def _path() -> Path:
    return user_config_path("kmeans-tui") / "preferences.json"


def load_preferences() -> dict[str, str]:
    with suppress(OSError, ValueError, RecursionError):
        stored = json.loads(_path().read_bytes()) if _path().is_file() else None
        if isinstance(stored, dict):
            return {name: value for name, value in stored.items() if isinstance(value, str)}
    return {}


def remember(name: str, value: str) -> None:
    with suppress(OSError, ValueError):
        preferences = load_preferences() | {name: value}
        _path().parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(_path(), force=True) as file:
            file.write(json.dumps(preferences, indent=2).encode())
