package byrokit_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/ecs"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/casepath"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/oracle/crosscheck"
	"github.com/byrokit/byrokit/scene"
	"github.com/byrokit/byrokit/spt"
)

// The figures are those that the ByroRedux engine published in 2026, and not measurements of ours. Patches add to
// a game, so a figure is a floor unless something ties it to the edition that it came from.

var archiveGates = []gate{
	{game.Oblivion, "Oblivion - Meshes.bsa", "", archiveHolds(map[string]int{anyEntry: 20_182, ".nif": 8_032})},
	{game.Oblivion, "Oblivion - Textures - Compressed.bsa", "", archiveHolds(map[string]int{anyEntry: 18_040})},
	{game.Oblivion, "Oblivion - Misc.bsa", "", archiveHolds(map[string]int{anyEntry: 115})},
	{game.Fallout3, "Fallout - Meshes.bsa", "", archiveHolds(map[string]int{anyEntry: 14_167, ".nif": 10_989})},
	{game.Fallout3, "Fallout - Textures.bsa", "", archiveHolds(map[string]int{anyEntry: 12_261})},
	{game.FalloutNV, "Fallout - Meshes.bsa", "", archiveHolds(map[string]int{anyEntry: 19_587, ".nif": 14_881})},
	{game.SkyrimSE, "Skyrim - Meshes0.bsa", "", archiveHolds(map[string]int{".nif": meshes0Files})},
	{
		game.SkyrimSE, "Skyrim - Meshes1.bsa", "",
		archiveHolds(map[string]int{".nif": 3_185, ".btr": 9_584, ".bto": 1_078}),
	},
	{game.Fallout4, "Fallout4 - Meshes.ba2", "", ofVersion(8, archiveHolds(map[string]int{anyEntry: 42_426}))},
	{game.Fallout4, "Fallout4 - Interface.ba2", "", ofVersion(8, archiveHolds(map[string]int{anyEntry: 1_101}))},
}

var masterGates = []gate{
	{game.Oblivion, "Oblivion.esm", "", masterHolds(277, 1_167_016)},
	{game.Fallout3, "Fallout3.esm", "", masterHolds(288, 718_951)},
	{game.FalloutNV, "FalloutNV.esm", "", masterHolds(245, 465_016)},
	{game.SkyrimSE, "Skyrim.esm", "", masterHolds(249, 869_687)},
	{game.Fallout4, "Fallout4.esm", "", masterHolds(330, 1_549_276)},
	{game.Fallout76, "SeventySix.esm", "", masterHolds(923, 5_635_950)},
	{game.Starfield, "Starfield.esm", "", masterHolds(1_457, 3_829_246)},
}

// Shivering Isles has the 26 that make up the 159.
var treeGates = []gate{
	{game.Oblivion, "Oblivion - Meshes.bsa", "", treesWalk(113)},
	{game.Oblivion, "DLCShiveringIsles - Meshes.bsa", "", treesWalk(26)},
	{game.Fallout3, "Fallout - Meshes.bsa", "", treesWalk(10)},
	{game.FalloutNV, "Fallout - Meshes.bsa", "", treesWalk(10)},
}

const (
	banneredMare   = "WhiterunBanneredMare"
	mareReferences = 696
	// The engine's 5,183 entities include its collision bodies. Here each reference is one, and so is each node of
	// its model.
	mareEntities = 2 * mareReferences
	meshes0Files = 18_862
	sweetroll    = `meshes\clutter\ingredients\sweetroll01.nif`
)

var cellGates = []gate{
	{game.SkyrimSE, "Skyrim.esm", "SolitudeWinkingSkeever", cellHolds("SolitudeWinkingSkeever", 981)},
	{game.SkyrimSE, "Skyrim.esm", banneredMare, cellHolds(banneredMare, mareReferences)},
	{game.SkyrimSE, "Skyrim.esm", "BleakFallsBarrow01", cellHolds("BleakFallsBarrow01", 2_512)},
	{game.SkyrimSE, "Skyrim.esm", "HelgenKeep01", cellHolds("HelgenKeep01", 2_731)},
	{game.SkyrimSE, "Skyrim.esm", "Ustengrav01", cellHolds("Ustengrav01", 1_042)},
}

var banneredMareGates = []gate{
	{
		game.SkyrimSE, "Skyrim.esm", "NPCs",
		areEquipped("Saadia", "Brenuin", "Mikael", "Sinmir", "AmaundMotierreEnd", "Hulda"),
	},
	{game.SkyrimSE, "Skyrim.esm", "entities", besides("Skyrim - Meshes0.bsa", cellLoads(banneredMare, mareEntities))},
}

var sweetrollGates = []gate{{game.SkyrimSE, "Skyrim - Meshes0.bsa", "", meshExtracts(sweetroll, 10_245, meshes0Files)}}

var baselineGates = []gate{
	{game.Oblivion, "Oblivion - Meshes.bsa", "", matchesBaseline("oblivion.tsv")},
	{game.Fallout3, "Fallout - Meshes.bsa", "", matchesBaseline("fallout_3.tsv")},
	{game.FalloutNV, "Fallout - Meshes.bsa", "", matchesBaseline("fallout_nv.tsv")},
	{game.SkyrimSE, "Skyrim - Meshes0.bsa", "", matchesBaseline("skyrim_se.tsv")},
	{game.Fallout4, "Fallout4 - Meshes.ba2", "", matchesBaseline("fallout_4.tsv")},
	{game.Fallout76, "SeventySix - Meshes.ba2", "", matchesBaseline("fallout_76.tsv")},
	{game.Starfield, "Starfield - Meshes01.ba2", "", matchesBaseline("starfield.tsv")},
}

func liveGates(test gateTest) (gates []gate) {
	for _, g := range game.All() {
		if len(g.DataVariables()) > 0 {
			gates = append(gates, gate{g, g.MainMaster(), "", test})
		}
	}
	return gates
}

// gate is one test of one file of a game's Data folder.
type gate struct {
	game       game.Game
	file, what string
	test       gateTest
}

// gateTest returns nil if the file passes, and a skipped error if it cannot tell.
type gateTest func(ctx context.Context, r retail) error

// retail is a file that a gate tests.
type retail struct {
	game      game.Game
	dir, path string
	getenv    func(string) string
}

// skipped is the reason why a gate does not apply.
type skipped string

func (s skipped) Error() string { return string(s) }

// runGates fails at once if one of the variables that all the gates need is set and leads nowhere.
func runGates(t *testing.T, gates []gate, needed ...string) {
	for _, variable := range needed {
		_, err := folderNamedBy(os.Getenv, variable)
		conclude(t, err)
	}
	for _, g := range gates {
		t.Run(path.Join(g.game.String(), g.file, g.what), func(t *testing.T) {
			conclude(t, g.run(t.Context(), os.Getenv))
		})
	}
}

func conclude(t *testing.T, err error) {
	t.Helper()
	if reason, ok := errors.AsType[skipped](err); ok {
		t.Skip(reason)
	} else if err != nil {
		t.Fatal(err)
	}
}

func (g gate) run(ctx context.Context, getenv func(string) string) error {
	dir, err := folderNamedBy(getenv, g.game.DataVariables()...)
	if err != nil {
		return err
	}
	file, err := present(dir, g.file)
	if err != nil {
		return err
	}
	return g.test(ctx, retail{g.game, dir, file, getenv})
}

// folderNamedBy returns the folder in the first variable that is set. One that leads nowhere is a failure.
func folderNamedBy(getenv func(string) string, variables ...string) (string, error) {
	for _, variable := range variables {
		if dir := getenv(variable); dir != "" {
			if info, err := os.Stat(dir); err != nil || !info.IsDir() {
				return "", fmt.Errorf("%s is %s, which is not a folder", variable, dir)
			}
			return dir, nil
		}
	}
	return "", skipped(strings.Join(variables, " or ") + " is not set")
}

func present(dir, name string) (string, error) {
	file := casepath.Find(filepath.Join(dir, name))
	if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) {
		return "", skipped(fmt.Sprintf("%s has no %s", dir, name))
	}
	return file, nil
}

func besides(name string, test gateTest) gateTest {
	return func(ctx context.Context, r retail) error {
		if _, err := present(r.dir, name); err != nil {
			return err
		}
		return test(ctx, r)
	}
}

func atLeast(what string, got, floor int) error {
	if got < floor {
		return fmt.Errorf("%s: %d, want at least %d", what, got, floor)
	}
	return nil
}

func withArchive(test func(ctx context.Context, r retail, archive *bsa.Archive) error) gateTest {
	return func(ctx context.Context, r retail) error {
		archive, err := bsa.Open(r.path, bsa.Options{})
		if err != nil {
			return err
		}
		defer archive.Close()
		return test(ctx, r, archive)
	}
}

const anyEntry = "all"

func countByExtension(archive *bsa.Archive) map[string]int {
	counts := map[string]int{anyEntry: archive.Len()}
	for entry := range archive.Entries() {
		counts[strings.ToLower(path.Ext(entry.Path()))]++
	}
	return counts
}

func archiveHolds(floors map[string]int) gateTest {
	return withArchive(func(_ context.Context, _ retail, archive *bsa.Archive) (err error) {
		counts := countByExtension(archive)
		for kind, floor := range floors {
			err = errors.Join(err, atLeast(kind+" files", counts[kind], floor))
		}
		return err
	})
}

func ofVersion(version uint32, test gateTest) gateTest {
	return withArchive(func(ctx context.Context, r retail, archive *bsa.Archive) error {
		if got := archive.Header().Version; got != version {
			return skipped(fmt.Sprintf("the figure is from the edition with archives of version %d, and this is "+
				"of version %d", version, got))
		}
		return test(ctx, r)
	})
}

// masterHolds pins the records to a thousandth if the master has the published size, in millions of bytes. Another
// edition must have nine tenths of them.
func masterHolds(megabytes int64, records int) gateTest {
	return func(ctx context.Context, r retail) error {
		plugin, err := esm.Open(r.path)
		if err != nil {
			return err
		}
		defer plugin.Close()
		contents, err := plugin.Verify(ctx, esm.VerifyOptions{})
		switch {
		case err != nil:
			return err
		case plugin.Size()/1e6 != megabytes:
			return atLeast("records", contents.Records, records*9/10)
		case max(contents.Records-records, records-contents.Records) > records/1000:
			return fmt.Errorf("%d records, and the edition of %d MB has %d", contents.Records, megabytes, records)
		}
		return nil
	}
}

// treesWalk wants every tree to parse, 95% to be free of unknown tags, and the engine's walk, as its specification
// describes it, to end at the last byte or on a true tag.
func treesWalk(trees int) gateTest {
	return withArchive(func(_ context.Context, _ retail, archive *bsa.Archive) (failures error) {
		found, clean := 0, 0
		for entry := range archive.Entries() {
			if !strings.EqualFold(path.Ext(entry.Path()), ".spt") {
				continue
			}
			isClean, err := walkTree(entry)
			found++
			if err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s: %w", entry.Path(), err))
			} else if isClean {
				clean++
			}
		}
		if found != trees {
			failures = errors.Join(failures, fmt.Errorf("%d trees, want %d", found, trees))
		}
		return errors.Join(failures, atLeast("trees without an unknown tag", clean, (95*found+99)/100))
	})
}

func walkTree(entry bsa.Entry) (clean bool, err error) {
	data, err := entry.ReadAll(nil)
	if err != nil {
		return false, err
	}
	tree, err := spt.Parse(data)
	if err != nil {
		return false, err
	}
	engine, err := spt.Specified.Parse(data)
	if err != nil {
		return false, err
	}
	stop := engine.Stop
	at, _ := tree.EntryAt(stop.Offset)
	onTag := (at.Offset == stop.Offset || tree.Stop.Offset == stop.Offset) && stop.Word >= 14000 && stop.Word <= 23000
	if stop.Reason != spt.StopEnd && !onTag {
		return false, fmt.Errorf("the engine's walk misses a tag boundary: it %v", stop)
	}
	return tree.Stop.Reason != spt.StopUnknownTag, nil
}

// withMaster loads the master alone, so that mods do not move the figures.
func withMaster(test func(ctx context.Context, install *datadir.Install, order *esm.LoadOrder) error) gateTest {
	return func(ctx context.Context, r retail) error {
		install, err := datadir.Open(datadir.Options{Data: r.dir, Game: r.game, Plugins: []string{r.path}})
		if err != nil {
			return err
		}
		defer install.Close()
		order, err := install.Order(ctx)
		if err != nil {
			return err
		}
		return test(ctx, install, order)
	}
}

func cellHolds(name string, references int) gateTest {
	return withMaster(func(ctx context.Context, _ *datadir.Install, order *esm.LoadOrder) error {
		cell, err := order.Find(ctx, name, "CELL")
		if err != nil {
			return err
		}
		return atLeast("references in "+name, len(order.References(cell.ID)), references)
	})
}

func areEquipped(names ...string) gateTest {
	return withMaster(func(ctx context.Context, _ *datadir.Install, order *esm.LoadOrder) (failures error) {
		for _, name := range names {
			var actor *datadir.Actor
			npc, err := order.Find(ctx, name, "NPC_")
			if err == nil {
				actor, err = datadir.Dress(order, npc.ID, datadir.DressOptions{})
			}
			if err == nil && !slices.ContainsFunc(actor.Items, func(item datadir.Item) bool {
				return item.Worn && len(item.Parts) > 0
			}) {
				err = fmt.Errorf("%s wears nothing that has a mesh", name)
			}
			failures = errors.Join(failures, err)
		}
		return failures
	})
}

func cellLoads(name string, entities int) gateTest {
	return withMaster(func(ctx context.Context, install *datadir.Install, order *esm.LoadOrder) error {
		cell, err := order.Find(ctx, name, "CELL")
		if err != nil {
			return err
		}
		loader := scene.NewLoader(scene.NewWorld(ecs.Options{}), order, install.FS(), scene.LoaderOptions{})
		loaded, err := loader.Load(ctx, cell.ID, scene.LoadOptions{})
		if err != nil {
			return err
		} else if len(loaded.Broken) > 0 {
			return fmt.Errorf("broken: %v", loaded.Broken)
		} else if loaded.MissingModel > loaded.Placed/20 {
			return fmt.Errorf("%d references lack their model: %v", loaded.MissingModel, loaded.MissingModels)
		}
		return atLeast("entities in "+name, loaded.Entities, entities)
	})
}

// meshExtracts pins the size if the archive has as many meshes as in the edition that the size is from.
func meshExtracts(name string, size, meshesOfEdition int) gateTest {
	return withArchive(func(_ context.Context, _ retail, archive *bsa.Archive) error {
		entry, ok := archive.Lookup(name)
		if !ok {
			return fmt.Errorf("the archive has no %s", name)
		}
		data, err := entry.ReadAll(nil)
		if err != nil {
			return err
		} else if len(data) != size && countByExtension(archive)[".nif"] == meshesOfEdition {
			return fmt.Errorf("%s has %d bytes, want %d", name, len(data), size)
		}
		mesh, err := nif.Parse(data)
		if err != nil {
			return err
		} else if slices.ContainsFunc(mesh.Spans, func(span nif.Span) bool { return span.Status != nif.Clean }) {
			return fmt.Errorf("%s does not parse cleanly: %v", name, mesh.Warnings)
		}
		model, err := scene.ModelFromNIF(mesh, scene.ModelOptions{})
		if err == nil && !slices.ContainsFunc(model.Nodes, func(n scene.Node) bool {
			return n.Mesh != nil && n.Material.Textures.BaseColor != ""
		}) {
			err = fmt.Errorf("%s has no textured geometry", name)
		}
		return err
	})
}

const baselineFolder = "crates/nif/tests/data/per_block_baselines"

// matchesBaseline takes the checkout's baseline to be of the edition that is installed beside it.
func matchesBaseline(table string) gateTest {
	return func(ctx context.Context, r retail) error {
		checkout, err := folderNamedBy(r.getenv, "BYROREDUX_REPO")
		if err != nil {
			return err
		} else if _, err := present(checkout, baselineFolder); err != nil {
			return fmt.Errorf("BYROREDUX_REPO is not a checkout of the engine: %s has no %s", checkout, baselineFolder)
		}
		name, err := present(filepath.Join(checkout, baselineFolder), table)
		if err != nil {
			return err
		}
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		baseline, err := crosscheck.ReadBaseline(file)
		if err != nil {
			return err
		}
		return unexplained(crosscheck.CompareBaseline(ctx, r.dir, baseline, crosscheck.Options{}))
	}
}

func agreesWithEngine(ctx context.Context, r retail) error {
	programs, err := folderNamedBy(r.getenv, "BYROREDUX_BIN")
	if err != nil {
		return err
	}
	return agreesWhenAsked(ctx, crosscheck.AskEngine, programs, r.dir, check.Options{Game: r.game})
}

// agreesWithReader also asks about the install's load order, and about the ECS.
func agreesWithReader(ctx context.Context, r retail) error {
	program := r.getenv("BYROREDUX_READER")
	if program == "" {
		return skipped("BYROREDUX_READER is not set")
	}
	install, err := datadir.Open(datadir.Options{Data: r.dir, Game: r.game})
	if err != nil {
		return err
	}
	defer install.Close()
	return agreesWhenAsked(ctx, crosscheck.AskReader, program, r.dir, check.Options{Game: r.game, Install: install})
}

type asker func(context.Context, string, []string, crosscheck.EngineOptions) (*crosscheck.EngineAnswers, error)

func agreesWhenAsked(ctx context.Context, ask asker, program, dir string, opts check.Options) error {
	const sample = 25
	answers, err := ask(ctx, program, []string{dir}, crosscheck.EngineOptions{Options: opts, Sample: sample})
	if err != nil {
		return err
	}
	return unexplained(crosscheck.Files(ctx, []string{dir}, answers.Facts, crosscheck.Options{Options: opts}))
}

func unexplained(result *crosscheck.Comparison, err error) error {
	if err != nil || result.OK() {
		return err
	}
	err = fmt.Errorf("%d files compared, %d differences unexplained, missing %q", result.Files, result.Unexplained,
		result.Missing)
	for _, d := range result.Differences {
		if len(d.Causes) == 0 {
			err = errors.Join(err, fmt.Errorf("%s %s: ours %s, theirs %s", d.File, d.Field, d.Ours, d.Theirs))
		}
	}
	return err
}
