package charts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/ops/fetch"
	"github.com/drydock/drydock/internal/synth/app"
)

// memory is what a rehearsal that stays up tells the commands in its shell.
type memory struct {
	Dir, WorkDir string
	// Charts are by release.
	Charts map[string]rememberedChart
}

type rememberedChart struct {
	Source release
	Path   string
}

const memoryFile = "charts.json"

// Remember notes, in the rehearsal's folder, what stands in for each chart.
func (s *Supplier) Remember(rehearsalDir string) (err error) {
	kept := memory{WorkDir: s.WorkDir, Charts: map[string]rememberedChart{}}
	if s.Dir != "" {
		if kept.Dir, err = filepath.Abs(s.Dir); err != nil {
			return err
		}
	}
	for address, supply := range s.supplied {
		kept.Charts[address] = rememberedChart{supply.source, supply.path}
	}
	text, _ := json.Marshal(kept) // text always encodes
	return os.WriteFile(filepath.Join(rehearsalDir, memoryFile), text, 0o600)
}

// SwapAsBefore gives stacks that were synthesized in a rehearsal's shell the charts that the rehearsal has used.
func SwapAsBefore(ctx context.Context, p *config.Platform, stacks []app.Stack, rehearsalDir string) error {
	var kept memory
	text, err := os.ReadFile(filepath.Join(rehearsalDir, memoryFile))
	if err = errors.Join(err, json.Unmarshal(text, &kept)); err != nil {
		return err
	}
	s := &Supplier{Dir: kept.Dir, WorkDir: kept.WorkDir, supplied: map[string]Supply{}}
	for address, chart := range kept.Charts {
		s.supplied[address] = Supply{source: chart.Source, path: chart.Path}
	}
	for _, source := range fetch.Sources(p, app.ChartsDir(p)) {
		if fetch.Has(source.Folder) {
			continue
		}
		if _, err := s.fill(ctx, source); err != nil {
			return err
		}
	}
	for _, stack := range stacks {
		if err := s.Swap(ctx, stack.Dir); err != nil {
			return fmt.Errorf("stack %s: %w", stack.Name, err)
		}
	}
	return nil
}
