package charts

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/ops/fetch"
)

// SupplyFetched fills chartsDir with what `drydock fetch` would get, or with a stand-in for it.
func (s *Supplier) SupplyFetched(ctx context.Context, p *config.Platform, chartsDir string) error {
	if s.fetched == nil {
		s.fetched = map[string]Supply{}
	}
	for _, source := range fetch.Sources(p, chartsDir) {
		if _, supplied := s.fetched[source.Release]; supplied && fetch.Has(source.Folder) {
			continue
		}
		supply, err := s.fill(ctx, source)
		if err != nil {
			return fmt.Errorf("cannot supply the chart %s: %w", source.Chart, err)
		}
		s.fetched[source.Release] = supply
	}
	return nil
}

func (s *Supplier) fill(ctx context.Context, source fetch.Source) (Supply, error) {
	switch copied := filepath.Join(s.Dir, source.Chart); {
	case s.Dir != "" && fetch.Has(copied):
		return Supply{Rendered: true, Origin: copied}, os.CopyFS(source.Folder, os.DirFS(copied))
	case s.Helm == "":
		return Supply{}, writePlaceholder(source.Folder, release{Chart: source.Chart}, nil)
	}
	if err := source.Fetch(ctx, io.Discard); err != nil {
		return Supply{}, err
	}
	return Supply{Rendered: true, Origin: source.Repository}, s.helm(ctx, "dependency", "update", source.Folder)
}
