"""Pack what a reset or a step gave. sweep/remote/frames.go has the layout."""

from __future__ import annotations

import json
import struct

from . import Message

# The reward, the two flags, and the lengths of the mask, the samples and the ending.
HEAD = struct.Struct("=d??xxIII")
# The head of most records, which have nothing to tell but a reward and an observation.
PLAIN_HEAD = struct.Struct("=d16x")


def pack(observation: bytes, reward: float, terminated: bool, truncated: bool, mask: bytes, samples: bytes, ending: Message | None) -> bytes:
    text = json.dumps(ending).encode() if ending else b""
    return b"".join((HEAD.pack(reward, terminated, truncated, len(mask), len(samples), len(text)), observation, mask, samples, text))
