"""Prints, as JSON, the folders of the modules named as arguments and of the editable installs. Imports none of them."""

from __future__ import annotations

import importlib.util
import json
import os
import sys
from collections.abc import Iterator
from urllib.parse import unquote, urlparse


def is_installed(path: str) -> bool:
    parts = path.split(os.sep)
    return "site-packages" in parts or "dist-packages" in parts or path.startswith(os.path.dirname(os.__file__) + os.sep)


def modules(names: list[str]) -> Iterator[tuple[str, str]]:
    for name in names:
        try:
            spec = importlib.util.find_spec(name)
        except (ImportError, ValueError):
            continue
        if spec is None:
            continue
        places = list(spec.submodule_search_locations or ([spec.origin] if spec.has_location and spec.origin else []))
        if places and not is_installed(os.path.abspath(places[0])):
            yield name, os.path.dirname(os.path.abspath(places[0]))


def editable_installs() -> Iterator[tuple[str, str]]:
    for folder in filter(os.path.isdir, filter(is_installed, sys.path)):
        for entry in os.listdir(folder):
            path = os.path.join(folder, entry)
            try:
                if entry.endswith(".dist-info"):
                    with open(os.path.join(path, "direct_url.json")) as file:
                        origin = json.load(file)
                    if origin.get("dir_info", {}).get("editable"):
                        yield entry.split("-")[0], unquote(urlparse(origin["url"]).path)
                elif entry.endswith(".egg-link"):
                    with open(path) as file:
                        yield entry[: -len(".egg-link")], file.readline().strip()
            except (OSError, ValueError, KeyError):
                continue


if __name__ == "__main__":
    found = {**dict(editable_installs()), **dict(modules(sys.argv[1:]))}
    print(json.dumps({name: folder for name, folder in found.items() if os.path.isdir(folder)}))
