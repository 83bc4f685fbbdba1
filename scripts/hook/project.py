"""Knows the user's files, as the hold lists them, and what stands for them in a job's folder or a mirror."""

from __future__ import annotations

import io
import os
import sys

HOLD = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
FILES = os.path.normpath(os.path.join(HOLD, "..", "..", "files"))
RUN_FOLDER = os.path.normpath(os.path.join(HOLD, "..", "..", "..", "..")) + "/"
STANDARD_LIBRARY = os.path.dirname(os.__file__) + "/"
NOT_CODE = ("/site-packages/", "/dist-packages/", "/__pycache__/", "/.git/", ".egg-info/", ".dist-info/")
NAMED_FOLDERS = tuple(path + "/" for path in os.environ.get("SWEEP_NAMED", "").split("\n") if path)
COPY_TIME = 10**18  # in nanoseconds, of a copy in the job's folder that is untouched
STAND_IN = ".written-by-job"
LINK_MARK = "/./"  # starts the target of each link that leads from the job's folder to the user's files

real_open, real_os_open, real_access, real_stat = io.open, os.open, os.access, os.stat
real_listdir, real_mkdir = os.listdir, os.mkdir


class Unwatched(str):
    """A path that the hook opens for its own ends."""


def contents_of(path: str, most: int = -1) -> bytes:
    with real_open(Unwatched(path), "rb") as file:
        return file.read(most)


def exists(path: str) -> bool:
    return real_access(path, os.F_OK)


def absolute(name: object) -> str | None:
    """None for what is no path, such as a file's descriptor."""
    if not isinstance(name, (str, bytes, os.PathLike)):
        return None
    try:
        return os.path.abspath(os.fsdecode(name))
    except FileNotFoundError:  # the working folder has been removed
        return None


def original_of(name: object) -> str | None:
    """What a path in the job's folder or a mirror stands for."""
    copies = os.environ.get("SWEEP_COPIES")
    path = absolute(name) if copies else None
    if not copies or not path or not (path + "/").startswith(copies + "/"):
        return None
    return os.environ["SWEEP_COPIED_FROM"] + path[len(copies) :] or "/"


removed: set[str] = set()  # the originals that this process has removed or renamed in its job's folder


def nearest_over(path: str, among: set[str]) -> str | None:
    """The path itself or the nearest folder above it, of those in the set."""
    while among and path != "/":
        if path in among:
            return path
        path = os.path.dirname(path)
    return None


def is_removed(original: str) -> bool:
    return nearest_over(original, removed) is not None


def lent(name: object) -> str | None:
    """The original of what the job's folder has no copy of: a path that leads out of it, or into a folder of data."""
    original, start = original_of(name), os.environ.get("SWEEP_WORK_DIR")
    if not original or not start or is_removed(original) or not (exists(original) or original in project.held):
        return None
    first = os.path.relpath(original, start).split("/")[0]
    return original if first == ".." or first in os.environ["SWEEP_DATA"].split("/") else None


def target_of(path: str) -> str:
    """Empty for what is no link."""
    try:
        return os.readlink(path)
    except (OSError, ValueError):
        return ""


def is_stand_in(path: str) -> bool:
    return target_of(path).endswith(STAND_IN) and not exists(path)


def is_outside_data(name: object) -> bool:
    """Whether a file has come with a folder that an argument names, from outside the project."""
    original = original_of(name)
    return bool(original and original.startswith(NAMED_FOLDERS) and not project.place(name))


class Project:
    def __init__(self) -> None:
        fields = os.fsdecode(contents_of(os.path.join(HOLD, "index"))).split("\0")
        pairs = list(zip(fields[::2], fields[1::2]))
        self.roots = tuple(path + "/" for path, kind in pairs if kind == "root")
        self.shallow = {path for path, kind in pairs if kind == "shallow"}
        self.held = {path: digest for path, digest in pairs if digest not in ("root", "shallow")}
        self.environments = tuple(p + "/" for p in {sys.prefix, sys.base_prefix} if (p + "/").startswith(self.roots) and p + "/" not in self.roots)
        self.real_folders: dict[str, str] = {}

    def find(self, name: object, imported: bool = False) -> str | None:
        """The path by which a file is part of the project, if it is."""
        path = absolute(name)
        if path is None or path in self.held:
            return path
        if path.startswith(STANDARD_LIBRARY) or any(part in path for part in NOT_CODE) or "\0" in path:
            return None
        if original := original_of(path):
            return self.find_copied(path, original)
        if self.has(path):
            return path
        folder, base = os.path.split(path)
        if folder not in self.real_folders:
            self.real_folders[folder] = folder  # since realpath may ask again, through os.lstat
            self.real_folders[folder] = os.path.realpath(folder)
        real = os.path.join(self.real_folders[folder], base)
        if self.has(real):
            return real
        return path if imported and not real.startswith(RUN_FOLDER) else None

    def place(self, name: object) -> str | None:
        """As find, but a path in the job's folder gives its original, whether or not there is one."""
        return self.find(original_of(name) or name)

    def place_of_folder(self, name: object) -> str | None:
        folder = absolute(name)
        inner = folder and self.place(os.path.join(folder, "any"))
        return inner and os.path.dirname(inner)

    def has(self, path: str) -> bool:
        if path.startswith(self.environments) or path.startswith(RUN_FOLDER) and self.is_result(path):
            return False
        folder, base = os.path.split(path)
        return path.startswith(self.roots) or folder in self.shallow and not base.startswith(".")

    @staticmethod
    def is_result(path: str) -> bool:
        # The run folder may be the project itself.
        return path[len(RUN_FOLDER) :].startswith(("state/", "jobs/", "episodes/", "evals/", "checkpoints/"))

    @staticmethod
    def find_copied(path: str, original: str) -> str | None:
        """In the job's folder or a mirror: an untouched copy, or what a link leads to or stands for."""
        try:
            about = real_stat(path)
            if about.st_mtime_ns == COPY_TIME:  # which the job's own copy of a copy may keep
                return path if exists(original) or original in project.held else None
            return original if os.path.samestat(about, real_stat(original)) else None
        except OSError:
            return original if is_stand_in(path) else None

    def copy_of(self, path: str) -> str:
        return os.path.join(FILES, self.held[path])

    def mark(self, path: str) -> str:
        """The file that says that jobs write a held one, which is then no longer served."""
        return os.path.join(HOLD, "written", self.held[path] + "-" + os.path.basename(path))

    def is_edited(self, path: str) -> bool:
        if path not in self.held:
            return False
        try:
            held = contents_of(self.copy_of(path))
            if contents_of(path, len(held) + 1) == held:
                return False
        except OSError:
            pass
        return not exists(self.mark(path))


project = Project()
