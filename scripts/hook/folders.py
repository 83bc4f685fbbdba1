"""Shows the project's folders as they were held, and notes what a program looks for in them.

A file that is gone, or too large to copy, seems to be there. One that has been added does not.
"""

from __future__ import annotations

import os
import stat
import sys

from .own_folder import make_folder, make_parent
from .project import (
    HOLD,
    STANDARD_LIBRARY,
    absolute,
    exists,
    is_removed,
    lent,
    original_of,
    project,
    real_access,
    real_listdir,
    real_mkdir,
    real_stat,
)
from .serving import not_found, serve_in_os
from .trace import trace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

real_lstat, real_scandir = os.lstat, os.scandir

# The functions of the standard library that only pass on a program's question.
PROBING = {"exists", "lexists", "isfile", "is_file", "stat"}
LISTING = {"iterdir", "walk", "_walk", "iter_modules", "walk_packages", "_iter_file_finder_modules"}
GLOBBING = {"glob", "iglob", "rglob", "_select_from", "_iterate_directories"}

PATHLIB_IS_AUDITED = sys.version_info >= (3, 9)


def gone_by_folder() -> dict[str, set[str]]:
    names: dict[str, set[str]] = {}
    for path in project.held:
        while not exists(path):
            path, base = os.path.split(path)
            names.setdefault(path, set()).add(base)
    return names


gone = gone_by_folder()


def project_asks(through: set[str]) -> bool:
    """Whether the question is the user's own. Libraries look through all that is on sys.path, and take little."""
    frame = sys._getframe().f_back
    while frame:
        file = frame.f_code.co_filename
        is_standard = file.startswith((STANDARD_LIBRARY, "<frozen "))
        if not (file.startswith(HOLD) or is_standard and frame.f_code.co_name in through):
            return not is_standard and (file == "<string>" or project.find(file) is not None)
        frame = frame.f_back
    return False


def stand_in_for(name: Any) -> str | None:
    """What tells of a path that is not there, and should seem to be."""
    path = lent(name) or project.find(name)
    if path is None or trace.hides(path):
        return None
    if not exists(path):
        return project.copy_of(path) if path in project.held else HOLD if path in gone else None
    return path


def look_at(real: Callable[..., os.stat_result], name: Any, **keywords: Any) -> os.stat_result:
    if keywords.get("dir_fd") is not None or isinstance(name, int):
        return real(name, **keywords)
    try:
        if trace.hides(name):
            raise not_found(name)
        about = real(name, **keywords)
    except FileNotFoundError:
        source = stand_in_for(name)
        if source is None:
            trace.missed(name)
            raise
        about = real_stat(source)
        if stat.S_ISDIR(about.st_mode) and lent(name):  # the program may go on to write there
            make_folder(name)
    if stat.S_ISREG(about.st_mode):
        note_found(name)
    return about


def note_found(name: Any) -> None:
    path = project.place(name)
    if path and ("find", path) not in trace.notes and project_asks(PROBING):
        trace.add_name("find", path)


def served_access(path: Any, mode: int, **keywords: Any) -> bool:
    if mode in (os.F_OK, os.R_OK):
        try:
            look_at(real_stat, path, dir_fd=keywords.get("dir_fd"))
        except OSError:
            pass
        else:
            return real_access(path, mode, **keywords) or not exists(path) and keywords.get("dir_fd") is None
    return not trace.hides(path) and real_access(path, mode, **keywords)


def served_mkdir(path: Any, mode: int = 0o777, *, dir_fd: int | None = None) -> None:
    if dir_fd is None:
        was_hidden = trace.hides(path)
        trace.made(path)
        make_parent(path)
        if was_hidden and os.path.isdir(path):
            return
    real_mkdir(path, mode, dir_fd=dir_fd)


def served_names(name: Any) -> list[str] | None:
    """The names that a folder should seem to have, or None if it will do as it is."""
    folder = absolute(name)
    if folder is None:
        return None
    place = project.place_of_folder(folder)
    if place and project_asks(LISTING):
        trace.add_name("list", place)
    if trace.hides(folder):
        raise not_found(name)
    original = lent(folder)
    source = original or place or folder
    has_additions = any(os.path.dirname(path) == source for path in trace.added)
    if not original and (original_of(folder) or source not in gone and not has_additions):
        return None
    if original and trace.hides(original) and not exists(folder):
        raise not_found(name)
    paths = {base: os.path.join(source, base) for base in (real_listdir(source) if exists(source) else ())}
    shown = [base for base, path in paths.items() if not (trace.hides(path) or original and is_removed(path))]
    own = real_listdir(folder) if original and exists(folder) else []
    return list(dict.fromkeys([*shown, *sorted(gone.get(source, ())), *own]))


def spelt_like(path: Any, names: list[str]) -> list[Any]:
    return [os.fsencode(name) for name in names] if isinstance(os.fspath(path), bytes) else names


def served_listdir(path: Any = None) -> list[Any]:
    path = "." if path is None else path
    names = served_names(path)
    return real_listdir(path) if names is None else spelt_like(path, names)


class Entry:
    """Stands for an os.DirEntry, which cannot be made."""

    def __init__(self, folder: Any, name: Any) -> None:
        self.name, self.path = name, os.path.join(folder, name)

    def __fspath__(self) -> Any:
        return self.path

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        try:
            return real_stat(self.path, follow_symlinks=follow_symlinks)
        except FileNotFoundError:
            return real_stat(stand_in_for(self.path) or self.path, follow_symlinks=follow_symlinks)

    def is_kind(self, kind: int, follow_symlinks: bool) -> bool:
        try:
            return stat.S_IFMT(self.stat(follow_symlinks=follow_symlinks).st_mode) == kind
        except FileNotFoundError:
            return False

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self.is_kind(stat.S_IFDIR, follow_symlinks)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self.is_kind(stat.S_IFREG, follow_symlinks)

    def is_symlink(self) -> bool:
        return self.is_kind(stat.S_IFLNK, False)

    def is_junction(self) -> bool:
        return False

    def inode(self) -> int:
        return self.stat(follow_symlinks=False).st_ino


class Entries:
    """Stands for what os.scandir returns."""

    def __init__(self, folder: Any, names: list[Any]) -> None:
        self.left = (Entry(folder, name) for name in names)

    def __iter__(self) -> Iterator[Entry]:
        return self

    def __next__(self) -> Entry:
        return next(self.left)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.left.close()


def served_scandir(path: Any = None) -> Any:
    path = "." if path is None else path
    if not PATHLIB_IS_AUDITED:
        note_pathlib_glob()
    names = served_names(path)
    return real_scandir(path) if names is None else Entries(path, spelt_like(path, names))


def note_glob(folder: Any, pattern: Any, recursive: bool) -> None:
    """Notes the folder in which a pattern starts to match, and the rest of it."""
    parts = os.fsdecode(pattern).rstrip("/").split("/")
    first = next((i for i, part in enumerate(parts) if any(c in part for c in "*?[")), len(parts) - 1)
    place = project.place_of_folder(os.path.join(os.fsdecode(folder), "/".join([*parts[:first], ""])))
    if place and project_asks(GLOBBING):
        rest = "/".join(parts[first:])
        trace.add_name("glob", place + "//" + (rest if recursive else rest.replace("**", "*")))


def note_pathlib_glob() -> None:
    """Takes the pattern from the call that is under way."""
    frame = sys._getframe().f_back
    while frame and not (frame.f_globals.get("__name__") == "pathlib" and frame.f_code.co_name in ("glob", "rglob")):
        frame = frame.f_back
    if frame:
        HANDLERS["pathlib.Path." + frame.f_code.co_name](frame.f_locals["self"], frame.f_locals["pattern"])


def on_command(command: Any, folder: Any = None) -> None:
    """A path that is given to another program, and is not there yet, is that program's to make."""
    for word in command if isinstance(command, (list, tuple)) else [command]:
        for part in os.fsdecode(word).translate(SEPARATORS).split():
            path = os.path.join(os.fsdecode(folder or ""), part)
            if not part.startswith("-") and (not exists(path) or trace.hides(path)) and exists(os.path.dirname(path) or "."):
                trace.made(path)


SEPARATORS = str.maketrans(dict.fromkeys("=;&|<>()\"'\0", " "))

HANDLERS: dict[str, Callable[..., None]] = {
    "glob.glob/2" if sys.version_info >= (3, 10) else "glob.glob": lambda pattern, recursive, folder=None, *_: note_glob(folder or "", pattern, recursive),
    "pathlib.Path.glob": lambda folder, pattern: note_glob(folder, pattern, True),
    "pathlib.Path.rglob": lambda folder, pattern: note_glob(folder, "**/" + os.fsdecode(pattern), True),
    "os.system": on_command,
    "subprocess.Popen": lambda _program, words, folder, _variables: on_command(words, folder),
}


def install() -> None:
    serve_in_os(real_stat, lambda path, **keywords: look_at(real_stat, path, **keywords))
    serve_in_os(real_lstat, lambda path, **keywords: look_at(real_lstat, path, **keywords))
    serve_in_os(real_access, served_access)
    serve_in_os(real_mkdir, served_mkdir)
    serve_in_os(real_listdir, served_listdir)
    serve_in_os(real_scandir, served_scandir)
