package physics

// expandSeed is numpy.random.SeedSequence(seed).generate_state(4, uint64).
func expandSeed(seed uint64) (words [4]uint64) {
	in := hasher{key: 0x43b0d7e5, multiplier: 0x931e8875}
	pool := [4]uint32{uint32(seed), uint32(seed >> 32)}
	for i := range pool {
		pool[i] = in.hash(pool[i])
	}
	for from := range pool {
		for to := range pool {
			if to != from {
				pool[to] = fold(0xca01f9dd*pool[to] - 0x4973f715*in.hash(pool[from]))
			}
		}
	}
	out := hasher{key: 0x8b51f9dd, multiplier: 0x58f38ded}
	for i := range 2 * len(words) {
		words[i/2] |= uint64(out.hash(pool[i%len(pool)])) << (i % 2 * 32)
	}
	return words
}

type hasher struct{ key, multiplier uint32 }

func (h *hasher) hash(v uint32) uint32 {
	v ^= h.key
	h.key *= h.multiplier
	return fold(v * h.key)
}

func fold(v uint32) uint32 { return v ^ v>>16 }
