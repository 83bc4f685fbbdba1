"""Run the bridge from the sources in the first line of stdin, as `python -c THIS NAME [--distrust]`."""

import sys

if sys.argv[2:] == ["--distrust"]:  # before any import could find a file of the working directory
    sys.path[:] = [entry for entry in sys.path if entry]

import importlib
import importlib.util
import json
import linecache
import os
from typing import Any

PACKAGE = "_sweep_bridge"

# The requests move off descriptors 0 and 1, out of reach of other code, C included.
requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
opening = json.loads(requests.readline())


class Importer:
    def find_spec(self, name: str, *_: Any) -> Any:
        package, _dot, module = name.partition(".")
        if package != PACKAGE:
            return None
        loader: Any = self
        return importlib.util.spec_from_loader(name, loader, origin=f"{module or '__init__'}.py", is_package=not module)

    def create_module(self, _: Any) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        source, path = opening["sources"][module.__spec__.origin], f"gym_bridge/{module.__spec__.origin}"
        linecache.cache[path] = (len(source), None, source.splitlines(True), path)  # for tracebacks
        exec(compile(source, path, "exec"), vars(module))  # noqa: S102 - sweep's own source


sys.meta_path.insert(0, Importer())
importlib.import_module(PACKAGE + ".parent").main(sys.argv[1], opening["wrappers"], requests, replies)
