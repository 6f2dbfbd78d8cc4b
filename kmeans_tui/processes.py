"""Running one of our own modules in a second process."""

import os
import subprocess
import sys


def start_module(
    module: str, *arguments: str, is_apart: bool = False, environment: dict[str, str] | None = None
) -> subprocess.Popen[bytes]:
    """It finds the same packages as this process, and talks to it through pipes.

    One that `is_apart` does not get the signals of the terminal, such as Ctrl+C.
    """
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | (environment or {}),
        start_new_session=is_apart,
    )
