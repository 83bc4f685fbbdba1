#!/usr/bin/env python3
"""Time sweep beside its peers, and print a Markdown table of ratios against the targets.

Each side runs alone on one core and is charged its CPU time. For sweep that is
the whole process; a peer's imports and set-up are free. Needs Linux, Go, and a
Python with gymnasium, box2d-py, pygame, scipy, optuna, stable-baselines3, mujoco and jax.
Rows that compare with an older build need --against COMMIT, and a clone with its history.
"""

import argparse
import re
import sys
import tempfile
from importlib import metadata
from pathlib import Path

import bridge
import dyna
import lanes
import networks
import pack
import races
import rows
import search
import users_code
from rig import ROOT, Rig, measure
from rows import Row

MODULES = (rows, dyna, networks, lanes, bridge, users_code, pack, search, races)
BENCHMARKS = {name: run for module in MODULES for name, run in module.BENCHMARKS.items()}
PEERS = ("gymnasium", "jax", "numpy", "optuna", "stable_baselines3", "torch")


def describe_machine(sweep: Path) -> str:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[:1]
    peers = [f"{found.name} {found.version}" for name in PEERS for found in metadata.distributions(name=name)]
    return ", ".join([*processor, measure([sweep, "--version"]).output.strip(), *peers])


def format_row(row: Row) -> str:
    target = f"{'≤' if row.ceiling else '≥'} {row.target:g}{row.unit}"
    cells = [row.work, row.ours, row.against, f"{row.value:.2f}{row.unit}", target, "yes" if row.met else "**no**"]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(BENCHMARKS)}; default: all")
    parser.add_argument("--sweep", type=Path, default=ROOT / "bin" / "sweep", help="default: bin/sweep")
    parser.add_argument("--size", type=float, default=1, help="scales the length of each benchmark")
    parser.add_argument("--tuning", type=Path, metavar="FILE", help="the data of search-replay; see replay.py")
    parser.add_argument("--against", metavar="COMMIT", help="an older build, for the rows that compare with one")
    args = parser.parse_args()
    if unknown := [name for name in args.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]}; use one of {', '.join(BENCHMARKS)}")
    if not args.sweep.is_file():
        parser.error(f"{args.sweep} is missing; run make build")
    if args.size <= 0:
        parser.error("--size must be above 0")

    sweep = args.sweep.resolve()
    print(describe_machine(sweep), end="\n\n")
    print("| Work | sweep | Against | Result | Target | Met |\n|---|---|---|---|---|---|", flush=True)
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        rig = Rig(sweep, Path(scratch), args.size, args.tuning and args.tuning.resolve(), args.against)
        for name in args.names or BENCHMARKS:
            for row in BENCHMARKS[name](rig):
                print(format_row(row), flush=True)
                missed += not row.met
    print(f"Targets missed: {missed}", file=sys.stderr)


if __name__ == "__main__":
    main()
