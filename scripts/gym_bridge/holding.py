"""Take several steps with one action, for as long as the agent is sure to keep it. See physics.Hold."""

from __future__ import annotations

import math
import struct
from operator import mul, sub

from . import explain, records
from .lane import Lane


class Holder:
    """Serves the holds of one lane."""

    def __init__(self, lane: Lane) -> None:
        self.lane = lane
        observations = lane.observations
        self.request = struct.Struct(f"=8xqd{lane.actions.size}d")  # after the lane: the most steps, the radius and the action
        self.vector = struct.Struct(f"={observations.size}d")  # the origin, or a row of the metric
        self.observation = struct.Struct(f"={records.HEAD.size}x{observations.size}{observations.dtype.char}")  # in a plain record
        self.metric_at = self.request.size + self.vector.size
        self.metric: list[tuple[float, ...]] = []

    def hold(self, data: bytes) -> bytes:
        """Give a record for each step that was taken."""
        lane = self.lane
        steps, radius, *numbers = self.request.unpack_from(data)
        origin = self.vector.unpack_from(data, self.request.size)
        if len(data) > self.metric_at:
            self.metric = list(self.vector.iter_unpack(data[self.metric_at :]))
        actions = lane.actions.decode(numbers * steps)  # one for each step, as an environment may change the array that it gets
        reply = record = lane.record_step(actions[0])
        for action in actions[1:]:
            if not (records.is_plain(record) and self.distance(origin, record) <= radius):
                break
            try:
                record = lane.record_step(action)
            except Exception as error:  # noqa: BLE001 - the user's code may raise anything
                return reply + records.failure(lane.observations.length, explain(error))
            reply += record
        return reply

    def distance(self, origin: tuple[float, ...], record: bytes) -> float:
        """NumPy would take longer over so few numbers."""
        gap = list(map(sub, self.observation.unpack(record), origin))
        return math.hypot(*[sum(map(mul, row, gap)) for row in self.metric])
