//go:build !unix

package datadir

// allowedOpenFiles returns how many files the system lets the program have open. Windows has no limit that matters.
func allowedOpenFiles() int { return 1 << 20 }
