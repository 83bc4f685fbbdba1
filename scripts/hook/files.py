"""Watches the files that a program opens, and serves the held copy of one that has been edited."""

from __future__ import annotations

import builtins
import io
import os
import sys

from .own_folder import (
    before_removal,
    behind_own_links,
    in_own_folder,
    make_parent,
    own_contents,
    own_file,
)
from .project import (
    Unwatched,
    exists,
    is_outside_data,
    is_stand_in,
    lent,
    original_of,
    project,
    real_open,
    real_os_open,
)
from .serving import Served, not_found, serve_in_os
from .trace import trace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND


def source_of(name: Any) -> Any:
    """What to read in place of a file."""
    original = lent(name)
    if original and not exists(name):
        name = original
    path = project.find(name)
    if path is None:
        return name
    if path not in trace.updated and project.is_edited(path):
        trace.read(path)
        return project.copy_of(path)
    return path if original_of(name) and is_stand_in(name) else name


def on_open(name: object, _mode: object, flags: int) -> None:
    """Hears of every file that Python opens, also by ways that cannot be served."""
    if isinstance(name, (Unwatched, int)):
        return
    name = behind_own_links(name)
    if flags & WRITING:
        own_file(name, keeps_contents=not flags & os.O_TRUNC)
        trace.wrote(name)
        return
    if trace.hides(name):
        trace.missed(name)
        raise not_found(name)
    path = project.find(name)
    if path is None or not exists(path):
        trace.missed(name)
    if path and is_outside_data(name):
        path = None
    if path:
        trace.read(path)
    if flags & os.O_RDWR and in_own_folder(name):  # the job's own file from here on, so no write tells of the project's
        own_file(name, keeps_contents=True)
        return
    if path is None:
        return
    caller = sys._getframe(1).f_back  # of what is audited; none while Python starts
    asker = caller and caller.f_globals.get("__name__")
    # Python asks whether its script is a zip file, before the hook runs the held one.
    if project.is_edited(path) and not (asker == "zipimport" and path == project.find(sys.argv[0])):
        trace.add("edited", path)
    if flags & os.O_RDWR and (caller is None or caller.f_code is not open_for_update.__code__):
        trace.may_change(path)


def open_for_update(path: str, *arguments: Any, **keywords: Any) -> Any:
    """A file that is opened with r+ is code until the program writes to it."""
    file = real_open(*arguments, **keywords)
    buffer = getattr(file, "buffer", file)
    raw = getattr(buffer, "raw", buffer)
    if raw is file:  # which, if watched, would stay open once it is dropped
        trace.may_change(path)
        return file

    def watch(name: str, tell: Callable[[str], None]) -> None:
        method = getattr(raw, name)

        def watched(*given: Any) -> Any:
            tell(path)
            return method(*given)

        setattr(raw, name, watched)

    watch("write", trace.wrote)
    watch("truncate", trace.wrote)
    watch("fileno", trace.may_change)  # as for a lock, or a map into memory
    return file


def served_open(file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
    if isinstance(mode, str) and "r" in mode:
        if "+" not in mode:
            file = source_of(file)
        elif not in_own_folder(file) and (path := project.find(file)):
            return open_for_update(path, file, mode, *arguments, **keywords)
    return real_open(file, mode, *arguments, **keywords)


def served_os_open(path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
    if dir_fd is not None and exists(link := f"/proc/self/fd/{dir_fd}"):
        whole = os.path.join(os.readlink(link), os.fsdecode(path))
        path = whole if project.place(whole) else Unwatched(os.fsdecode(path))
    if not isinstance(path, Unwatched) and not flags & (WRITING | os.O_RDWR):
        source = source_of(path)
        # Through a folder's descriptor the program could remove the user's files.
        path = path if source is path or os.path.isdir(source) else source
    return real_os_open(path, flags, mode, dir_fd=dir_fd)


def on_rename(source: object, target: object, *_: object) -> None:
    if not isinstance(source, Unwatched):
        before_removal(source)
        own_file(source, keeps_contents=True)
        make_parent(target)
        trace.wrote(target)


def on_hard_link(source: object, name: object, *_: object) -> None:
    own_contents(source)  # or both names would be the user's file
    on_link(source, name)


def on_link(_target: object, name: object, *_: object) -> None:
    """A link like latest -> logs/run_3 is the job's output."""
    if not isinstance(name, Unwatched):
        make_parent(name)
        trace.wrote(name)


def on_compiled(name: object) -> None:
    """An extension module or a shared library is loaded from C, so no copy can stand in for it."""
    if path := project.find(name):
        if path in project.held:
            trace.add("direct", path)
        trace.read(path)


def install() -> None:
    vars(builtins)["open"] = vars(io)["open"] = Served(real_open, served_open)
    vars(io)["open_code"] = Served(io.open_code, lambda path: served_open(path, "rb"))
    serve_in_os(real_os_open, served_os_open)
