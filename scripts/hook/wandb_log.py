"""Notes what the program gives wandb.log."""

from __future__ import annotations

import os
from importlib import machinery

from .project import exists, real_open, real_stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from types import ModuleType
    from typing import Any


def numbers_in(data: Any, prefix: str = "") -> Iterator[tuple[str, float]]:
    for key, value in data.items():
        if hasattr(value, "items"):
            yield from numbers_in(value, f"{prefix}{key}.")
        elif not isinstance(value, (str, bytes)):
            try:
                yield f"{prefix}{key}", float(value.item() if hasattr(value, "item") else value)
            except (TypeError, ValueError, RuntimeError):
                continue  # a picture, a table or a histogram


class WandbLog:
    """Notes each call of wandb.log as a line of JSON, with W&B's own count of steps."""

    def __init__(self, path: str) -> None:
        import json

        self.path, self.step = path, 0
        if exists(path):  # a resumed run counts on
            with real_open(path, "rb") as file:
                file.seek(max(0, real_stat(path).st_size - 65536))
                for line in file.read().splitlines()[-1:]:
                    self.step = json.loads(line).get("_step", -1) + 1 if line.startswith(b"{") and line.endswith(b"}") else 0

    def add(self, data: Any, step: int | None = None, commit: bool | None = None, **_: Any) -> None:
        import json
        import time

        if step is not None:
            self.step = int(step)
        with real_open(self.path, "a") as file:
            file.write(json.dumps({**dict(numbers_in(data)), "_step": self.step, "_timestamp": time.time()}) + "\n")
        if commit or step is None and commit is None:
            self.step += 1


def watch_wandb(wandb: Any) -> None:
    import json

    log, real_init = WandbLog(os.environ["SWEEP_WANDB_LOG"]), wandb.init
    offline = "SWEEP_WANDB_CONFIG" in os.environ

    def init(*arguments: Any, **keywords: Any) -> Any:
        run = real_init(*arguments, **({**keywords, "mode": "disabled"} if offline else keywords))
        if offline:
            # As under W&B's own agent, the sweep's values beat the script's defaults.
            given = json.loads(os.environ["SWEEP_WANDB_CONFIG"])
            run.config.update_locked(given, user="sweep", _allow_val_change=True)
        real_log = run.log
        if not hasattr(real_log, "noted"):

            def noted_log(data: Any, *more: Any, **named: Any) -> Any:
                outcome = real_log(data, *more, **named)
                log.add(data, *more[:2], **named)
                return outcome

            vars(noted_log)["noted"] = True
            run.log = noted_log
        wandb.log = run.log
        return run

    wandb.init = init
    if offline:
        wandb.login = lambda *_, **__: True


class WandbFinder:
    """Lets the real wandb be imported, and then watches it."""

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> machinery.ModuleSpec | None:
        spec = machinery.PathFinder.find_spec(name, path, target) if name == "wandb" else None
        if spec is None or spec.origin is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_watch(module: ModuleType) -> None:
            execute(module)
            if hasattr(module, "init"):
                watch_wandb(module)

        vars(spec.loader)["exec_module"] = execute_and_watch
        return spec
