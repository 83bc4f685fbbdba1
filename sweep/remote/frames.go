package remote

import (
	"encoding/binary"
	"errors"
	"math"
)

// A frame between this process and a worker is a header of two uint32, its kind and the length
// of the rest, and then that rest. Numbers are in the machine's byte order.
const headerBytes = 8

// The kinds of request, and what follows their header.
const (
	openFrame        uint32 = iota // a spec request of the line protocol; the reply is a [bridgeSpec]
	resetFrame                     // the lane and the seed, as int64; the reply is a record
	stepFrame                      // some lanes as int64, then their actions as float64; the reply is a record for each
	holdFrame                      // the lane and the most steps as int64, then the radius, action, observation and any new metric as float64; the reply is a record for each step
	lendFrame                      // the lane, 1 if frozen, then each count, mean and variance, as float64; no reply
	fingerprintFrame               // nothing; the reply is a JSON object of digests
)

// failedFrame is the kind of a reply that holds an error's text.
const failedFrame = 1

// A record is the reward as a float64, terminated, truncated and failed as bytes, a spare byte, and three
// lengths as uint32. The observation follows, and then the mask, the samples and the ending of those lengths.
// Only a later step of a hold can have failed, and its ending is then the error's text.
const recordBytes = 24

var order = binary.NativeEndian

var errGarbled = errors.New("sent a reply that makes no sense")

func appendHeader(frames []byte, kind uint32, length int) []byte {
	return order.AppendUint32(order.AppendUint32(frames, kind), uint32(length))
}

func appendNumbers(frames []byte, numbers ...float64) []byte {
	for _, x := range numbers {
		frames = order.AppendUint64(frames, math.Float64bits(x))
	}
	return frames
}

// decodeNumbers appends the floats of that many bytes each.
func decodeNumbers(numbers []float64, data []byte, numberBytes int) []float64 {
	for ; len(data) >= numberBytes; data = data[numberBytes:] {
		if numberBytes == 4 {
			numbers = append(numbers, float64(math.Float32frombits(order.Uint32(data))))
		} else {
			numbers = append(numbers, math.Float64frombits(order.Uint64(data)))
		}
	}
	return numbers
}

// record is what a reset or a step gave. Its slices lie in the frame.
type record struct {
	reward                             float64
	terminated, truncated, failed      bool
	observation, mask, samples, ending []byte
}

// cutRecord takes the first record off a reply.
func cutRecord(reply []byte, observationBytes int) (r record, rest []byte, err error) {
	if len(reply) < recordBytes {
		return r, nil, errGarbled
	}
	r.reward = math.Float64frombits(order.Uint64(reply))
	r.terminated, r.truncated, r.failed = reply[8] != 0, reply[9] != 0, reply[10] != 0
	lengths := [...]int{observationBytes, int(order.Uint32(reply[12:])), int(order.Uint32(reply[16:])), int(order.Uint32(reply[20:]))}
	var parts [len(lengths)][]byte
	rest = reply[recordBytes:]
	for i, length := range lengths {
		if length > len(rest) {
			return r, nil, errGarbled
		}
		parts[i], rest = rest[:length], rest[length:]
	}
	r.observation, r.mask, r.samples, r.ending = parts[0], parts[1], parts[2], parts[3]
	return r, rest, nil
}
