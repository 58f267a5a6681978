package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/internal/casepath"
	"github.com/byrokit/byrokit/internal/text"
)

// The exit statuses.
const (
	exitDone        = 0
	exitBadInput    = 1
	exitBadCall     = 2
	exitInterrupted = 130
)

// app is one run of a program.
type app struct {
	name    string
	stdout  *bufio.Writer // results; its error is checked once, at the end
	stderr  io.Writer     // messages
	json    bool          // whether --json was given
	printed bool          // whether the run's JSON object is out
	screen  bool          // whether stdout is a terminal
}

// usageError is a mistake in the call itself.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// usagef returns an error that ends the program with exitBadCall.
func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported ends the program with exitBadInput and no further message.
var errReported = errors.New("failed")

// runProgram runs the command that build returns as a program of its own.
func runProgram(build func(*app) *cobra.Command, args []string, stdout, stderr io.Writer) int {
	limitMemory()
	a := &app{stdout: bufio.NewWriterSize(stdout, 64<<10), stderr: stderr, screen: isTerminal(stdout)}
	root := build(a)
	a.name = root.Name()
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON object")
	root.SetFlagErrorFunc(suggestFlag)
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	root.SetOut(a.stdout)
	root.SetErr(stderr)

	ctx, done := a.watchSignals()
	defer done()

	started := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
		started = err == nil
		return err
	}
	command, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		err = usageError{err}
	}
	if err != nil && ctx.Err() != nil {
		a.notef("interrupted")
		return exitInterrupted
	}
	return a.finish(command, err)
}

// finish reports how the command ended and returns the exit status.
func (a *app) finish(command *cobra.Command, err error) int {
	if err != nil && a.json && !a.printed {
		_ = a.printJSON(map[string]string{"error": err.Error()}) // a failed write shows when flushing
	}
	if flushErr := a.stdout.Flush(); errors.Is(flushErr, syscall.EPIPE) {
		return exitDone
	} else if flushErr != nil {
		err = flushErr
	}
	if err == nil {
		return exitDone
	}
	if !errors.Is(err, errReported) {
		a.notef("%v", err)
	}
	if errors.As(err, new(usageError)) {
		fmt.Fprintf(a.stderr, "Run '%s --help' for usage.\n", command.CommandPath())
		return exitBadCall
	}
	return exitBadInput
}

// notef prints a message on stderr, after the results so far. The whole line is escaped.
func (a *app) notef(format string, args ...any) {
	_ = a.stdout.Flush() // a failed write shows again at the end
	fmt.Fprintf(a.stderr, "%s: %s\n", a.name, text.Escape(fmt.Sprintf(format, args...)))
}

// existing returns the spelling on disk of a path that the user typed, or a usage error if nothing is there.
func existing(path string) (string, error) {
	path = casepath.Find(path)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return path, usagef("%s: no such file or folder", path)
	}
	return path, nil
}

// allExisting is existing for commands that still do the other paths when some are absent.
func allExisting(typed []string) (paths []string, absent error) {
	var missing []string
	for _, path := range typed {
		if found, err := existing(path); err == nil {
			paths = append(paths, found)
		} else {
			missing = append(missing, path)
		}
	}
	if missing != nil {
		absent = usagef("%s: no such file or folder", strings.Join(missing, ", "))
	}
	return paths, absent
}

// readFile opens a file that the user named and hands it to read. Errors name the file.
func readFile[T any](path string, read func(io.Reader) (T, error)) (result T, err error) {
	path, err = existing(path)
	if err != nil {
		return result, err
	}
	opened, err := os.Open(path)
	if err != nil {
		return result, err
	}
	defer opened.Close()
	result, err = read(opened)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return result, err
}

// release is set by the linker in release builds.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "development build"
}
