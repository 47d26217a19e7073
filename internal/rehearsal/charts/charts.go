// Package charts gives a rehearsal's Helm releases charts from the local disk,
// so that the Helm provider never calls a repository.
package charts

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/drydock/drydock/internal/emulator/customkinds"
	"github.com/drydock/drydock/internal/sys/process"
)

// Supplier finds a stand-in for each chart that is in a repository.
type Supplier struct {
	// Dir, if set, is searched for <chart> and <chart>-<version>.tgz.
	Dir string
	// Helm, if set, is the program with which to pull the charts that Dir lacks.
	Helm string
	// WorkDir gets pulled charts and placeholders.
	WorkDir string
	// FromModules has Karpenter's charts taken from its Go module, if the go command can get that.
	FromModules bool

	mu       sync.Mutex
	supplied map[string]Supply // by release
	// expected holds the custom kinds that the code uses, and ownGroups the groups that it defines.
	expected  []customkinds.Kind
	ownGroups []string
	// failure is the first of a Repository, of which Helm would pass on only the status.
	failure error
	// fetched holds, by release, what stands for the charts that `drydock fetch` gets.
	fetched map[string]Supply
}

// Supply says what a release was installed from.
type Supply struct {
	Release string
	// Rendered is false for a placeholder.
	Rendered bool
	// Origin describes where a rendered chart came from.
	Origin string

	path   string
	source release
}

// Supplies lists the releases seen so far.
func (s *Supplier) Supplies() []Supply {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.supplied), func(a, b Supply) int { return cmp.Compare(a.Release, b.Release) })
}

// Failure says why a Repository could not supply a chart, if it could not.
func (s *Supplier) Failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failure
}

func (s *Supplier) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failure = cmp.Or(s.failure, err)
}

// release is the part of a helm_release that says where its chart is.
type release struct{ Name, Chart, Repository, Version string }

func (r release) local() bool {
	return r.Repository == "" && !strings.HasPrefix(r.Chart, "oci://")
}

func (s *Supplier) supply(ctx context.Context, address string, r release) (Supply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ownDir := filepath.Join(s.WorkDir, address)
	if known, found := s.supplied[address]; found && known.source == r {
		return known, nil
	} else if found {
		ownDir += ".changed"
	}
	supply, err := s.find(ctx, ownDir, r)
	if err != nil {
		return supply, err
	}
	if s.supplied == nil {
		s.supplied = map[string]Supply{}
	}
	supply.Release, supply.source = r.Name, r
	s.supplied[address] = supply
	return supply, nil
}

func (s *Supplier) find(ctx context.Context, ownDir string, r release) (Supply, error) {
	if supply, isFetched := s.fetched[r.Name]; isFetched {
		return supply, nil
	}
	if r.local() {
		return Supply{Rendered: true, Origin: "its local chart"}, nil
	}
	name := path.Base(r.Chart)
	for _, file := range []string{name + "-" + r.Version + ".tgz", name} {
		found, err := filepath.Abs(filepath.Join(s.Dir, file))
		if _, statErr := os.Stat(found); s.Dir != "" && err == nil && statErr == nil {
			return Supply{Rendered: true, Origin: filepath.Join(s.Dir, file), path: found}, nil
		}
	}
	if err := os.MkdirAll(ownDir, 0o755); err != nil {
		return Supply{}, err
	}
	if s.Helm != "" {
		return s.pull(ctx, ownDir, r)
	}
	if module, found := s.karpenterModule(ctx, r); found {
		return module.supply(ownDir, r)
	}
	return Supply{path: ownDir}, writePlaceholder(ownDir, r, s.guessedKinds())
}

func (s *Supplier) pull(ctx context.Context, ownDir string, r release) (Supply, error) {
	args := []string{"pull", "--version", r.Version, "--destination", ownDir, "--untar"}
	switch {
	case strings.HasPrefix(r.Repository, "oci://"):
		args = append(args, strings.TrimSuffix(r.Repository, "/")+"/"+r.Chart)
	case r.Repository != "":
		args = append(args, "--repo", r.Repository, r.Chart)
	default:
		args = append(args, r.Chart)
	}
	if err := s.helm(ctx, args...); err != nil {
		return Supply{}, fmt.Errorf("cannot pull the chart of release %s: %w\nCheck its address and version, or leave out --fetch-charts", r.Name, err)
	}
	return Supply{Rendered: true, Origin: cmp.Or(r.Repository, r.Chart), path: filepath.Join(ownDir, path.Base(r.Chart))}, nil
}

// helm runs in the user's own environment, which has their proxy and their registry logins.
func (s *Supplier) helm(ctx context.Context, args ...string) error {
	var output strings.Builder
	cmd := exec.Command(s.Helm, args...)
	cmd.Env = append(os.Environ(), "HELM_CACHE_HOME="+filepath.Join(s.WorkDir, ".cache"))
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := process.Run(ctx, cmd); err != nil {
		return fmt.Errorf("%s (%w)", strings.TrimSpace(output.String()), err)
	}
	return nil
}
