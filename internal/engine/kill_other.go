//go:build !unix

package engine

import "os/exec"

// killChildrenToo does nothing here: without process groups, a time-out ends the program alone.
func killChildrenToo(*exec.Cmd) {}
