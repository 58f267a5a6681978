package bsa

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/byrokit/byrokit/internal/safefile"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/internal/walk"
)

// LeftOut is a file or a folder that [Writer.AddFS] passed over, because it does not belong in an archive.
type LeftOut struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// AddFS adds every file in fsys that passes the options' Filter. It follows links. The error joins those of all the
// files that are refused, up to twenty.
//
// It leaves out what the games do not look for in an archive: plugins, other archives, DLLs, Mod Organizer's meta.ini,
// an installer's fomod folder, and names that begin with a dot. [PackResult.LeftOut] lists them.
func (w *Writer) AddFS(fsys fs.FS) error { return w.addFS(context.Background(), fsys) }

func (w *Writer) addFS(ctx context.Context, fsys fs.FS) error {
	g := gatherer{Writer: w, ctx: ctx, fsys: fsys}
	g.addFolder(".")
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return errors.Join(g.errs...)
}

// gatherer adds the files of one file system to a writer.
type gatherer struct {
	*Writer
	ctx     context.Context
	fsys    fs.FS
	visited int
	errs    []error
}

func (g *gatherer) stopped() bool { return g.ctx.Err() != nil || len(g.errs) >= maxRefusals }

// addFolder adds all below a folder. The walk enters no folder twice, but an archive needs the files under each of
// their names, so a folder that is reached again gets a walk of its own.
func (g *gatherer) addFolder(root string) {
	skip := func(name string) bool { return g.skip(path.Join(root, name)) }
	for entry := range walk.Files(subFolder{g.fsys, root}, skip) {
		if g.stopped() {
			return
		}
		entry.Name = path.Join(root, entry.Name)
		if err := g.add(entry); err != nil {
			g.errs = append(g.errs, err)
		}
	}
}

// subFolder is like the result of [fs.Sub], but lets through the names that are not UTF-8, so that they are reported.
type subFolder struct {
	fsys fs.FS
	root string
}

func (s subFolder) Open(name string) (fs.File, error) { return s.fsys.Open(path.Join(s.root, name)) }

func (s subFolder) Stat(name string) (fs.FileInfo, error) {
	return fs.Stat(s.fsys, path.Join(s.root, name))
}

// skip reports whether a file or a folder is passed over by its name alone.
func (g *gatherer) skip(name string) bool {
	g.visited++
	if g.visited == maxVisited {
		g.errs = append(g.errs, fmt.Errorf("%q: %w: over %d files and folders", name, ErrTooLarge, maxVisited))
	}
	base := text.Fold(path.Base(name))
	switch {
	case g.stopped() || g.visited >= maxVisited || g.opts.Filter.excludes(name) || safefile.IsTemporary(base):
	case strings.HasPrefix(base, "."):
		g.leaveOut(name, "a name that begins with a dot belongs to a tool")
	case base == "fomod":
		g.leaveOut(name, "it belongs to the mod's installer")
	default:
		return false
	}
	return true
}

func (g *gatherer) leaveOut(name, reason string) {
	if g.opts.Filter.Match(name) {
		g.leftOut = append(g.leftOut, LeftOut{name, reason})
	}
}

// misplaced returns why a file does not belong in an archive, or nothing. A folder may well be named after a plugin.
func misplaced(name string) string {
	base := text.Fold(path.Base(name))
	switch path.Ext(base) {
	case ".esm", ".esp", ".esl":
		return "the game loads a plugin only as a loose file"
	case ".bsa", ".ba2":
		return "the game does not open an archive inside another"
	case ".dll":
		return "a DLL loads only as a loose file"
	}
	if base == "meta.ini" {
		return "it belongs to Mod Organizer"
	}
	return ""
}

func (g *gatherer) add(entry walk.Entry) error {
	name, info := entry.Name, entry.Info
	switch {
	case errors.Is(entry.Err, walk.ErrEntered):
		return g.addAgain(name, info)
	case (info == nil || !info.IsDir()) && name != "." && !g.opts.Filter.Match(name), os.SameFile(info, g.output):
		return nil
	case errors.Is(entry.Err, fs.ErrNotExist) && name != ".":
		return fmt.Errorf("%q: the link leads nowhere: %w", name, fs.ErrNotExist)
	case entry.Err != nil:
		return entry.Err
	case misplaced(name) != "":
		g.leaveOut(name, misplaced(name))
		return nil
	case !fs.ValidPath(name):
		return fmt.Errorf("%q: the name is not valid UTF-8", name)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%q: %w", name, errNotRegular)
	}
	fsys := g.fsys
	return g.Add(name, info.Size(), func() (io.ReadCloser, error) { return fsys.Open(name) })
}

// addAgain adds a folder under a second name, unless that would never end.
func (g *gatherer) addAgain(name string, info fs.FileInfo) error {
	for above := name; above != "."; {
		above = path.Dir(above)
		if ancestor, err := fs.Stat(g.fsys, above); err == nil && os.SameFile(ancestor, info) {
			return fmt.Errorf("%q: the link leads to a folder that contains it", name)
		}
	}
	g.addFolder(name)
	return nil
}
