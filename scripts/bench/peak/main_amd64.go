// Peak prints the most float64 GFLOP/s that one core can do, with AVX2 or
// AVX-512. float32 does twice as many.
package main

import (
	"fmt"
	"log"
	"time"

	"golang.org/x/sys/cpu"
)

// Each round is 12 independent fused multiply-adds on registers.
func rounds256(n int)
func rounds512(n int)

func main() {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		log.Fatal("this processor lacks AVX2 with FMA")
	}
	peak := fastest(rounds256, 4)
	if cpu.X86.HasAVX512F {
		peak = max(peak, fastest(rounds512, 8))
	}
	fmt.Println(peak)
}

// fastest takes the best of many short trials, so that other work does not count.
func fastest(rounds func(int), lanes int) (gflops float64) {
	const trials, n = 1000, 100_000
	for range trials {
		began := time.Now()
		rounds(n)
		gflops = max(gflops, float64(n*12*2*lanes)/float64(time.Since(began).Nanoseconds()))
	}
	return gflops
}
