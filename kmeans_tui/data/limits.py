"""Refusing at once what would not fit."""

import ctypes
import os
import resource
import shutil
from contextlib import suppress
from pathlib import Path

from kmeans_tui.core.machine import control_groups
from kmeans_tui.errors import InputError

MOST_COLUMNS = 10_000
# Clustering a file takes up to this many times its size, or this many bytes for each cell.
MEMORY_PER_BYTE = 4
MEMORY_PER_CELL = 24
ALWAYS_FITS = 32 << 20
LEAST_ADDRESS_SPACE = 800_000_000
M_ARENA_MAX = -8
POLARS_ALLOCATOR = (
    f"background_thread:false,oversize_threshold:{2 << 20},dirty_decay_ms:100,muzzy_decay_ms:0"
)


def fit_under_address_limit() -> None:
    """Under `ulimit -v`, Polars hangs or aborts if it cannot start its threads. Call this first."""
    cap, _ = resource.getrlimit(resource.RLIMIT_AS)
    if cap == resource.RLIM_INFINITY:
        return
    if cap < LEAST_ADDRESS_SPACE:
        raise InputError(
            f"There is not enough memory: ulimit -v allows {cap / 1e6:,.0f} MB, and "
            f"{LEAST_ADDRESS_SPACE / 1e6:,.0f} MB is the least that works."
        )
    os.environ.setdefault("POLARS_MAX_THREADS", "2")


def share_one_heap() -> None:
    """glibc gives threads their own heaps, each of which reserves 64 MB and keeps what it frees."""
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def available_memory() -> int:
    """Bytes that this process can still use, under the machine's, a container's or a ulimit."""
    import psutil

    used = psutil.Process().memory_info()
    room = [psutil.virtual_memory().available]
    addresses = max(used.vms, LEAST_ADDRESS_SPACE - 2 * ALWAYS_FITS)  # Polars may be yet to load.
    for limit, taken in (resource.RLIMIT_AS, addresses), (resource.RLIMIT_DATA, used.rss):
        cap, _ = resource.getrlimit(limit)
        if cap != resource.RLIM_INFINITY:
            room.append(cap - taken)
    room += [limit - used.rss for limit in _control_group_limits()]
    return max(0, int(min(room)))


def _control_group_limits() -> list[int]:
    """A container limits the root group; systemd and Slurm limit our own group or a parent."""
    limits = []
    for folder in control_groups("memory"):
        for name in "memory.max", "memory.limit_in_bytes":
            with suppress(OSError, ValueError):  # A group without a limit says "max".
                limits.append(int((folder / name).read_text()))
    return limits


def require_disk(folder: Path, needed: float) -> None:
    if needed > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f"There is not enough room in {folder}: about {needed / 1e6:,.0f} MB is needed, and "
            f"{free / 1e6:,.0f} MB is free."
        )


def require_memory(needed: float) -> None:
    if needed > ALWAYS_FITS and needed > (available := available_memory()):
        raise InputError(
            f"The data is too large: it needs about {needed / 1e6:,.0f} MB of memory, and "
            f"{available / 1e6:,.0f} MB is available. Use a sample of it, or a larger machine."
        )


def require_columns(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(f"The table has {columns:,} columns, and the limit is {MOST_COLUMNS:,}.")


def require_room_for(rows: int, columns: int) -> None:
    require_columns(columns)
    require_memory(rows * columns * MEMORY_PER_CELL)


def have_polars_free_memory() -> None:
    """Call this as a program starts, before Polars is imported.

    Polars leaves it to a thread to give freed memory back, a second or so later, by which time the
    scaled copy of the data may have been made beside it. Without that thread, an oversize block
    goes back at once. Giving back every block at once would slow down streaming.
    """
    # Polars hands its own setting down to child processes, so ours goes after any that is there.
    settings = os.environ.get("_RJEM_MALLOC_CONF"), POLARS_ALLOCATOR
    os.environ["_RJEM_MALLOC_CONF"] = ",".join(filter(None, settings))
