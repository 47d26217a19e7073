package tools

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
)

// tool is a program, or a few that come together, at a pinned version.
type tool struct {
	name, version string
	// programs are the only files put on PATH: a conda prefix also holds a
	// python, an openssl and more, which must not shadow the user's.
	programs []string
	// provider is the namespace and type of a Terraform provider, which has no programs.
	provider string
	// onPath says which of the user's own will do. With none, only the pinned version does.
	onPath *versionRule
	// sources are tried in order, and the first that this machine can use is taken.
	sources []source
	// elsewhere says why a platform that no source serves must do without.
	elsewhere string
	// withoutConda is the remedy where the only source is conda-forge, if there is one besides getting conda.
	withoutConda string
}

// source is one way to install a tool.
type source interface {
	// String completes "Installing it from".
	fmt.Stringer
	serves(platform) bool
	// install fills the job's prefix, with the programs in bin.
	install(context.Context, installation) error
}

func (t tool) String() string { return t.name + " " + t.version }

func (t tool) folder() string { return t.name + "-" + t.version }

func (t tool) existsOn(p platform) bool {
	return slices.ContainsFunc(t.sources, func(s source) bool { return s.serves(p) })
}

// containerRemedy is for a rehearsal that this machine cannot hold.
const containerRemedy = "rehearse in Drydock's container image, as docs/install.md describes"

// sourceOn chooses where to get the tool, or says why there is no way.
func (t tool) sourceOn(p platform) (source, error) {
	if !t.existsOn(p) {
		if t.elsewhere == "" {
			return nil, fmt.Errorf("%s has no build for %s; Drydock runs on Linux and macOS, on x86-64 and ARM", t, p)
		}
		return nil, fmt.Errorf("%s cannot be used on %s: %s; %s", t, p, t.elsewhere, containerRemedy)
	}
	_, hasConda := findConda()
	for _, s := range t.sources {
		if _, needsConda := s.(condaForge); s.serves(p) && (hasConda || !needsConda) {
			return s, nil
		}
	}
	problem := fmt.Sprintf("%s comes from conda-forge, and none of micromamba, mamba and conda is on PATH; install one (micromamba is a single file)", t)
	if t.withoutConda != "" {
		problem += ", or " + t.withoutConda
	}
	return nil, errors.New(problem)
}

// providerTool is a provider at one version. conda-forge builds providers only for Linux on x86-64.
func providerTool(address, version string) tool {
	name := path.Base(address)
	return tool{
		name: "provider-" + name, version: version, provider: address,
		sources: []source{
			condaForge{platforms: platforms{linuxAMD64}, packages: []string{"terraform-provider-" + name + "=" + version}, alone: true},
			engineRegistry{everywhere},
		},
	}
}
