"""Has Python import the project's modules as they were held, and notes those that it seeks in vain."""

from __future__ import annotations

import os
import sys
from importlib import machinery

from .files import source_of
from .project import contents_of, exists, lent, project
from .trace import trace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import CodeType, ModuleType
    from typing import Any

real_get_code, real_get_data = machinery.SourceFileLoader.get_code, machinery.SourceFileLoader.get_data
real_find_spec = machinery.FileFinder.find_spec

places: dict[str, str | None] = {}  # of the folders that Python searches


def on_run_file(name: str) -> None:
    """Python opens its script from C, so an edited one is run from here."""
    path = project.find(os.path.realpath(name), imported=True)
    if path is None:
        return
    trace.read(path)
    if project.is_edited(path):
        main = sys.modules["__main__"]
        main.__file__, main.__loader__ = name, machinery.SourceFileLoader("__main__", name)
        exec(compile(contents_of(project.copy_of(path)), name, "exec", dont_inherit=True), vars(main))  # noqa: S102
        sys.exit()


def served_get_code(loader: machinery.SourceFileLoader, name: str) -> CodeType | None:
    path = project.find(loader.path, imported=True)
    if path is not None:
        trace.read(path)
    if path not in project.held or path is None or exists(project.mark(path)):
        return real_get_code(loader, name)
    # Always from the copy, whose bytecode is cached by its contents. Python's own cache misses a quick edit of equal size.
    try:
        code = real_get_code(machinery.SourceFileLoader(name, project.copy_of(path)), name)
    except SyntaxError as error:
        error.filename = loader.path
        raise
    sys.modules["_imp"]._fix_co_filename(code, loader.path)
    return code


def served_get_data(loader: machinery.SourceFileLoader, path: str) -> bytes:
    return real_get_data(loader, source_of(path))


def spec_of(name: str, file: str) -> machinery.ModuleSpec | None:
    from importlib.util import spec_from_file_location

    return spec_from_file_location(name, file)


def served_find_spec(finder: machinery.FileFinder, name: str, target: ModuleType | None = None) -> machinery.ModuleSpec | None:
    """Python asks this of each folder on its path, until one has the module."""
    spec = real_find_spec(finder, name, target)
    if finder.path not in places:
        places[finder.path] = project.place_of_folder(finder.path)
    place, last = places[finder.path], name.rpartition(".")[2]
    if place is None:
        return spec
    stem = os.path.join(finder.path, last)
    if spec is not None and trace.hides(spec.origin or stem):
        spec = spec_before_additions(name, stem)
    if spec is None or spec.origin is None:
        trace.add_name("import", os.path.join(place, last))
    return spec


def spec_before_additions(name: str, stem: str) -> machinery.ModuleSpec | None:
    if exists(stem + ".py") and not trace.hides(stem + ".py"):
        return spec_of(name, stem + ".py")
    if not exists(stem + "/") or trace.hides(stem):
        return None
    namespace = machinery.ModuleSpec(name, None)
    namespace.submodule_search_locations = [stem]
    return namespace


class DeletedModules:
    """Finds the held modules that have since been deleted or renamed."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> machinery.ModuleSpec | None:
        last = name.rpartition(".")[2]
        for folder in path or sys.path:
            stem = os.path.join(os.path.abspath(folder), last)
            for file in (stem + "/__init__.py", stem + ".py"):
                if file in project.held and not exists(file):
                    found = machinery.PathFinder.find_spec(name, path, target)
                    return found if found is not None and found.origin is not None else spec_of(name, file)
        return None


class UncopiedModules:
    """Finds the modules that a program in its job's folder seeks by an entry like ".." of sys.path."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> machinery.ModuleSpec | None:
        originals = [] if path else [lent(folder) for folder in sys.path]
        if not any(originals):
            return None
        # The job's own folders there would pass for packages, so the originals come first.
        folders = [folder for pair in zip(originals, sys.path) for folder in pair if folder is not None]
        return machinery.PathFinder.find_spec(name, folders, target)


def install() -> None:
    setattr(machinery.SourceFileLoader, "get_code", served_get_code)  # noqa: B010
    setattr(machinery.SourceFileLoader, "get_data", served_get_data)  # noqa: B010
    setattr(machinery.FileFinder, "find_spec", served_find_spec)  # noqa: B010
    finders: list[Any] = sys.meta_path
    finders.insert(finders.index(machinery.PathFinder), DeletedModules)
    if "SWEEP_WORK_DIR" in os.environ:
        finders.insert(finders.index(machinery.PathFinder), UncopiedModules)
