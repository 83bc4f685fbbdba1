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
	var w writer
	w.strip(avx2)
	w.strip(avx512)
	w.packPanel()
	w.transpose()
	w.passDots()
	w.passAdd()
	w.scan()
	w.vectorRoutines()
	w.networkRoutines()
	return map[string]string{"kernels_amd64.s": w.assembly(), "kernels_amd64.go": w.declarations()}
}
