"""Import an environment's code once, and fork a clean copy of this process for each job.

The parent answers a line of JSON with a line of JSON:

    the opening    imports; the reply says whether this process can be forked
    fork           starts a worker on two named pipes, with the job's own variables
    become         is that worker itself, where a fork would not be a whole copy
    wait           waits for one worker, and says how it ended
    finish         waits for all of them
"""

from __future__ import annotations

import atexit
import ctypes
import faulthandler
import gc
import io
import json
import os
import sys
import traceback
from collections.abc import Callable
from typing import Any, NoReturn, TextIO

from . import Message, Refusal, explain

OLDEST_GYMNASIUM = (0, 29)


class Parent:
    def __init__(self, requests: TextIO, replies: TextIO) -> None:
        self.requests, self.replies = requests, replies
        self.workers: set[int] = set()

    def answer(self, reply: Message) -> None:
        print(json.dumps(reply), file=self.replies, flush=True)

    def start(self, name: str, wrappers: Any) -> bool:
        """Import all that the environment needs, and tell whether that worked."""
        try:
            check_gymnasium()
            from . import making, sharing, worker

            held_before = sharing.holdings()
            self.worker, self.maker = worker.Worker, making.Maker(name, wrappers)
        except Exception as error:  # noqa: BLE001 - the user's code may raise anything
            self.answer({"error": explain(error)})
            return False
        gc.freeze()  # or the collector would touch, and so copy, every page in each worker
        mark_output()
        self.answer({"forks": sharing.can_fork(held_before)})
        return True

    def serve(self) -> None:
        for line in self.requests:
            request = json.loads(line)
            if request["op"] == "become":
                self.become(request)
                return
            self.answer({"fork": self.fork, "wait": self.wait, "finish": self.finish}[request["op"]](request))

    def become(self, request: Message) -> None:
        pipes = open_pipes(request)
        self.answer({})
        self.work(request, pipes)

    def fork(self, request: Message) -> Message:
        pipes = open_pipes(request)
        pid = os.fork()
        if pid == 0:
            self.requests.close()
            self.replies.close()
            run_and_exit(lambda: self.work(request, pipes))
        for descriptor in pipes:
            os.close(descriptor)
        self.workers.add(pid)
        return {"pid": pid}

    def work(self, request: Message, pipes: tuple[int, int]) -> None:
        set_variables(request.get("variables", {}))
        self.worker(self.maker, *pipes).serve()

    def wait(self, request: Message) -> Message:
        self.workers.discard(request["pid"])
        return {"status": os.waitpid(request["pid"], 0)[1]}

    def finish(self, _: Message) -> Message:
        while self.workers:
            os.waitpid(self.workers.pop(), 0)
        mark_output()
        return {}


def main(name: str, wrappers: Any, requests: TextIO, replies: TextIO) -> None:
    faulthandler.enable()
    parent = Parent(requests, replies)
    if parent.start(name, wrappers):
        parent.serve()


def check_gymnasium() -> None:
    try:
        import gymnasium
    except ImportError as error:
        remedy = "install it there, or set SWEEP_PYTHON to a Python that has it"
        raise Refusal(f"{sys.executable} cannot import gymnasium ({error}); {remedy}") from error
    version = tuple(int(part) for part in gymnasium.__version__.split(".")[:2] if part.isdigit())
    if version < OLDEST_GYMNASIUM:
        raise Refusal(f"{sys.executable} has Gymnasium {gymnasium.__version__}, and sweep needs 0.29 or later; run pip install --upgrade gymnasium")


def flush_output() -> None:
    """Flush what Python and C have buffered, which each fork would otherwise print again, or lose."""
    sys.stdout.flush()
    sys.stderr.flush()
    ctypes.CDLL(None).fflush(None)


def mark_output() -> None:
    """Show sweep where the start, or a job, has printed its last."""
    flush_output()
    os.write(2, b"\0")


def open_pipes(request: Message) -> tuple[int, int]:
    return os.open(request["requests"], os.O_RDONLY), os.open(request["replies"], os.O_WRONLY)


def set_variables(own: dict[str, str]) -> None:
    for name in [name for name in os.environ if name.startswith("SWEEP_") and name not in own]:
        del os.environ[name]
    os.environ.update(own)


def run_and_exit(work: Callable[[], None]) -> NoReturn:
    """End a forked process as Python would, but without the clean-up of what the parent still uses."""
    atexit._clear()
    status = 0
    try:
        work()
    except SystemExit as leaving:
        status = leaving.code if isinstance(leaving.code, int) else int(leaving.code is not None)
        if not isinstance(leaving.code, (int, type(None))):
            print(leaving.code, file=sys.stderr)
    except BaseException:  # noqa: BLE001 - nothing may return into the parent's loop
        traceback.print_exc()
        status = 1
    try:
        atexit._run_exitfuncs()
        flush_files()
        flush_output()
    finally:
        os._exit(status & 0xFF)


def flush_files() -> None:
    """Flush the files that the job opened and left open. Those of the parent are frozen, and not listed."""
    for thing in gc.get_objects():
        if type(thing) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom) and not thing.closed:
            thing.flush()
