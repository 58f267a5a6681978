//go:build unix

package datadir

import "syscall"

// allowedOpenFiles returns how many files the system lets the program have open.
func allowedOpenFiles() int {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return 0
	}
	return int(min(limit.Cur, 1<<20))
}
