//go:build unix

package cli

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/internal/safefile"
)

// deafCommand makes a temporary folder and starts to write a file. It says so, and then never looks at its context.
func deafCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "deaf", RunE: func(command *cobra.Command, _ []string) error {
		if _, _, err := safefile.TempDir(); err != nil {
			return err
		}
		return safefile.Write(command.Context(), filepath.Join(os.TempDir(), "out"), false, func(*os.File) error {
			fmt.Println("writing")
			time.Sleep(time.Minute)
			panic("the signal did not end the program")
		})
	}}
}

func TestSignalEndsABusyCommandAndLeavesNothing(t *testing.T) {
	const childMark = "BYROKIT_TEST_DEAF"
	if dir := os.Getenv(childMark); dir != "" {
		t.Setenv("TMPDIR", dir)
		os.Exit(runProgram(deafCommand, nil, os.Stdout, os.Stderr))
	}
	for _, sent := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(sent.String(), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			var messages strings.Builder
			child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestSignalEndsABusyCommand")
			child.Env = append(os.Environ(), childMark+"="+dir, "TMPDIR="+t.TempDir()) // The second is for TestMain.
			child.Stderr = &messages
			startDeaf(t, child)
			if busy, _ := os.ReadDir(dir); len(busy) != 2 {
				t.Errorf("before the signal there are %v, want a file and a folder", busy)
			}
			if err := child.Process.Signal(sent); err != nil {
				t.Fatal(err)
			}
			_ = child.Wait() // Its status is checked below.
			if child.ProcessState.ExitCode() != exitInterrupted || messages.String() != "deaf: interrupted\n" {
				t.Errorf("it ended with %v and said %q", child.ProcessState, messages.String())
			}
			if left, _ := os.ReadDir(dir); len(left) > 0 {
				t.Errorf("it left %v", left)
			}
		})
	}
}

// startDeaf starts the child, and waits until it is writing its file.
func startDeaf(t *testing.T, child *exec.Cmd) {
	t.Helper()
	// A child inherits a signal that is ignored, as SIGHUP is under nohup, but not one that is caught.
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, syscall.SIGHUP)
	defer signal.Stop(caught)
	printed, err := child.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(printed).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
}
