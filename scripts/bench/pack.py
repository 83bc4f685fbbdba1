#!/usr/bin/env python3
"""Measure `sweep pack`, and pandas before and after it, on ever larger folders.

    scripts/bench/pack.py bin/sweep 5000 20000 100000

One job is run. The others are copies of its files under their own ids and seeds,
which is many times quicker. Times are CPU time, with the files in the cache. Needs pandas and pyarrow.
"""

import contextlib
import hashlib
import io
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from rig import Rig
from rows import Row

GRID = "params: {env: CartPole-v1, agent: controller, episodes: 100, max_steps: 20, eval_episodes: 2}"
# All seeds have as many digits as this one, whose bytes occur nowhere else in its files.
FIRST_SEED = 1_234_567
MOST_JOBS_FOR_PANDAS = 20_000
READ = """
import sys, time, pandas, pyarrow.dataset, pyarrow.parquet
start = time.process_time()
pandas.read_parquet(sys.argv[1])
print(time.process_time() - start)
"""


def measure(*command: str) -> tuple[str, float, float]:
    """Return a command's output, CPU seconds and peak megabytes."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def checksum_entry(parquet: bytes) -> bytes:
    (footer,) = struct.unpack("<I", parquet[-8:-4])
    text = b"%x" % zlib.crc32(parquet[: -8 - footer])
    return b"sweep.crc32\x18" + bytes([len(text)]) + text


def copy_rows(original: bytes, old_id: str, new_id: str, seed: int) -> bytes:
    copy = original.replace(old_id.encode(), new_id.encode())
    copy = copy.replace(struct.pack("<q", FIRST_SEED), struct.pack("<q", seed))
    copy = copy.replace(checksum_entry(original), checksum_entry(copy))
    (footer,) = struct.unpack("<I", original[-8:-4])
    return copy[:-8] + struct.pack("<I", footer + len(copy) - len(original)) + copy[-4:]


def copy_checkpoint(entries: dict[str, bytes], old_id: str, new_id: str, seed: int) -> bytes:
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as archive:
        for name, data in entries.items():
            for old, new in (old_id, new_id), (str(FIRST_SEED), str(seed)):
                data = data.replace(old.encode("utf-32-le"), new.encode("utf-32-le"))
            archive.writestr(name, data)
    return copy.getvalue()


def copy_job(config_id: str, old_id: str, seeds: range) -> None:
    rows = {kind: Path(f"plain/{kind}/{old_id}.parquet").read_bytes() for kind in ("episodes", "evals")}
    with zipfile.ZipFile(f"plain/checkpoints/{old_id}/params.npz") as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    for seed in seeds:
        new_id = hashlib.sha256(f"{config_id} {seed}".encode()).hexdigest()[:16]
        for kind, original in rows.items():
            Path(f"plain/{kind}/{new_id}.parquet").write_bytes(copy_rows(original, old_id, new_id, seed))
        os.mkdir(f"plain/checkpoints/{new_id}")
        Path(f"plain/checkpoints/{new_id}/params.npz").write_bytes(copy_checkpoint(entries, old_id, new_id, seed))
        Path(f"plain/state/outputs/eval-2-every-0/{new_id}").touch()


def run_grid(sweep: str, jobs: int) -> None:
    Path("grid.yaml").write_text(f"seeds: {list(range(FIRST_SEED, FIRST_SEED + jobs))}\n{GRID}")
    measure(sweep, "run", "grid.yaml", "--out", "plain", "--shard", "0/2")  # a shard ranks nothing at its end


def count_files(folder: str) -> int:
    return sum(len(names) for _, _, names in os.walk(folder))


def read_through(folder: str) -> None:
    """Bring every file into the system's cache, where a small folder would else be and a large one not."""
    for parent, _, names in os.walk(folder):
        for name in names:
            Path(parent, name).read_bytes()


def report(sweep: str, jobs: int) -> None:
    _, seconds, megabytes = measure(sweep, "pack", "plain", "--to", "packed")
    print(f"{jobs} jobs: {count_files('plain')} files become {count_files('packed')}")
    print(f"  pack: {seconds:.1f} s, {megabytes:.0f} MB", flush=True)
    _, seconds, megabytes = measure(sweep, "status", "packed")
    print(f"  status of the packed folder: {seconds:.1f} s, {megabytes:.0f} MB", flush=True)
    for folder in ("plain", "packed") if jobs <= MOST_JOBS_FOR_PANDAS else ():
        output, _, megabytes = measure(sys.executable, "-c", READ, f"{folder}/episodes")
        print(f"  pandas, {folder}: {float(output):.2f} s, {megabytes:.0f} MB", flush=True)
    shutil.rmtree("packed")


def grow(sweep: str, sizes: list[int]) -> Iterator[int]:
    """Make the run folder "plain" in the working directory, and yield when it has each number of jobs."""
    made = 1
    run_grid(sweep, made)
    job = json.loads(measure(sweep, "plan", "grid.yaml", "--json")[0])
    for jobs in sizes:
        copy_job(job["config_id"], job["job_id"], range(FIRST_SEED + made, FIRST_SEED + jobs))
        made = jobs
        run_grid(sweep, jobs)
        read_through("plain")
        yield jobs


def scaling(rig: Rig) -> Iterator[Row]:
    """The rows of `make bench`."""
    sweep, few, seconds = str(rig.sweep), rig.scaled(2000), []
    with tempfile.TemporaryDirectory(dir=rig.scratch) as folder, contextlib.chdir(folder):
        for jobs in grow(sweep, [few, 10 * few]):
            seconds.append(measure(sweep, "pack", "plain", "--to", f"packed{jobs}")[1])
        again = measure(sweep, "run", "grid.yaml", "--out", "plain")[1]
    cells = f"{10 * few} jobs: {seconds[1]:.1f} s", f"{few} jobs: {seconds[0]:.1f} s"
    yield Row("Time of `pack` at ten times the jobs", *cells, seconds[1] / seconds[0], "×", 10, ceiling=True)
    yield Row("`run` on a finished grid", f"{10 * few} jobs", "", again, " s", 2, ceiling=True)


BENCHMARKS = {"pack": scaling}


def main() -> None:
    sweep, sizes = os.path.abspath(sys.argv[1]), sorted(map(int, sys.argv[2:]))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for jobs in grow(sweep, sizes):
            report(sweep, jobs)


if __name__ == "__main__":
    main()
