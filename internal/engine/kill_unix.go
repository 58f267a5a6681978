//go:build unix

package engine

import (
	"os/exec"
	"syscall"
)

// killChildrenToo makes a time-out end whatever the program started, as when it is a wrapper script.
func killChildrenToo(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
