"""Runs as sitecustomize at the start of every Python in a job.

It notes in the job's trace each file of the project that is imported, read, written or looked for. Where such a file is
held, it serves the copy from the start of the sweep under the file's own path, so that __file__ and all writes stay as
they were. It also notes what the program gives wandb.log, and leads a debugger to the terminal.

It lies in the folder of a hold, which sweep/internal/code describes. It must load on Python 3.8, and quickly.
"""

from __future__ import annotations

import os
import sys
from importlib import machinery

from . import files, folders, imports, own_folder
from .project import HOLD, real_open
from .trace import trace

TYPE_CHECKING = False  # typing itself takes long to import
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def on_putenv(key: bytes, value: bytes) -> None:
    if key == b"SWEEP_TRACE":
        trace.begin(os.fsdecode(value))


terminal: list[Any] = []  # once it is opened


def on_debugger() -> None:
    """Under sweep debug, gives pdb the terminal where the program's own input and output are taken."""
    if pipe := os.environ.get("SWEEP_DEBUG_INPUT"):
        terminal[:] = terminal or [real_open(pipe)]
        debugger = sys._getframe(2).f_locals["self"]  # whose __init__ has called audit
        debugger.stdin, debugger.stdout, debugger.use_rawinput = terminal[0], sys.stderr, False


HANDLERS: dict[str, Callable[..., None]] = {
    "open": files.on_open,
    "os.rename": files.on_rename,
    "os.link": files.on_hard_link,
    "os.symlink": files.on_link,
    "os.truncate": lambda name, _length: files.on_open(name, None, os.O_WRONLY),
    "import": lambda _module, file, *_: files.on_compiled(file),
    "ctypes.dlopen": files.on_compiled,
    "os.putenv": on_putenv,
    "cpython.run_file": imports.on_run_file,
    "pdb.Pdb": on_debugger,
    **folders.HANDLERS,
    **own_folder.HANDLERS,
}


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in HANDLERS:
        HANDLERS[event](*arguments)


def run_other_sitecustomize() -> None:
    """Ours hides the one that the user or the system may have."""
    sys.path[:] = [folder for folder in sys.path if folder != HOLD]
    others = [folder for folder in sys.path if os.path.dirname(folder) != os.path.dirname(HOLD)]
    spec = machinery.PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None and spec.origin is not None:
        module = type(sys)("sitecustomize")
        module.__spec__, module.__file__ = spec, spec.origin
        spec.loader.exec_module(module)


def install() -> None:
    if "SWEEP_WANDB_LOG" in os.environ:
        from .wandb_log import WandbFinder

        finders: list[Any] = sys.meta_path
        finders.insert(0, WandbFinder)
    files.install()
    folders.install()
    imports.install()
    vars(audit)["__cantrace__"] = True  # for a debugger or profiler in an edited script
    sys.addaudithook(audit)


install()
run_other_sitecustomize()
