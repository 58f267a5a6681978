package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
)

type cellFlags struct {
	install installFlags
	world   string
	grid    *esm.Grid
	list    bool
	load    loadFlags
}

func cellCommand(a *app) *cobra.Command {
	var flags cellFlags
	command := &cobra.Command{
		Use:   "cell [ID]",
		Short: "Load, export or draw a cell, or list the cells",
		Long: `Load a cell with its models, lights and terrain, and say what was placed and what
is missing. With -o, write it as glTF (.glb) or draw it (.png). A picture shows
an orange box where a model is missing.

A cell is named by editor ID, runtime ID or a key such as 01605E:Skyrim.esm, or
by --world and --grid. With --list, its references are listed after overrides and
deletions, and no mesh is opened. Without a cell, the cells are listed: all, or
those of --world.`,
		Example: `  byrokit cell DemoHall --data testdata/Data
  byrokit cell DemoHall -o hall.png --data testdata/Data
  byrokit cell --world DemoWorld --grid 0,0 --radius 1 -o hills.glb --data testdata/Data
  byrokit cell DemoHall --list --data testdata/Data
  byrokit cell --list --data testdata/Data`,
		Args: takes(0, 1),
		RunE: func(command *cobra.Command, args []string) error { return a.cell(command.Context(), args, &flags) },
	}
	flags.install.add(command)
	flags.load.add(command)
	command.Flags().BoolVar(&flags.list, "list", false,
		"list the references, with base, model and placement; opens no mesh")
	command.Flags().StringVar(&flags.world, "world", "", "the worldspace's `ID`")
	typedFlag(command, &flags.grid, "grid", "the exterior cell at `X,Y` in --world", parseGrid)
	return command
}

func parseGrid(given string) (*esm.Grid, error) {
	first, second, _ := strings.Cut(strings.Trim(given, " ()"), ",")
	x, errX := strconv.ParseInt(strings.TrimSpace(first), 10, 32)
	y, errY := strconv.ParseInt(strings.TrimSpace(second), 10, 32)
	if errX != nil || errY != nil {
		return nil, errors.New("want two whole numbers, as in 4,-12")
	}
	return &esm.Grid{X: int32(x), Y: int32(y)}, nil
}

// choice returns the one cell that the call names, or nil if it names none.
func (f *cellFlags) choice(args []string) (*datadir.CellChoice, error) {
	switch {
	case len(args) > 0 && (f.world != "" || f.grid != nil):
		return nil, usagef("name the cell either by its ID or by --world and --grid")
	case len(args) > 0:
		return &datadir.CellChoice{ID: args[0]}, nil
	case f.grid != nil && f.world == "":
		return nil, usagef("--grid needs --world")
	case f.grid != nil:
		return &datadir.CellChoice{World: f.world, Grid: *f.grid}, nil
	}
	return nil, nil
}

func (a *app) cell(ctx context.Context, args []string, flags *cellFlags) error {
	choice, err := flags.choice(args)
	if err != nil {
		return err
	}
	if err := flags.load.check(choice != nil && !flags.list); err != nil {
		return err
	}
	return a.withOrder(ctx, &flags.install, func(install *datadir.Install, order *esm.LoadOrder) error {
		if choice == nil {
			return a.listCells(ctx, install, order, flags.world)
		}
		cell, err := datadir.FindCell(ctx, order, *choice)
		if err != nil {
			return err
		}
		if flags.list {
			return a.listCell(ctx, install, order, cell)
		}
		return a.loadCell(ctx, install, order, cell, flags)
	})
}

// cellPlace says where a cell is.
func cellPlace(cell datadir.CellInfo) string {
	switch {
	case cell.World == nil:
		return "interior"
	case cell.Persistent || cell.Grid == nil:
		return cell.World.String() + ", persistent"
	}
	return fmt.Sprintf("%s %d,%d", cell.World, cell.Grid.X, cell.Grid.Y)
}
