"""Make an environment from its name, its options and its wrappers."""

from __future__ import annotations

import copy
import importlib
import inspect
import re
from typing import Any

import gymnasium

from . import Message, Refusal, generators


class Maker:
    """Imports all of an environment's code at once, and then makes any number of it."""

    def __init__(self, name: str, wrappers: Any) -> None:
        generators.seed(0)  # for what the modules and the constructor draw
        if name not in gymnasium.registry:
            name = next((known for known in gymnasium.registry if known.lower() == name.lower()), name)
        self.name = name
        module, _, own_name = name.rpartition(":")
        if module:
            import_module(module)
        spec = gymnasium.registry.get(own_name)
        entry: Any = spec and spec.entry_point
        if isinstance(entry, str):
            entry = load_entry_point(entry)
        self.packages = {module.partition(".")[0], getattr(entry, "__module__", "").partition(".")[0]}
        generators.seed_torch(0)
        self.generators = generators.Saved()

        has_own = wrappers is not None and spec is not None and ("wrappers" in spec.kwargs or "wrappers" in inspect.signature(entry).parameters)
        listed = None if wrappers is None or has_own else parse_wrappers(wrappers)
        self.wrappers = None if listed is None else [(load(path), arguments) for path, arguments in listed]

    def make(self, options: Message, max_steps: int | None) -> tuple[Any, Any]:
        """Give the environment, and the TimeLimit within it that max_steps asked for, if any."""
        options = {key: value for key, value in options.items() if key != "wrappers" or self.wrappers is None}
        if max_steps:
            options["max_episode_steps"] = max_steps
        self.generators.restore()
        try:
            env = gymnasium.make(self.name, **options)
        except gymnasium.error.Error as error:
            raise Refusal(error) from error
        except TypeError as error:
            if "argument 'wrappers'" not in str(error):
                raise
            raise Refusal("env.wrappers is a list of import paths, each alone or with its arguments, like [a.B, {a.C: {size: 4}}]") from error
        take_spaces(env.unwrapped)
        limits = [layer for layer in layers(env) if isinstance(layer, gymnasium.wrappers.TimeLimit) and layer._max_episode_steps == max_steps]
        for wrapper, arguments in self.wrappers or []:
            env = wrapper(env, **copy.deepcopy(arguments))
        return env, limits[0] if limits else None


def take_spaces(env: Any) -> None:
    """Make the spaces that a class declares this instance's alone, since each lane seeds its own. The class gets copies."""
    for name in ("action_space", "observation_space"):
        space = getattr(env, name)
        for owner in type(env).__mro__:
            if vars(owner).get(name) is space:
                setattr(env, name, space)
                setattr(owner, name, copy.deepcopy(space))


def import_module(name: str) -> None:
    try:
        importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise Refusal(f"there is no module {name}; run sweep in the folder that holds it, or install it") from error


def load_entry_point(path: str) -> Any:
    module, _, name = path.partition(":")
    try:
        return getattr(importlib.import_module(module), name)
    except gymnasium.error.Error as error:
        raise Refusal(error) from error


def load(path: str) -> Any:
    """Import the like of package.module.Name, or of package.module:Name.Inner."""
    module, _, name = path.rpartition(":" if ":" in path else ".")
    try:
        found: Any = importlib.import_module(module)
        for part in name.split("."):
            found = getattr(found, part)
    except (ImportError, AttributeError, ValueError) as error:
        remedy = f"env.wrappers takes paths like gymnasium.wrappers.FlattenObservation, and this is Gymnasium {gymnasium.__version__}"
        raise Refusal(f"cannot import {path} ({error}); {remedy}") from error
    return found


def parse_wrappers(value: Any) -> list[tuple[str, Message]] | None:
    """Give each wrapper's path and arguments, or None for a value of another form."""
    wrappers = []
    for item in value if isinstance(value, list) else [value]:
        path, arguments = next(iter(item.items())) if isinstance(item, dict) and len(item) == 1 else (item, None)
        if not (isinstance(path, str) and re.fullmatch(r"\w+([.:]\w+)+", path) and isinstance(arguments or {}, dict)):
            return None
        wrappers.append((path, arguments or {}))
    return wrappers


def layers(env: Any) -> list[Any]:
    """List the wrappers, the outermost first."""
    return [env, *layers(env.env)] if env is not env.unwrapped and hasattr(env, "env") else []
