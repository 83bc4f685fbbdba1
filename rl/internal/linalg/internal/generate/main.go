// Generate writes package linalg's assembly and its Go declarations into the
// current folder. Run it with "go generate ./rl/internal/linalg".
package main

import (
	"log"
	"os"
)

func main() {
	for name, text := range files() {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func files() map[string]string {
	w := writer{set: avx2}
	w.masks()
	w.strip()
	w.packPanel()
	w.transpose()
	w.passDots()
	w.scan()
	w.vectorRoutines()
	w.tanh()
	w.adam()
	w.fixedRoutines()
	w.elementwiseRoutines()

	arm := neonWriter{writer{set: neon}}
	arm.strip()
	arm.transpose()
	arm.scan()
	arm.vectorRoutines()
	arm.tanh()
	arm.adam()
	arm.fixedRoutines()
	arm.elementwiseRoutines()
	return map[string]string{
		"kernels_amd64.s": w.assembly(), "kernels_amd64.go": w.declarations(),
		"kernels_arm64.s": arm.assembly(), "kernels_arm64.go": arm.declarations(),
	}
}
