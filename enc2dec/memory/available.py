"""How much memory this process could still take."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from enc2dec.devices import find_device

CGROUPS = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")
# A limit, the use of it, and the name of the part of that use which is only cache: v2, then v1.
FILES = (
    ("", "memory.max", "memory.current", "inactive_file"),
    ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)


def available_bytes(device: str) -> int:
    if device.startswith("cuda"):
        import torch

        gpu = find_device(device)
        cached = torch.cuda.memory_reserved(gpu) - torch.cuda.memory_allocated(gpu)
        return torch.cuda.mem_get_info(gpu)[0] + cached
    import psutil  # type: ignore[import-untyped, unused-ignore]

    return int(min([psutil.virtual_memory().available, *_left_under_limits()]))


def _left_under_limits() -> Iterator[int]:
    """A container or a cluster's job is killed at its own limit, however much the host has."""
    groups = {Path()}
    with suppress(OSError):
        for line in MEMBERSHIP.read_text().splitlines():
            group = Path(line.split(":", 2)[-1].lstrip("/"))
            groups |= {group, *group.parents}
    for group in groups:
        for mount, limit, used, cache in FILES:
            folder = CGROUPS / mount / group
            with suppress(OSError, ValueError):  # no such group, or its limit is "max"
                stat = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                left = int((folder / limit).read_text()) - int((folder / used).read_text())
                yield max(0, left + int(stat.get(cache, 0)))
