package compare

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/field"
)

// keyedField is a field that is known by its key.
type keyedField struct {
	field.Field
	place string // the key of the innermost container around it that has one
}

// identity is the same for two spellings of a key: the games tell neither paths nor plugins apart by letter case.
func identity(f field.Field) string { return strings.ToLower(f.Key) }

func keyStep(f field.Field) string { return "[" + f.Key + "]" }

// filed yields the keyed fields in containers, however deep they lie.
func filed(containers field.Seq) iter.Seq2[keyedField, error] {
	return func(yield func(keyedField, error) bool) { yieldFiled(containers, "", yield) }
}

func yieldFiled(fields field.Seq, place string, yield func(keyedField, error) bool) bool {
	for f, err := range fields {
		switch {
		case err != nil:
			yield(keyedField{}, err)
			return false
		case f.Is(field.Container):
			if !yieldFiled(f.Children(), cmp.Or(f.Key, place), yield) {
				return false
			}
		case f.Key != "":
			if !yield(keyedField{f, place}, nil) {
				return false
			}
		}
	}
	return true
}

// side is one of the two versions.
type side int

const (
	oldSide side = iota
	newSide
)

// damageError is the error of one side's tree.
type damageError struct {
	error
	side side
}

func (e damageError) Unwrap() error { return e.error }

// damage marks an error as that of the side's tree. It returns nil for nil.
func (s side) damage(err error) error {
	if err == nil {
		return nil
	}
	return damageError{err, s}
}

// waiting holds the fields of one side whose partner has not come yet.
type waiting struct {
	byKey map[string][]arrival
	count int
}

type arrival struct {
	*keyedField
	position int
}

func (w *waiting) add(key string, f keyedField) {
	if w.byKey == nil {
		w.byKey = map[string][]arrival{}
	}
	w.byKey[key] = append(w.byKey[key], arrival{&f, w.count})
	w.count++
}

func (w *waiting) take(key string) (keyedField, bool) {
	queue := w.byKey[key]
	switch len(queue) {
	case 0:
		return keyedField{}, false
	case 1:
		delete(w.byKey, key)
	default:
		w.byKey[key] = queue[1:]
	}
	return *queue[0].keyedField, true
}

// rest returns what is still waiting, in the order of its file.
func (w *waiting) rest() []arrival {
	all := slices.Concat(slices.Collect(maps.Values(w.byKey))...)
	slices.SortFunc(all, func(a, b arrival) int { return a.position - b.position })
	return all
}

// keyed matches two streams of fields by key, whatever their order. It reads them in step and holds only the fields
// whose partner has not come yet, so two versions of a large plugin take memory for what differs and not for the rest.
func (d *differ) keyed(olds, news iter.Seq2[keyedField, error]) error {
	nextOld, stop := iter.Pull2(olds)
	defer stop()
	nextNew, stop := iter.Pull2(news)
	defer stop()
	next := [...]func() (keyedField, error, bool){oldSide: nextOld, newSide: nextNew}
	var waits [2]waiting
	var ended [2]bool
	for turn := oldSide; !ended[oldSide] || !ended[newSide]; {
		f, err, more := next[turn]()
		if err != nil {
			return turn.damage(err)
		}
		other := 1 - turn
		if !more {
			ended[turn], turn = true, other
			continue
		}
		key := identity(f.Field)
		partner, found := waits[other].take(key)
		switch {
		case !found:
			// Only a side that finds no partner passes the turn, so the one that lags catches up.
			waits[turn].add(key, f)
			turn = other
		case turn == oldSide:
			err = d.partners(f, partner)
		default:
			err = d.partners(partner, f)
		}
		if err != nil {
			return err
		}
	}
	return d.unpartnered(waits[oldSide].rest(), waits[newSide].rest())
}

func (d *differ) partners(a, b keyedField) error {
	step := keyStep(b.Field)
	if !strings.EqualFold(a.place, b.place) {
		move := Change{Kind: Moved, Old: cmp.Or(a.place, "the top"), New: cmp.Or(b.place, "the top")}
		move.Note, move.OldField, move.NewField = strings.TrimSpace(b.Name+" "+b.Meaning), a.Field, b.Field
		err := d.below(step, func() error { return d.change(move) })
		if err != nil {
			return err
		}
	}
	same, err := d.shortcut.same(a.Field, b.Field)
	if same || err != nil {
		return err
	}
	return d.item(step, a.Field, b.Field)
}

func (d *differ) unpartnered(olds, news []arrival) error {
	for _, f := range olds {
		err := d.removed(keyStep(f.Field), f.Field)
		if err != nil {
			return err
		}
	}
	for _, f := range news {
		err := d.added(keyStep(f.Field), f.Field)
		if err != nil {
			return err
		}
	}
	return nil
}
