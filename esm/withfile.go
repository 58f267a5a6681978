package esm

import "context"

// WithFile returns a new order with the same plugins and options, in which one plugin has other content. It shows
// what a changed copy would do, before that is saved.
func (o *LoadOrder) WithFile(ctx context.Context, plugin *Plugin, file *File) (*LoadOrder, error) {
	sources := make([]Source, len(o.plugins))
	for i, p := range o.plugins {
		sources[i] = Source{Name: p.Name, File: p.File, CodePage: p.chosenPage, Marked: p.markedPage}
		if p == plugin {
			sources[i].File = file
		}
	}
	return NewLoadOrder(ctx, o.game, sources, o.options)
}
