"""Sees that what a program writes in its job's folder stays there."""

from __future__ import annotations

import os

from .project import (
    Unwatched,
    absolute,
    exists,
    lent,
    original_of,
    real_listdir,
    real_mkdir,
    real_open,
)
from .trace import trace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def leads_to_original(path: str) -> bool:
    """Data that an argument names, and that is too large to copy, is such a link."""
    try:
        return "SWEEP_WORK_DIR" in os.environ and os.readlink(path) == original_of(path)
    except OSError:
        return False


def own_folders(name: object) -> None:
    """Turns each link to a folder of the user's, down to this one, into a folder of links."""
    folder, original = absolute(name), original_of(name)
    if not folder or not original:
        return
    own_folders(os.path.dirname(folder))
    if leads_to_original(folder) and exists(original + "/"):
        draft = f"{folder}.{os.urandom(4).hex()}"
        real_mkdir(draft)
        for base in real_listdir(original):
            os.symlink(os.path.join(original, base), Unwatched(os.path.join(draft, base)))
        try:
            os.unlink(Unwatched(folder))
            os.rename(Unwatched(draft), Unwatched(folder))
        except OSError:
            pass  # another process of the job's has been quicker


def own_parent(name: object) -> None:
    if not isinstance(name, Unwatched) and original_of(name):
        own_folders(os.path.dirname(absolute(name) or ""))


def make_parent(name: object) -> None:
    """A program may write into a folder that the project has, and that had nothing to copy."""
    if original := original_of(name):
        own_parent(name)
        parent = os.path.dirname(absolute(name) or "")
        if not exists(parent) and exists(os.path.dirname(original)):
            os.makedirs(parent, exist_ok=True)


def own_file(name: object, keeps_contents: bool) -> None:
    """Comes before a file is written or moved."""
    make_parent(name)
    path = absolute(name)
    if not path or not leads_to_original(path) or exists(path + "/"):
        return
    with real_open(Unwatched(path), "rb") as original:
        os.unlink(path)
        if keeps_contents:
            from shutil import copyfileobj

            with real_open(Unwatched(path), "wb") as copy:
                copyfileobj(original, copy)


def before_removal(name: object) -> None:
    """A file that only seems to be there gets a link, so that there is something to remove or move."""
    if isinstance(name, Unwatched):
        return
    own_parent(name)
    path, original = absolute(name), lent(name)
    if path and original and not exists(path) and not exists(original + "/") and not trace.hides(original):
        make_parent(name)
        try:
            os.symlink(original, Unwatched(path))
        except FileExistsError:
            pass  # a stand-in


HANDLERS: dict[str, Callable[..., None]] = {
    "os.remove": lambda name, dir_fd: before_removal(name) if dir_fd == -1 else None,
    "os.rmdir": lambda name, _dir_fd: own_parent(name),
    "shutil.rmtree": lambda name, *_: own_folders(name),
}
