package scriptlog

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
)

// events reads a TensorBoard event file. Each record is a length of 8 bytes, its
// checksum, that many bytes of an Event message, and their checksum.
type events struct {
	nameTable
	foreign map[int32]bool // the tags of other plugins than that for scalars, which may say so just once
	offset  int64
}

func newEvents(Source) parser { return &events{foreign: map[int32]bool{}} }

const lengthSize, sumSize = 8, 4

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(data []byte) uint32 {
	sum := crc32.Checksum(data, castagnoli)
	return (sum>>15 | sum<<17) + 0xa282ead8
}

// checked reports whether data ends with the checksum of what comes before.
func checked(data []byte) bool {
	n := len(data) - sumSize
	return checksum(data[:n]) == binary.LittleEndian.Uint32(data[n:])
}

func (e *events) parse(part []byte, last bool, emit func(scalar)) (taken int, err error) {
	const headSize = lengthSize + sumSize
	defer func() { e.offset += int64(taken) }()
	for rest := part; len(rest) >= headSize+sumSize; rest = part[taken:] {
		if !checked(rest[:headSize]) {
			return taken, e.garbled(taken)
		}
		size := binary.LittleEndian.Uint64(rest)
		if size > uint64(len(rest)-headSize-sumSize) {
			break
		}
		record := rest[headSize:][:size+sumSize]
		if !checked(record) || !e.readEvent(record[:size], emit) {
			return taken, e.garbled(taken)
		}
		taken += headSize + len(record)
	}
	if last && taken < len(part) {
		return taken, errCut
	}
	return taken, nil
}

func (e *events) garbled(at int) error {
	return fmt.Errorf("is garbled from byte %d on", e.offset+int64(at))
}

// The numbers of the fields are those of TensorFlow's event.proto, summary.proto and tensor.proto.

func (e *events) readEvent(event []byte, emit func(scalar)) (sound bool) {
	const wallTime, step, fileVersion, summary, sessionLog = 1, 2, 3, 5, 7
	const status, start = 1, 1
	var s scalar
	var values []byte
	var mark string
	sound = eachField(event, func(f field) {
		switch f.number {
		case wallTime:
			s.time = math.Float64frombits(f.bits)
		case step:
			s.row = int64(f.bits)
		case fileVersion:
			mark = began
		case summary:
			values = f.bytes
		case sessionLog:
			if fieldOf(f.bytes, status).bits == start {
				mark = purged
			}
		}
	})
	if mark != "" {
		s.name = e.number([]byte(mark))
		emit(s)
	}
	return sound && eachField(values, func(f field) {
		var isScalar bool
		if s.name, s.value, isScalar = e.readValue(f.bytes); isScalar {
			emit(s)
		}
	})
}

// readValue takes a simple value, as PyTorch writes, or a tensor of one number, as TensorFlow does.
func (e *events) readValue(message []byte) (name int32, value float64, isScalar bool) {
	const tag, simpleValue, tensor, metadata = 1, 2, 8, 9
	const pluginData, pluginName = 1, 1
	var text, plugin []byte
	eachField(message, func(f field) {
		switch f.number {
		case tag:
			text = f.bytes
		case simpleValue:
			value, isScalar = float64(math.Float32frombits(uint32(f.bits))), true
		case tensor:
			value, isScalar = onlyNumber(f.bytes)
		case metadata:
			plugin = fieldOf(fieldOf(f.bytes, pluginData).bytes, pluginName).bytes
		}
	})
	if string(plugin) == "hparams" {
		e.number([]byte(hparams))
	}
	if !isScalar {
		return 0, 0, false
	}
	if name = e.number(text); len(plugin) > 0 && string(plugin) != "scalars" {
		e.foreign[name] = true
	}
	return name, value, !e.foreign[name]
}
