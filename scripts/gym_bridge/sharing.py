"""Find out whether jobs can share a parent, and whether lanes can share a process."""

from __future__ import annotations

import hashlib
import inspect
import os
import pickle
import sys
import sysconfig
import threading
from pathlib import Path
from typing import Any

# Importing pandas starts it, through Arrow. Its allocator sees to forks itself.
ALLOCATORS_THREAD = "jemalloc_bg_thd\n"
# Their variables are not the environment's. sitecustomize is the hook that notes which files a job reads.
NOT_THE_USERS = ("gymnasium", "numpy", "sitecustomize")
# As a pickle names them.
GENERATORS_MODULES = (b"numpy.random", b"\x06random")


def holdings() -> set[str]:
    """List what a fork would lose, or would share with every other: threads, files, shared memory and children."""
    held = {f"thread {thread.ident}" for thread in threading.enumerate()}
    if sys.platform != "linux":
        return held
    for task in Path("/proc/self/task").iterdir():
        if read(task / "comm") != ALLOCATORS_THREAD:
            held.add(f"task {task.name}")
        held.update(f"child {pid}" for pid in read(task / "children").split())
    held.update(f"file {name}" for name in os.listdir("/proc/self/fd") if os.path.lexists(f"/proc/self/fd/{name}"))
    held.update(f"memory {line}" for line in read(Path("/proc/self/maps")).splitlines() if line.split()[1] == "rw-s")
    return held


def read(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:  # a thread may have ended
        return ""


def can_fork(held_before: set[str]) -> bool:
    """Tell whether the imports have left this process fit to fork. macOS's own libraries never are."""
    return sys.platform == "linux" and holdings() <= held_before


def fingerprint(packages: set[str]) -> dict[str, str]:
    """Digest each variable of the user's modules and classes. Lanes in one process would share any that changes.

    The user's modules are those that are not installed, and those of the environment's own packages.
    """
    installed = tuple(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib"))
    digests = {}
    for name, module in list(sys.modules.items()):
        path = getattr(module, "__dict__", {}).get("__file__")
        package = name.partition(".")[0]
        if not path or package in NOT_THE_USERS:
            continue
        if package in packages or not (path.startswith(installed) or "-packages" in path):
            digests.update(digest_variables(name, module))
    return digests


def digest_variables(prefix: str, owner: Any) -> dict[str, str]:
    digests = {}
    for name, value in list(vars(owner).items()):
        if name.startswith(("__", "_abc_")) or inspect.ismodule(value) or inspect.isroutine(value):
            continue
        if not inspect.isclass(value):
            digests[f"{prefix}.{name}"] = digest(value)
        elif inspect.ismodule(owner) and value.__module__ == prefix:
            digests.update(digest_variables(f"{prefix}.{name}", value))
    return digests


def digest(value: Any) -> str:
    try:
        pickled = pickle.dumps(value)
    except Exception:  # noqa: BLE001 - pickling runs the user's code
        return str(id(value))
    holds_generator = any(module in pickled for module in GENERATORS_MODULES)
    return ("generator " if holds_generator else "") + hashlib.sha256(pickled).hexdigest()
