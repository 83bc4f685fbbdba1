"""Puts functions of the hook's in the place of Python's own."""

from __future__ import annotations

import errno
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Served:
    """Stands for a built-in function of a path. Like that, and unlike a function, it does not bind to a class."""

    def __init__(self, real: Callable[..., Any], serve: Callable[..., Any]) -> None:
        self.__wrapped__, self.serve = real, serve
        self.__name__ = self.__qualname__ = real.__name__
        self.__doc__, self.__module__ = real.__doc__, "os" if real.__module__ == "posix" else "io"

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self.serve(*arguments, **keywords)

    def __reduce__(self) -> str:
        return self.__name__


def serve_in_os(real: Callable[..., Any], serve: Callable[..., Any]) -> None:
    served = Served(real, serve)
    setattr(os, real.__name__, served)
    for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks, os.supports_effective_ids):
        if real in abilities:
            abilities.add(served)


def not_found(name: Any) -> FileNotFoundError:
    return FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(name))
