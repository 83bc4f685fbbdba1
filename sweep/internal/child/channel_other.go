//go:build !linux

package child

// Only Linux lets a program make its system calls itself, so elsewhere these leave all to their callers.

func readSoon(int, []byte) int    { return 0 }
func writeAtOnce(int, []byte) int { return 0 }
