"""What it costs to know the user's code, and to read a script's logs."""

import json
import statistics
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from rig import Rig, Usage, measure
from rows import Row

MODULES, IMPORTED, DATA_FILES, DATA_BYTES = 2000, 200, 10, 10**9
TURNS, JOBS = 3, 10


def run_in(rig: Rig, project: Path, out: str, seeds: int = 1, **params: Any) -> Usage:
    (project / "grid.yaml").write_text(json.dumps({"seeds": seeds, "params": {"agent": "command", **params}}))
    return measure(["env", "-C", project, rig.sweep, "run", "grid.yaml", "--out", out, "-j", "1"])


def make_project(project: Path) -> None:
    """A script that imports a tenth of the modules, and opens one of the data files. Those are sparse."""
    for i in range(MODULES):
        module = project / f"package{i % 20}" / f"module{i}.py"
        module.parent.mkdir(parents=True, exist_ok=True)
        module.write_text("".join(f"def f{k}():\n    return {i}\n" for k in range(100)))
    (project / "data").mkdir()
    for i in range(DATA_FILES):
        with (project / "data" / f"{i}.bin").open("wb") as file:
            file.truncate(DATA_BYTES)
    imports = "".join(f"import package{i % 20}.module{i}\n" for i in range(IMPORTED))
    (project / "train.py").write_text(imports + "open('data/0.bin', 'rb').read(9)\nprint('{\"return\": 1, \"steps\": 1}')\n")
    (project / ".gitignore").write_text("data\nrun*\n__pycache__\n")
    for command in ("init", "-q"), ("add", "."):
        measure(["git", "-C", project, *command])


def stored_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in (folder / "state" / "code" / "files").iterdir() if file.is_file())


def code(rig: Rig) -> Iterator[Row]:
    """A job's cost is set against the bare script's, and what is left of a run's is that of knowing the project."""
    project, command = rig.scratch / "project", [sys.executable, "train.py"]
    make_project(project)
    measure(["env", "-C", project, *command])  # which leaves its bytecode
    bare, first, job = [], [], []
    for turn in range(TURNS):
        out = f"run{turn}"
        bare.append(measure(["env", "-C", project, *command]).cpu)
        first.append(run_in(rig, project, out, command=command, episodes=1).cpu)
        stored = stored_bytes(project / out)
        again = run_in(rig, project, out, command=command, episodes=1).cpu
        job.append((run_in(rig, project, out, 1 + JOBS, command=command, episodes=1).cpu - again) / JOBS)
    alone, whole, each = map(statistics.median, (bare, first, job))
    against = f"The script alone: {alone:.2f} s"
    yield Row(f"Added to a first run of one job, on {MODULES} files", f"{whole:.2f} s", against, whole - alone, " s", 1, ceiling=True)
    yield Row("Added to each job", f"{each:.2f} s", against, each - alone, " s", 0.3, ceiling=True)
    final = stored_bytes(project / out)
    yield Row("Stored after three runs", f"{final / 1e6:.1f} MB", f"After one: {stored / 1e6:.1f} MB", final / stored, "×", 1.01, ceiling=True)


LINE = '{"return": %d, "steps": 200, "loss": 0.5}'
ROUTES: dict[str, tuple[str, dict[str, Any]]] = {
    "printed": (f"awk 'BEGIN {{for (i = 0; i < N; i++) printf {json.dumps(LINE + chr(10))}, i}}'", {}),
    "monitor": ("awk 'BEGIN {print \"#{}\\nr,l,t\"; for (i = 0; i < N; i++) print i \",200,\" i}' >monitor.csv", {"read": "monitor"}),
    "csv": ("awk 'BEGIN {print \"return,steps,loss\"; for (i = 0; i < N; i++) print i \",200,0.5\"}' >log.csv", {"read": "csv"}),
    "text": ("awk 'BEGIN {for (i = 0; i < N; i++) print \"R=\" i \" L=200\"}'", {"read": {"format": "text", "pattern": r"R=(?P<return>\S+) L=(?P<steps>\S+)"}}),
}
ROUTES["printed, with `resume`"] = ROUTES["printed"][0], {"resume": True}
ROUTES["jsonl"] = ROUTES["printed"][0] + " >log.jsonl", {"read": "jsonl"}
ROUTES["wandb"] = ROUTES["printed"][0].replace('{\\"return', '{\\"_step\\": %d, \\"return').replace(", i}", ", i, i}") + ' >"$SWEEP_WANDB_LOG"', {"read": "wandb"}


def logs(rig: Rig) -> Iterator[Row]:
    project, episodes = rig.scratch / "logs", rig.scaled(1_000_000)
    project.mkdir()
    for number, (name, (script, params)) in enumerate(ROUTES.items()):
        (project / "train.sh").write_text(script.replace("< N", f"< {episodes}"))
        usage = run_in(rig, project, f"run{number}", command=["sh", "train.sh"], episodes=episodes, **params)
        yield Row(f"{episodes:,} episodes, {name}", f"{usage.cpu:.1f} s", "", usage.megabytes, " MB", 250, ceiling=True)
    (project / "train.sh").write_text("for i in $(seq $1); do cp $2 $i.monitor.csv; done")
    sample = rig.scratch / "sample"
    sample.write_text('#{"t_start": 1}\nr,l,t\n' + "".join(f"1,200,{t}\n" for t in range(1000)))
    few, many = (run_in(rig, project, f"run-{n}", command=["sh", "train.sh", str(n), str(sample)], read="monitor").cpu for n in (64, 640))
    yield Row("640 Monitor files", f"{many:.2f} s", f"64: {few:.2f} s", many / few, "×", 12, ceiling=True)


BENCHMARKS: dict[str, Callable[[Rig], Iterator[Row]]] = {"code": code, "logs": logs}
