package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hashicorp/go-version"
	"mvdan.cc/sh/v3/syntax"
)

// Need is a provider that someone's code requires.
type Need struct {
	// Source is namespace/type in a public registry.
	Source string
	// Constraints are those of all the code's modules, joined by commas.
	Constraints string
	// Locked is the version in the code's lock file, if any.
	Locked string
}

// Origin says where a provider was found.
type Origin string

// The origins, in the order in which they are tried.
const (
	Own        Origin = "the folder's own .terraform"
	Pinned     Origin = "Drydock's pinned build"
	Downloaded Origin = "downloaded by the engine"
	// StandIn is a pinned build that the code's constraints do not allow.
	StandIn Origin = "a stand-in"
)

// Supply is the provider that meets a need.
type Supply struct {
	Need
	Origin          Origin
	Version, Binary string
	// claimed is the version that the engine is told, which for a stand-in is not its own.
	claimed string
}

func (s Supply) String() string {
	if s.Origin == StandIn {
		return fmt.Sprintf("%s %s, by %s %s", s.Source, cmp.Or(s.Constraints, s.claimed), cmp.Or(forks[s.Source], s.Source), s.Version)
	}
	return fmt.Sprintf("%s %s (%s)", s.Source, s.Version, s.Origin)
}

// ProviderSearch says where to look beside the pinned builds.
type ProviderSearch struct {
	// CodeDir is the user's root module, whose .terraform is only read.
	CodeDir string
	// Engine is the program that downloads.
	Engine string
	// WorkDir gets a mirror of all that was found.
	WorkDir string
}

// Providers finds a provider for each need. It returns them, and the value of TF_CLI_CONFIG_FILE with which the engines install just those.
func (t *Toolbox) Providers(ctx context.Context, needs []Need, search ProviderSearch) (supplies []Supply, cliConfig string, err error) {
	mirror := filepath.Join(search.WorkDir, "mirror")
	if err := os.MkdirAll(mirror, 0o700); err != nil {
		return nil, "", err
	}
	for _, need := range needs {
		supply, err := t.find(ctx, need, search)
		if err != nil {
			return nil, "", err
		}
		if err := supply.addTo(mirror, t.platform); err != nil {
			return nil, "", err
		}
		supplies = append(supplies, supply)
	}
	cliConfig = filepath.Join(search.WorkDir, "mirror.tfrc")
	return supplies, cliConfig, os.WriteFile(cliConfig, onlySources(mirror), 0o644)
}

func (t *Toolbox) find(ctx context.Context, need Need, search ProviderSearch) (Supply, error) {
	allowed, err := version.NewConstraint(cmp.Or(need.Constraints, ">= 0"))
	if err != nil {
		return Supply{}, fmt.Errorf("provider %s: %q is not a version constraint; write one like \">= 1.2, < 2.0\"", need.Source, need.Constraints)
	}
	own := t.binariesIn(filepath.Join(search.CodeDir, ".terraform", "providers"), need.Source)
	if chosen := choose(slices.Collect(maps.Keys(own)), allowed, need.Locked); chosen != "" {
		return Supply{need, Own, chosen, own[chosen], chosen}, nil
	}
	if chosen := choose(builds[need.Source], allowed, need.Locked); chosen != "" {
		binary, err := t.build(ctx, providerTool(need.Source, chosen))
		return Supply{need, Pinned, chosen, binary, chosen}, err
	}
	supply, downloadErr := t.download(ctx, need, allowed, search)
	if downloadErr == nil || ctx.Err() != nil {
		return supply, downloadErr
	}
	source, claimed := cmp.Or(forks[need.Source], need.Source), choose(versionsNear(need), allowed, need.Locked)
	if len(builds[source]) == 0 || claimed == "" {
		return Supply{}, downloadErr
	}
	chosen := choose(builds[source], nil, claimed)
	binary, err := t.build(ctx, providerTool(source, chosen))
	return Supply{need, StandIn, chosen, binary, claimed}, err
}

// choose returns the wanted version if it is allowed, or else the newest allowed of the nearest major version; or "".
func choose(candidates []string, allowed version.Constraints, wanted string) string {
	var fitting version.Collection
	for _, candidate := range candidates {
		if parsed, err := version.NewVersion(candidate); err == nil && allowed.Check(parsed) {
			fitting = append(fitting, parsed)
		}
	}
	if len(fitting) == 0 {
		return ""
	}
	target, err := version.NewVersion(wanted)
	distance := func(v *version.Version) int {
		if err != nil || v.Equal(target) { // with nothing wanted, all are as near
			return 0
		}
		apart := v.Segments()[0] - target.Segments()[0]
		return 1 + max(apart, -apart)
	}
	return slices.MaxFunc(fitting, func(a, b *version.Version) int { return cmp.Or(distance(b)-distance(a), a.Compare(b)) }).String()
}

var versionNumber = regexp.MustCompile(`\d+(\.\d+){0,2}`)

// versionsNear lists versions at and beside the bounds of a need, of which one is allowed if any is.
func versionsNear(need Need) []string {
	near := []string{need.Locked}
	for _, bound := range versionNumber.FindAllString(cmp.Or(need.Constraints, "1"), -1) {
		parsed, err := version.NewVersion(bound)
		if err != nil {
			continue
		}
		at := parsed.Segments()
		near = append(near, bound, fmt.Sprintf("%d.%d.%d", at[0], at[1], at[2]+1), fmt.Sprintf("%d.0.0", at[0]-1))
	}
	return near
}

// addTo puts a script that starts the provider into a mirror. The engine hashes what it installs at each command, which for the binary takes seconds.
func (s Supply) addTo(mirror string, p platform) error {
	binary, err := filepath.Abs(s.Binary)
	if err != nil {
		return err
	}
	word, err := syntax.Quote(binary, syntax.LangPOSIX)
	if err != nil {
		return fmt.Errorf("cannot write %q into a script: %w", binary, err)
	}
	for _, registry := range []string{terraformRegistry, openTofuRegistry} {
		dir := filepath.Join(mirror, registry, s.Source, s.claimed, p.String())
		script := filepath.Join(dir, "terraform-provider-"+path.Base(s.Source)+"_v"+s.claimed)
		if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(script, []byte("#!/bin/sh\nexec "+word+" \"$@\"\n"), 0o700)); err != nil {
			return err
		}
	}
	return nil
}
