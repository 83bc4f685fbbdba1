"""Serve some of a job's lanes over two pipes. sweep/remote/frames.go has the frames' layout."""

from __future__ import annotations

import json
import os
import struct
from typing import Any

from . import Message, explain, generators, sharing
from .holding import Holder
from .lane import Lane
from .making import Maker

OPEN, RESET, STEP, HOLD, LEND, FINGERPRINT = range(6)
DONE, FAILED = range(2)
HEADER = struct.Struct("=II")  # the kind of a request or reply, and the length of the rest
LANE = struct.Struct("=q")


class Worker:
    def __init__(self, maker: Maker, requests: int, replies: int) -> None:
        self.maker, self.requests, self.replies = maker, requests, replies
        self.lanes: list[Lane] = []
        self.holders: list[Holder] = []
        self.generators: list[generators.Copied | generators.Saved] = []  # each lane's, as it last left them
        self.current = 0  # the lane whose generators are in place
        os.register_at_fork(after_in_child=self.let_go)

    def let_go(self) -> None:
        """Keep a process that the environment forks from holding the pipes, which would hide this one's end."""
        nothing = os.open(os.devnull, os.O_RDWR)
        for descriptor in self.requests, self.replies:
            os.dup2(nothing, descriptor, inheritable=False)
        os.close(nothing)

    def serve(self) -> None:
        read = os.fdopen(self.requests, "rb", closefd=False).read
        handlers = {OPEN: self.open, RESET: self.reset, STEP: self.step, HOLD: self.hold, LEND: self.lend, FINGERPRINT: self.fingerprint}
        while header := read(HEADER.size):
            kind, length = HEADER.unpack(header)
            try:
                outcome, reply = DONE, handlers[kind](read(length))
            except Exception as error:  # noqa: BLE001 - the user's code may raise anything
                outcome, reply = FAILED, explain(error).encode(errors="replace")
            if reply is not None:
                self.send(HEADER.pack(outcome, len(reply)) + reply)
        for index, lane in enumerate(self.lanes):
            self.turn_to(index)
            lane.env.close()

    def send(self, data: bytes) -> None:
        try:
            while data:
                data = data[os.write(self.replies, data) :]
        except BrokenPipeError:  # the job has ended, as the next read will show
            return

    def turn_to(self, index: int) -> None:
        """Put a lane's generators in place."""
        if index != self.current:
            self.generators[index].replace(self.generators[self.current])
            self.current = index

    def open(self, data: bytes) -> bytes:
        request: Message = json.loads(data)
        self.generators.append(generators.State())
        self.turn_to(len(self.lanes))
        self.lanes.append(Lane(self.maker, request.get("options") or {}, request.get("max_steps")))
        self.holders.append(Holder(self.lanes[-1]))
        return json.dumps(self.lanes[-1].spec()).encode()

    def reset(self, data: bytes) -> bytes:
        index, seed = struct.unpack("=qq", data)
        self.turn_to(index)
        lane: Lane = self.lanes[index]
        return lane.record_reset(None if seed < 0 else seed)

    def step(self, data: bytes) -> bytes:
        """Take the numbers of some lanes, and then an action for each."""
        lanes, frame = self.lanes, memoryview(data)
        actions = lanes[0].actions
        split = len(data) // (1 + actions.size)
        parts: list[bytes] = []
        for index, action in zip(frame[:split].cast("q"), actions.decode(frame[split:].cast("d"))):
            if index != self.current:
                self.turn_to(index)
            parts.append(lanes[index].record_step(action))
        return b"".join(parts)

    def hold(self, data: bytes) -> bytes:
        """Take a lane's number, and then its hold."""
        index: int = LANE.unpack_from(data)[0]
        self.turn_to(index)
        return self.holders[index].hold(data)

    def lend(self, data: bytes) -> None:
        """Take a lane's number, whether its statistics are frozen, and those."""
        numbers: Any = memoryview(data).cast("d")
        self.lanes[int(numbers[0])].moments.set(numbers[2:], frozen=bool(numbers[1]))

    def fingerprint(self, _: bytes) -> bytes:
        return json.dumps(sharing.fingerprint(self.maker.packages)).encode()
