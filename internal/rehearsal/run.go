package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/drydock/drydock/internal/emulator/simulator"
	"github.com/drydock/drydock/internal/emulator/stage"
	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/rehearsal/charts"
)

// run is what every rehearsal has, whoever wrote the code: a folder, the services and a report.
type run struct {
	Options
	Stage *stage.Stage

	dir    string
	charts *charts.Supplier
	// stalls lists what cannot go on in the clusters.
	stalls    func(context.Context) ([]simulator.Stall, error)
	stopNomad func()
	// standIns describes what was made in place of things that the code takes as given.
	standIns []string
	// given holds the ids of those, by what they stand in for.
	given  map[string]string
	record Report
	// steps counts the commands run, to number their logs.
	steps atomic.Int32
	// printing lets one step at a time write to Out and to the record.
	printing sync.Mutex
}

// open makes the folder.
func (r *run) open(options Options) error {
	dir, err := os.MkdirTemp("", "drydock-")
	if err != nil {
		return fmt.Errorf("cannot make a folder for the rehearsal: %w; set TMPDIR to one you can write to", err)
	}
	if r.dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if r.Options, r.given = options, map[string]string{}; r.Out == nil {
		r.Out = io.Discard
	}
	r.record = Report{Steps: []Step{}, Unjudged: []unjudged.Entry{}}
	r.charts = &charts.Supplier{Dir: r.ChartsDir, WorkDir: filepath.Join(r.dir, "charts"), FromModules: true}
	if r.FetchCharts {
		r.charts.Helm = r.Tools.Path("helm")
	}
	return nil
}

// Close stops the services and removes the folder.
func (r *run) Close() error {
	r.stop()
	return os.RemoveAll(r.dir)
}

// finish ends the rehearsal. One that has passed and is kept lasts until ctx ends, or live does for a service that has died.
func (r *run) finish(ctx, live context.Context, err error) error {
	if err == nil && r.Keep {
		if <-live.Done(); ctx.Err() == nil {
			err = context.Cause(live)
		}
	}
	return r.end(ctx, err)
}

// end closes the rehearsal, but keeps the folder of one that failed by itself.
func (r *run) end(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return errors.Join(err, r.Close())
	}
	r.stop()
	return fmt.Errorf("%w\nThe rehearsal failed. Its logs are in %s", err, filepath.Join(r.dir, "logs"))
}

func (r *run) stop() {
	if r.stopNomad != nil {
		r.stopNomad()
	}
	if r.Stage != nil {
		r.Stage.Close()
	}
}
