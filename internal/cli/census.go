package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/oracle/census"
)

type censusFlags struct {
	query   census.Query
	opts    check.Options
	top     int
	install installFlags
}

func censusCommand(a *app) *cobra.Command {
	var flags censusFlags
	command := &cobra.Command{
		Use:   "census SUBJECT [PATH...] [--data FOLDER]",
		Short: "Count the values of a subrecord, a mesh block's field or a tree's tag",
		Long: `Count the values of a subrecord, a mesh block's field or a tree's tag, over files,
folders, archives or an install.

SUBJECT is one of:
  WATR.DNAM, *.EDID                 a subrecord: its lengths, or with --as its values
  WEAP.data.weight, NPC_.field.race a field of a record, as dump names it ("field." before four letters)
  BSLightingShaderProperty.type     a field of a block, as dump names it; a path can follow links
  WATR, BSXFlags, 'bhk*'            records or blocks themselves
  4003, tags                        a tree's tag, or how often each tag occurs

--where and --by take terms:
  of a record   a field, DATA (its length), DATA:u32@4, plugin, record.type, record.flags,
                record.version
  of a block    a field, block.type, block.size, block.status, file.version, file.shapes,
                file.collisions, or a type or field of other blocks, as in BSXFlags.value
  of a tree     4003, 4003:length, tags, file.variant
  of any        file.path, file.archive
and conditions: TERM (not zero or blank), !TERM, or TERM with = != < <= > >= ~ (contains)
or & (shares a bit) and a value. Join alternatives with |.`,
		Example: `  byrokit census STAT.OBND --lengths --by plugin --data testdata/Data
  byrokit census REFR.field.base --where 'placement.position.z>0' testdata/Data
  byrokit census REFR.DATA --as f32@8 testdata/Data/Base.esm
  byrokit census BSLightingShaderProperty.type --where texture_set.textures.1 --by flag_names=glow_map testdata/Data
  byrokit census 4003 testdata/Data`,
		Args: takes(1, -1),
		RunE: func(command *cobra.Command, args []string) error { return a.census(command.Context(), args, &flags) },
	}
	set := command.Flags()
	set.BoolVar(&flags.query.Lengths, "lengths", false,
		"count the lengths of a subrecord (the default) or of a tag's data")
	set.StringVar(&flags.query.As, "as", "",
		"read a subrecord as `TYPE[@OFFSET]`: u8 to u64, i8 to i64, x8 to x64, f32, formid, text, hex")
	set.StringArrayVar(&flags.query.Where, "where", nil, "count only what meets a `CONDITION` (repeatable)")
	set.StringArrayVar(&flags.query.By, "by", nil, "split the counts by a `TERM` or condition (repeatable)")
	set.BoolVar(&flags.query.Winners, "winners", false, "in an install, leave out overridden records and files")
	set.IntVar(&flags.top, "top", 40, "show the `N` most frequent values in the table; 0 shows all")
	jobsFlag(command, &flags.opts.Workers)
	flags.install.add(command)
	return command
}

func (a *app) census(ctx context.Context, args []string, flags *censusFlags) error {
	if flags.top < 0 {
		return usagef("--top takes a number from 0 up")
	} else if len(args) == 1 && !flags.install.chosen() {
		return usagef("name files or folders after the subject, or an install with --data FOLDER, --game GAME " +
			"or --esm FILE")
	}
	flags.query.Subject, flags.install.required = args[0], len(args) == 1
	paths, absent := allExisting(args[1:])
	if absent != nil && len(paths) == 0 {
		return absent
	}
	return cmp.Or(absent, a.withOptionalInstall(&flags.install, paths, &flags.opts, func() error {
		var clearBar func()
		flags.opts.Progress, clearBar = a.progress("counting")
		counts, err := census.Take(ctx, paths, flags.query, flags.opts)
		clearBar()
		if errors.Is(err, census.ErrQuery) {
			return usageError{err}
		} else if err != nil {
			return err
		}
		err = a.print(counts, func() { a.printCensus(counts, flags) })
		for _, skipped := range counts.Skipped {
			a.notef("skipped %s", skipped)
			err = cmp.Or(err, errReported)
		}
		return err
	}))
}

func (a *app) printCensus(counts *census.Census, flags *censusFlags) {
	shown := counts.Values[:min(len(counts.Values), cmp.Or(flags.top, len(counts.Values)))]
	values := newTable(slices.Concat([]string{text.Escape(counts.Measure)}, counts.By,
		[]string{"count", "share", "files", "examples"})...)
	for _, row := range shown {
		cells := []any{cmp.Or(row.Value, `""`)}
		for _, group := range row.By {
			cells = append(cells, cmp.Or(group, `""`))
		}
		share := fmt.Sprintf("%.1f%%", 100*float64(row.Count)/float64(counts.Count))
		values.add(append(cells, row.Count, share, row.Files, strings.Join(row.Examples, ", "))...)
	}
	if len(shown) > 0 {
		a.printTable(values)
		if hidden := len(counts.Values) - len(shown); hidden > 0 {
			a.linef("and %s; --top 0 shows all", text.Count(hidden, "more row"))
		}
		a.linef("")
	}
	units := text.Count(counts.Total, counts.Unit)
	if len(flags.query.Where) > 0 {
		units = fmt.Sprintf("%d matching of %s", counts.Matched, units)
	}
	a.linef("%s: %s in %s, %d without one; %s read, %d skipped",
		counts.Subject, text.Count(counts.Count, "value"), units, counts.Absent, text.Count(counts.Files, "file"),
		counts.SkippedFiles)
	if counts.Unlisted > 0 {
		a.linef("the table is full: %d values are not in it, and its counts are lower bounds", counts.Unlisted)
	}
}
