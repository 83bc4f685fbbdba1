package scriptlog

import (
	"encoding/binary"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

func message(number protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(parts...))
}

func whole(number protowire.Number, n uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), n)
}

func event(time float64, step int, what []byte) string {
	data := slices.Concat(protowire.AppendFixed64([]byte{9}, math.Float64bits(time)), whole(2, uint64(step)), what)
	length := binary.LittleEndian.AppendUint64(nil, uint64(len(data)))
	return string(slices.Concat(binary.LittleEndian.AppendUint32(length, checksum(length)), binary.LittleEndian.AppendUint32(data, checksum(data))))
}

func summary(tag string, value ...[]byte) []byte {
	return message(5, message(1, message(1, []byte(tag)), slices.Concat(value...)))
}

func simple(tag string, value float32) []byte {
	return summary(tag, protowire.AppendFixed32([]byte{21}, math.Float32bits(value)))
}

func opening(time float64) string { return event(time, 0, message(3, []byte("brain.Event:2"))) }

func logged(time float64, step int, reward, length float32) string {
	return event(time, step, simple("charts/episodic_return", reward)) + event(time, step, simple("charts/episodic_length", length))
}

const eventFile = "runs/a/events.out.tfevents.1.host"

func TestEventFiles(t *testing.T) {
	tensor := func(kind uint64, parts ...[]byte) []byte { return message(8, whole(1, kind), slices.Concat(parts...)) }
	half := binary.LittleEndian.AppendUint32(nil, math.Float32bits(0.5))
	plugin := func(name string) []byte { return message(9, message(1, message(1, []byte(name)))) }
	first, tensorBoard := opening(10)+logged(11, 5, 1, 5)+logged(13, 12, 2, 7), Source{Format: TensorBoard}
	check(t, []example{
		{name: "CleanRL's", source: tensorBoard, want: "1 in 5, 1s; 2 in 7 map[losses/a:4], 2s; 3 in 2 map[end:9 same:5], 0s", files: files{eventFile: opening(10) + logged(11, 5, 1, 5) +
			event(12, 6, simple("losses/a", 3)) + event(12, 8, simple("losses/a", 4)) + logged(13, 12, 2, 7) + logged(13, 12, 3, 2) + event(13, 12, simple("same", 5)) + event(14, 20, simple("end", 9))}},
		{name: "tensors", source: Source{Format: TensorBoard, Return: "r", Steps: "l"}, want: "0.5 in 3 map[double:2 packed:0.5], 1s", files: files{eventFile: opening(1) +
			event(2, 3, summary("l", tensor(9, message(10, []byte{3})))) + event(2, 3, summary("r", plugin("scalars"), tensor(1, message(2), message(4, half)))) +
			event(2, 3, summary("packed", tensor(1, message(5, half)))) + event(2, 3, summary("double", tensor(2, message(4, binary.LittleEndian.AppendUint64(nil, math.Float64bits(2)))))) +
			event(2, 3, summary("vector", tensor(1, message(2, message(2, whole(1, 1))), message(4, half)))) + event(2, 3, summary("text", tensor(7, message(8, []byte("a"))))) +
			event(2, 3, summary("hparams", plugin("hparams"), tensor(1, message(4, half)))) + event(2, 3, summary("hparams", tensor(1, message(4, half))))}},
		{name: "no lengths", source: Source{Format: TensorBoard, Return: "r"}, want: "1 in 5 map[curve_point:1], 1s; 2 in 7 map[curve_point:1], 1s", note: "from the steps at which they were logged",
			files: files{eventFile: opening(1) + event(2, 5, simple("r", 1)) + event(3, 12, simple("r", 2))}},
		{name: "another writer's", source: tensorBoard, want: "1 in 5, 1s; 2 in 7 map[x:1], 2s", files: files{eventFile: first, "b/events.out.tfevents.2": opening(10) + event(12, 0, simple("x", 1))}},
		{name: "resumed", source: Source{Format: TensorBoard, Resumed: true}, want: "1 in 5, 1s; 3 in 6, 1s", files: files{eventFile: first, eventFile + "2": opening(50) + logged(51, 11, 3, 6)}},
		{name: "purged", source: tensorBoard, want: "1 in 5, 1s; 3 in 9, 2s", files: files{eventFile: first + event(14, 6, message(7, whole(1, 1))) + logged(15, 14, 3, 9)}},
		{name: "other tags", source: Source{Format: TensorBoard, Return: "reward"}, files: files{eventFile: first},
			fault: `has no reward; name the return with read.return; the tags found: "charts/episodic_length", "charts/episodic_return"`},
		{name: "a length short", source: tensorBoard, files: files{eventFile: first + event(14, 13, simple("charts/episodic_return", 1))}, fault: "has no charts/episodic_length for episode 2"},
		{name: "cut", source: tensorBoard, files: files{eventFile: first[:len(first)-1]}, fault: eventFile + ", which is cut short"},
		{name: "text", source: tensorBoard, files: files{eventFile: "a line of text, and no record"}, fault: "is garbled from byte 0 on"},
	})
}

func TestNoDamageToAnEventFileGoesUnseen(t *testing.T) {
	sound := opening(10) + logged(11, 5, 1, 5)
	for i := range len(sound) {
		damaged := []byte(sound)
		damaged[i] ^= 1 << (i % 8)
		for _, text := range []string{string(damaged), sound[:i]} {
			if result, err := (Source{Format: TensorBoard, Dir: write(t, files{eventFile: text})}).Read(func(string) {}); err == nil && i != len(opening(10)+event(11, 5, simple("charts/episodic_return", 1))) {
				t.Fatalf("byte %d: got %v", i, result)
			}
		}
	}
}

// BenchmarkMillionScalars also reports the most that the heap has taken, which is that of the costliest case so far.
func BenchmarkMillionScalars(b *testing.B) {
	const scalars = 1_000_000
	for _, c := range []struct {
		name, format, file, start string
		each                      int
		record                    func(i int) string
	}{
		{"tensorboard, 10 to an episode", TensorBoard, eventFile, opening(1), 10, func(i int) string {
			text := logged(float64(i+2), i, 1, 1)
			for _, name := range strings.Split("abcdefgh", "") {
				text += event(float64(i+2), i, simple("losses/"+name, 1))
			}
			return text
		}},
		{"tensorboard, 2 to an episode", TensorBoard, eventFile, opening(1), 2, func(i int) string { return logged(float64(i+2), i, 1, 1) }},
		{"monitor", Monitor, "monitor.csv", "#{}\nr,l,t\n", 2, func(int) string { return "-123.456789,200,12.345678\r\n" }},
		{"tensorboard, 3 to an episode", TensorBoard, eventFile, opening(1), 3, func(i int) string {
			return logged(float64(i+2), i, 1, 1) + event(float64(i+2), i, simple("losses/a", 1))
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			source := Source{Format: c.format, Dir: write(b, files{c.file: c.start})}
			grow(b, source.Dir+"/"+c.file, scalars/c.each, c.record)
			for b.Loop() {
				if result, err := source.Read(func(string) {}); err != nil || result.Len() != scalars/c.each {
					b.Fatal(err)
				}
				b.StopTimer()
				runtime.GC()
				b.StartTimer()
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapSys)/1e6, "peak-MB")
		})
	}
}
