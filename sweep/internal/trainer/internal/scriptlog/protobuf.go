package scriptlog

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// field is one of a protobuf message's, with its value in bits or else in bytes.
type field struct {
	number protowire.Number
	bits   uint64
	bytes  []byte
}

// eachField reports whether the message was sound.
func eachField(message []byte, visit func(field)) bool {
	for len(message) > 0 {
		number, kind, n := protowire.ConsumeTag(message)
		if n < 0 {
			return false
		}
		f, value := field{number: number}, message[n:]
		switch kind {
		case protowire.VarintType:
			f.bits, n = protowire.ConsumeVarint(value)
		case protowire.Fixed64Type:
			f.bits, n = protowire.ConsumeFixed64(value)
		case protowire.Fixed32Type:
			var bits uint32
			bits, n = protowire.ConsumeFixed32(value)
			f.bits = uint64(bits)
		case protowire.BytesType:
			f.bytes, n = protowire.ConsumeBytes(value)
		default:
			n = protowire.ConsumeFieldValue(number, kind, value)
		}
		if n < 0 {
			return false
		}
		visit(f)
		message = value[n:]
	}
	return true
}

func fieldOf(message []byte, number protowire.Number) (found field) {
	eachField(message, func(f field) {
		if f.number == number {
			found = f
		}
	})
	return found
}

// onlyNumber reads a TensorProto that has no dimensions.
func onlyNumber(tensor []byte) (value float64, ok bool) {
	const dtype, shape, content, floats, doubles, ints, longs, bools = 1, 2, 4, 5, 6, 7, 10, 11
	const dimension = 2
	const float, double, int32Type, int64Type, boolType = 1, 2, 3, 9, 10
	var kind, bits uint64
	hasDimensions := false
	eachField(tensor, func(f field) {
		switch f.number {
		case dtype:
			kind = f.bits
		case shape:
			hasDimensions = fieldOf(f.bytes, dimension).number != 0
		case content, floats, doubles:
			var padded [8]byte
			copy(padded[:], f.bytes)
			bits = f.bits | binary.LittleEndian.Uint64(padded[:]) // a list may be packed, or not
		case ints, longs, bools:
			packed, _ := protowire.ConsumeVarint(f.bytes)
			bits = f.bits | packed
		}
	})
	switch kind {
	case float:
		value = float64(math.Float32frombits(uint32(bits)))
	case double:
		value = math.Float64frombits(bits)
	case int32Type:
		value = float64(int32(bits))
	case int64Type, boolType:
		value = float64(int64(bits))
	default:
		return 0, false
	}
	return value, !hasDimensions
}
