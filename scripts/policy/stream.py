"""The random numbers of a job's evaluation episodes."""

from __future__ import annotations

import hashlib
import struct

WORD = 1 << 64


class Stream:
    """PCG-DXSM, seeded from the job's seed and the episode, with the draws of Go's math/rand/v2."""

    def __init__(self, seed: int, episode: int) -> None:
        key = hashlib.sha256(struct.pack("<qq", seed, episode) + b"eval act").digest()
        high, low = struct.unpack("<QQ", key[:16])
        self.state: int = high * WORD + low

    def word(self) -> int:
        self.state = (self.state * 0x2360ED051FC65DA44385DF649FCCF645 + 0x5851F42D4C957F2D14057B7EF767814F) % WORD**2
        high, low = divmod(self.state, WORD)
        high = (high ^ high >> 32) * 0xDA942042E4DD58B5 % WORD
        return (high ^ high >> 48) * (low | 1) % WORD

    def below(self, count: int) -> int:
        if count & (count - 1) == 0:
            return self.word() % count
        while True:
            drawn, rest = divmod(self.word() * count, WORD)
            if rest >= WORD % count:
                return drawn

    def fraction(self) -> float:
        return self.word() % (1 << 53) / (1 << 53)
