package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCommittedAssemblyIsUpToDate(t *testing.T) {
	for name, want := range files() {
		got, err := os.ReadFile(filepath.Join("..", "..", name))
		if err != nil {
			t.Fatal(err)
		}
		if string(got) != want {
			t.Errorf("%s is stale; run go generate ./rl/internal/linalg", name)
		}
	}
}
