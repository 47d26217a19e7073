package charts

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/ops/fetch"
)

// SupplyFetched fills chartsDir with what `drydock fetch` would get, or with a stand-in for it.
func (s *Supplier) SupplyFetched(ctx context.Context, p *config.Platform, chartsDir string) error {
	folder := fetch.Folder(p, chartsDir)
	if folder == "" || s.fetched != nil && fetch.Has(folder) {
		return nil
	}
	var err error
	switch copied := filepath.Join(s.Dir, hyperpod.ChartName); {
	case s.Dir != "" && fetch.Has(copied):
		s.fetched, err = &Supply{Rendered: true, Origin: copied}, os.CopyFS(folder, os.DirFS(copied))
	case s.Helm != "":
		s.fetched = &Supply{Rendered: true, Origin: p.HyperPod.Chart.WithDefaults().Repository}
		if err = fetch.Charts(ctx, p, chartsDir, io.Discard); err == nil {
			err = s.helm(ctx, "dependency", "update", folder)
		}
	default:
		s.fetched, err = &Supply{}, writePlaceholder(folder, release{Chart: hyperpod.ChartName, Version: ""}, nil)
	}
	if err != nil {
		return fmt.Errorf("cannot supply HyperPod's chart: %w", err)
	}
	return nil
}
