"""Runs the product and its peers, and measures each process.

This imports no large library: a child's peak memory starts from its parent's.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SEED = 1000
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


@dataclass
class Usage:
    output: str
    cpu: float  # seconds, user and system
    wall: float
    megabytes: float  # peak resident memory


@dataclass
class Rate:
    work: float
    seconds: float

    @property
    def per_second(self) -> float:
        return self.work / self.seconds


def measure(command: Sequence[str | Path], cores: int | None = 1) -> Usage:
    """Run a command from the repository's root, on so many cores or on all."""
    allowed = os.sched_getaffinity(0)
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as log:
        os.sched_setaffinity(0, sorted(allowed)[:cores])  # the child inherits it
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=log, cwd=ROOT, env=os.environ | ONE_THREAD)
        os.sched_setaffinity(0, allowed)
        _, status, used = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        log.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{output.read()}{log.read()}")
        return Usage(output.read(), used.ru_utime + used.ru_stime, wall, used.ru_maxrss * 1024 / 1e6)


def peer(function: str, **arguments: Any) -> Rate:
    output = measure([sys.executable, HERE / "peers.py", function, json.dumps(arguments)]).output
    return Rate(*json.loads(output.splitlines()[-1]))


@dataclass
class Rig:
    sweep: Path
    scratch: Path
    size: float
    tuning: Path | None = None  # recorded tuning problems, for replay.py
    against: str | None = None  # a commit, for the rows that compare with an older build

    @cached_property
    def older(self) -> "Rig | None":
        """The same rig around the commit to compare with, which is built from this clone's history."""
        if self.against is None:
            print("Left out: the rows that need --against COMMIT", file=sys.stderr)
            return None
        archive, source, binary = (self.scratch / name for name in ("older.tar", "older", "sweep-older"))
        source.mkdir()
        measure(["git", "archive", "--output", archive, self.against])
        measure(["tar", "-xf", archive, "-C", source])
        measure(["go", "build", "-C", source, "-o", binary, "./cmd/sweep"], cores=None)
        return Rig(binary, self.scratch, self.size)

    def scaled(self, amount: int) -> int:
        return max(1, round(amount * self.size))

    def grid(self, seeds: int = 1, **params: Any) -> Path:
        """Write a grid, by default for the lander."""
        path = self.scratch / "grid.yaml"
        path.write_text(json.dumps({"seeds": {"from": SEED, "n": seeds}, "params": {"env": "LunarLander-v3", **params}}))
        return path

    def params(self, grid: Path) -> dict[str, Any]:
        """The first job's parameters, defaults included."""
        return dict(json.loads(measure([self.sweep, "plan", grid, "--json"]).output.splitlines()[0])["params"])

    def run(self, grid: Path, *settings: str, workers: int = 1, cores: int = 1) -> tuple[int, Usage]:
        """Run a grid in a new folder, and give the steps that it played."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            out, table = Path(folder, "run"), Path(folder, "rows.csv")
            flags = [f"--set={setting}" for setting in settings]
            usage = measure([self.sweep, "run", grid, "--out", out, "-j", str(workers), *flags], cores)
            measure([self.sweep, "export", out, "--to", table])
            with table.open(newline="") as rows:
                return sum(int(row["steps"]) for row in csv.DictReader(rows)), usage

    def go_benchmark(self, package: str, pattern: str, length: str) -> tuple[dict[str, dict[str, float]], Usage]:
        """Give each matching Go benchmark's figures by their units."""
        binary = self.scratch / f"{Path(package).name}.test"
        if not binary.exists():
            measure(["go", "test", "-c", "-o", binary, package], cores=None)
        usage = measure([binary, "-test.run=^$", f"-test.bench={pattern}", f"-test.benchtime={length}"])
        lines = [line.split() for line in usage.output.splitlines() if line.startswith("Benchmark")]
        return {w[0]: dict(zip(w[3::2], map(float, w[2::2]), strict=True)) for w in lines}, usage
