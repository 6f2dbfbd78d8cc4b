"""What the machine allows this process, and how it hands out memory."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

CONTROL_GROUPS = Path("/sys/fs/cgroup")
OWN_CONTROL_GROUPS = Path("/proc/self/cgroup")


def control_groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control group and its parents, which may not exist.

    A container limits the root group, and systemd and Slurm our own group or a parent. Version 2
    has one tree, and version 1 a tree for each `controller`, such as "cpu" or "memory".
    """
    own = {"": "/", controller: "/"}
    with suppress(OSError):
        for line in OWN_CONTROL_GROUPS.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            own |= dict.fromkeys(controllers.split(","), group)
    for tree in "", controller:
        relative = Path(own[tree].lstrip("/"))
        for folder in relative, *relative.parents:
            yield CONTROL_GROUPS / tree / folder


def allowed_cores() -> int | None:
    """The cores' worth of time that control groups allow, rounded up. BLAS does not look there."""
    allowed = []
    for folder in control_groups("cpu"):
        for names in ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]:
            # A group without a limit says "max" in version 2, and -1 in version 1.
            with suppress(OSError, ValueError):
                text = " ".join((folder / name).read_text() for name in names)
                quota, period = map(int, text.split())
                if quota > 0:
                    allowed.append(math.ceil(quota / period))
    return min(allowed, default=None)


def reuse_freed_memory() -> None:
    """Call this as a program starts, so that large temporaries are not each mapped afresh.

    Once glibc has seen a block freed, it keeps freed blocks up to that size for reuse.
    """
    bytes(1 << 24)
