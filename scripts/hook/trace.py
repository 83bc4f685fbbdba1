"""Tells sweep what a job does with the project's files, and hears from it which of them are newer than the hold.

sweep/internal/code/trace.go lists the kinds of note.
"""

from __future__ import annotations

import os
import stat

from .project import (
    Unwatched,
    absolute,
    contents_of,
    exists,
    is_stand_in,
    nearest_over,
    original_of,
    project,
    real_os_open,
    real_stat,
)

DATA_BYTES = 1_000_000
MOST_NAMES = 5000  # of each kind, since a job may look for another file at every step


def digest_of(path: str) -> str:
    """As sweep would compute it, which might come too late, when the file has been edited."""
    try:
        from hashlib import sha256

        return sha256(contents_of(path)).hexdigest()[:32]
    except (ImportError, OSError):
        return ""


def asks_for(kind: str, asked: str, path: str) -> bool:
    """Whether a note tells of a question that a path, or what lies in it, would have answered."""
    if kind == "glob":
        from fnmatch import fnmatchcase

        folder, _, pattern = asked.partition("//")
        below = path[len(folder) + 1 :].split("/")
        return (folder + "/").startswith(path + "/") or path.startswith(folder + "/") and all(map(fnmatchcase, below, pattern.split("/")))
    return kind in ("miss", "list") and (asked + "/").startswith(path + "/") or kind == "list" and asked == os.path.dirname(path)


class Trace:
    """Tells of each thing once. A process that is forked for another job tells that job of them all."""

    def __init__(self) -> None:
        self.notes: dict[tuple[str, str], str] = {}
        self.counts: dict[str, int] = {}
        self.updated: set[str] = set()  # the files that this process may have changed unseen
        self.begin(os.environ.get("SWEEP_TRACE", ""))

    def begin(self, path: str) -> None:
        self.path = path
        self.revealed: set[str] = set()  # the additions that the job has since written to
        try:
            self.began = real_stat(path + ".added").st_mtime_ns
            self.added = set(os.fsdecode(contents_of(path + ".added")).split("\0"))
        except OSError:
            self.added = set()
        self.send("hook\0" + "".join(self.notes.values()))

    def send(self, text: str) -> None:
        try:
            file = real_os_open(Unwatched(self.path), os.O_WRONLY | os.O_APPEND)
        except OSError:
            return  # the job has ended
        try:
            os.write(file, os.fsencode(text))
        finally:
            os.close(file)

    def add(self, kind: str, path: str, time: int = 0, size: int = 0, digest: str = "") -> None:
        if (kind, path) not in self.notes:
            self.notes[kind, path] = note = f"{kind} {time} {size} {digest} {path}\0"
            self.send(note)

    def add_name(self, kind: str, path: str) -> None:
        """For a path that need not lead to a file."""
        if (kind, path) not in self.notes and self.counts.get(kind, 0) < MOST_NAMES:
            self.counts[kind] = self.counts.get(kind, 0) + 1
            self.add(kind, path)

    def read(self, path: str) -> None:
        if ("read", path) in self.notes:
            return
        if path in project.held:
            self.add("read", path)
            return
        try:
            about = real_stat(path)
        except OSError:
            return
        if stat.S_ISREG(about.st_mode):
            self.add("read", path, about.st_mtime_ns, about.st_size, digest_of(path) if about.st_size <= DATA_BYTES else "")

    def may_change(self, path: str) -> None:
        """Leaves it to sweep to see whether the file does change."""
        try:
            about = real_stat(path)
        except OSError:
            return
        self.updated.add(path)
        self.add("update", path, about.st_mtime_ns, about.st_size)

    def wrote(self, name: object) -> None:
        path = project.find(name)
        if original_of(name) and (path is None or is_stand_in(absolute(name) or "")):
            self.made(name)  # a file of the job's own
        elif path and ("write", path) not in self.notes:
            self.spare_hidden(path)
            self.reveal(path)
            self.add("write", path)
            if path in project.held:
                try:
                    os.makedirs(os.path.dirname(project.mark(path)), exist_ok=True)
                    os.close(real_os_open(Unwatched(project.mark(path)), os.O_WRONLY | os.O_CREAT, 0o666))
                except OSError:
                    pass

    def made(self, name: object) -> None:
        """Of a folder that the job makes, or a path that it gives another program to write."""
        if path := project.place(name):
            if not original_of(name):
                self.reveal(path)
            self.add_name("make", path)

    def missed(self, name: object) -> None:
        path = project.place(name)
        if path and path not in project.held and (not exists(path) or self.hides(path)):  # else it was only not copied
            self.add_name("miss", path)

    def addition_over(self, path: str) -> str | None:
        return nearest_over(path, self.added)

    def reveal(self, path: str) -> None:
        self.revealed.add(self.addition_over(path) or "")

    def spare_hidden(self, path: str) -> None:
        """A program that has been told that a name is free must not write over the file that has it."""
        addition = self.addition_over(path)
        if addition and self.is_older_than_job(path) and any(asks_for(*note, addition) for note in list(self.notes)):
            self.add("clash", path)
            raise FileExistsError(f"{path} was made after the sweep began, and hidden from this job")

    def is_older_than_job(self, path: str) -> bool:
        try:
            return real_stat(path).st_ctime_ns <= self.began
        except OSError:
            return False

    def hides(self, name: object) -> bool:
        """Whether the user has added a path since the hold was taken. What has changed since the job began may be the job's."""
        path = project.find(name) if self.added else None
        addition = path and self.addition_over(path)
        return bool(path and addition and addition not in self.revealed and self.is_older_than_job(path) and self.is_older_than_job(addition))


trace = Trace()
