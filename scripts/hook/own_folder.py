"""Sees that what a program writes in its job's folder stays there."""

from __future__ import annotations

import os

from .project import (
    LINK_MARK,
    STAND_IN,
    Unwatched,
    absolute,
    exists,
    lent,
    original_of,
    real_listdir,
    real_mkdir,
    real_open,
    removed,
    target_of,
)
from .trace import trace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


MOST_LINKS = 40  # as the system follows


def in_own_folder(name: object) -> bool:
    """Not so in a mirror, through which a program does write to the project."""
    return "SWEEP_WORK_DIR" in os.environ and original_of(name) is not None


def leads_to_original(path: str) -> bool:
    """Data that an argument names, and that is too large to copy, is such a link."""
    return target_of(path).startswith(LINK_MARK)


def link_to(original: str, path: str) -> None:
    try:
        os.symlink(LINK_MARK + os.path.normpath(original)[1:], Unwatched(path))
    except FileExistsError:
        pass  # another process of the job's has been quicker


def behind_own_links(name: object) -> object:
    """Where a path in the job's folder leads through the links that the job has made."""
    if not in_own_folder(name):
        return name
    reached = os.environ["SWEEP_COPIES"]
    left = (absolute(name) or "")[len(reached) :].split("/")
    for _ in range(MOST_LINKS):
        target = ""
        while left and not target:
            reached = os.path.normpath(os.path.join(reached, left.pop(0)))
            target = target_of(reached)
        if not target or target.startswith(LINK_MARK) or target.endswith(STAND_IN):
            break
        reached, left = "/" if target[0] == "/" else os.path.dirname(reached), target.split("/") + left
    return os.path.join(reached, *left)


def own_folders(name: object) -> None:
    """Turns each link to a folder of the user's, down to this one, into a folder of links."""
    folder = absolute(name)
    if not folder or not original_of(name):
        return
    own_folders(os.path.dirname(folder))
    if leads_to_original(folder) and exists(folder + "/"):
        original, draft = target_of(folder), f"{folder}.{os.urandom(4).hex()}"
        real_mkdir(draft)
        for base in real_listdir(original):
            link_to(os.path.join(original, base), os.path.join(draft, base))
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


def make_folder(name: object) -> None:
    """Makes a folder that only seems to be there."""
    make_parent(os.path.join(absolute(name) or "", "any"))


def own_file(name: object, keeps_contents: bool) -> None:
    """Comes before a file is written or moved."""
    make_parent(name)
    path = absolute(name)
    if not path or not leads_to_original(path) or exists(path + "/"):
        return
    with real_open(Unwatched(path), "rb") as original:
        os.unlink(Unwatched(path))
        if keeps_contents:
            from shutil import copyfileobj

            with real_open(Unwatched(path), "wb") as copy:
                copyfileobj(original, copy)


def own_contents(name: object) -> None:
    """Comes before a file gets a way of being written that the hook cannot watch."""
    own_file(behind_own_links(name), keeps_contents=True)


def link_lent(path: str) -> None:
    """Gives a link to all that only seems to be at or under a path."""
    original = lent(path)
    if not original or target_of(path) or trace.hides(original):
        return
    if not exists(path):
        make_parent(path)
        link_to(original, path)
    elif exists(path + "/") and exists(original + "/"):
        for base in real_listdir(original):
            link_lent(os.path.join(path, base))


def before_removal(name: object) -> None:
    """Sees that there is something to remove or move, and that it then no longer seems to be there."""
    path, original = absolute(name), original_of(name)
    if path and original and not isinstance(name, Unwatched):
        own_parent(path)
        link_lent(path)
        removed.add(original)


def before_folder_removal(name: object) -> None:
    if in_own_folder(name):
        own_folders(name)
        make_folder(name)
        removed.add(original_of(name) or "")


HANDLERS: dict[str, Callable[..., None]] = {
    "os.remove": lambda name, dir_fd: before_removal(name) if dir_fd == -1 else None,
    "os.rmdir": lambda name, _dir_fd: own_parent(name),
    "shutil.rmtree": lambda name, *_: before_folder_removal(name),
    "sqlite3.connect": own_contents,
}
