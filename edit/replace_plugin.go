package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/document"
	"github.com/byrokit/byrokit/field"
)

// unrootedPaths names the fields of records that hold a path which does not begin at a top folder, or which the game
// no longer opens. Oblivion's icons lie below a folder of menus, say, and a creature's parts beside its skeleton.
// The tree marks no asset there, since the field alone does not lead to a file.
var unrootedPaths = []string{
	"animation_file", "animation_folders", "animations", "body_models", "color_mapping", "death_pose",
	"face_texture_folder", "female_icon", "graph", "icon", "leaf_texture", "map_image", "old_noise_textures",
	"old_path", "program", "ragdoll_template", "region_editor_image", "responses", "rig", "ring_material", "small_icon",
	"special_animations", "texture", "wrinkle_map",
}

func unrootedKind(path field.Path, f field.Field) field.Asset {
	for _, step := range slices.Backward(path) {
		if step == "value" || strings.HasPrefix(step, "[") {
			continue
		}
		if f.Type == field.Text && slices.Contains(unrootedPaths, step) {
			return field.File
		}
		break
	}
	return ""
}

func rewritePlugin(data []byte, options esm.DecodeOptions, rule pathRule) (*rewrite, error) {
	plugin, err := parsePlugin(data, options)
	if err != nil {
		return nil, err
	}
	e := &pathEditor{rule: rule, page: plugin.Decoder().Context().NamePage, kindOf: unrootedKind}
	result := &rewrite{}
	for record := range plugin.Records() {
		s, err := e.rewriteRecord(record)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", recordOf(record), err)
		}
		result.changes = append(result.changes, s.changes...)
		for _, name := range s.mentions {
			result.warnings = append(result.warnings, diag.Warnf(WarnPathInText, diag.NoOffset,
				"%s: %s: %s is no path and stays as it is, but seems to mention one that changes",
				plugin.Name(), recordOf(record), name))
		}
	}
	if len(result.changes) == 0 {
		return result, nil
	}
	result.data, err = plugin.encode()
	result.warnings, result.verify = append(result.warnings, plugin.warnings...), plugin.verify
	return result, err
}

func (e *pathEditor) rewriteRecord(record *document.Record) (*survey, error) {
	data, err := record.Data()
	if err != nil || !e.rule.mayMatch(data, e.page) {
		return &survey{}, err
	}
	decoded, err := record.Decode()
	if err != nil {
		return nil, err
	}
	s, err := e.survey(decoded.Fields(0))
	if err != nil || len(s.changes) == 0 {
		return s, err
	}
	named, texts := recordOf(record), map[int]string{}
	for i, leaf := range s.leaves {
		s.changes[i].Record, texts[int(leaf.Offset)] = &named, s.changes[i].New
	}
	data, err = decoded.WithTexts(texts)
	if err == nil {
		err = record.SetData(data)
	}
	if err == nil {
		decoded, err = record.Decode()
	}
	if err != nil {
		return nil, err
	}
	return s, s.confirm(decoded.Fields(0))
}
