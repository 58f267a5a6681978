package safefile

import (
	"os"
	"sync"
)

// unfinished knows how to remove every temporary file and folder that exists now.
var unfinished struct {
	// creating is held for reading while one is made and listed, so that Abandon cannot come between the two steps.
	creating sync.RWMutex
	removers sync.Map // its keys are of type *func()
}

// track calls create, and keeps remove for [Abandon] until the caller calls forget.
func track(create func() error, remove func()) (forget func(), err error) {
	unfinished.creating.RLock()
	defer unfinished.creating.RUnlock()
	if err := create(); err != nil {
		return nil, err
	}
	unfinished.removers.Store(&remove, nil)
	return func() { unfinished.removers.Delete(&remove) }, nil
}

// TempDir makes a folder for scratch files. The caller removes it, with all that it holds, by calling remove.
func TempDir() (dir string, remove func(), err error) {
	removeAll := func() { _ = os.RemoveAll(dir) } // What stays behind is in the system's temporary folder.
	forget, err := track(func() (err error) {
		dir, err = os.MkdirTemp("", "byrokit-")
		return err
	}, removeAll)
	if err != nil {
		return "", nil, err
	}
	return dir, func() {
		removeAll()
		forget()
	}, nil
}

// Abandon removes every temporary file and folder, and then calls exit. No new one can be made until exit returns.
// It is for a program that must end while its work still runs.
func Abandon(exit func()) {
	unfinished.creating.Lock()
	defer unfinished.creating.Unlock()
	for remove := range unfinished.removers.Range {
		(*remove.(*func()))()
	}
	exit()
}
