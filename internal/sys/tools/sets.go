package tools

import (
	"fmt"
	"strings"
)

// Set names a group of tools that are installed together, in a folder of that name.
type Set string

// The sets are apart so that a deploy does not wait for the emulators or the linters.
const (
	Deploy   Set = "deploy"
	Rehearse Set = "rehearse"
	Nomad    Set = "nomad"
	Traefik  Set = "traefik"
	Lint     Set = "lint"
	// Scan and Compat serve only Drydock's own tests.
	Scan   Set = "scan"
	Compat Set = "compat"
)

// Sets lists every set.
func Sets() []Set { return []Set{Deploy, Rehearse, Nomad, Traefik, Lint, Scan, Compat} }

// ParseSets reads the names of sets.
func ParseSets(names []string) ([]Set, error) {
	sets := make([]Set, len(names))
	for i, name := range names {
		sets[i] = Set(name)
		if _, known := recipes[sets[i]]; !known {
			return nil, fmt.Errorf("there is no tool set %q; choose from %v", name, Sets())
		}
	}
	return sets, nil
}

// KubernetesVersion is that of a rehearsal's control planes.
const KubernetesVersion = "1.34.3"

// recipe says what a set holds.
type recipe struct {
	conda []string
	npm   []string
	// programs are the only ones put on PATH: a conda prefix also holds a
	// python, an openssl and more, which must not shadow the user's.
	programs []string
	// pythonMains go on PATH too. Each maps a program whose packaged launcher is broken to the module that has its main.
	pythonMains map[string]string
	// mirror is set where the packages include Terraform providers.
	mirror bool
	// alone leaves out what the packages depend on, which for a provider is one more Terraform.
	alone bool
}

var recipes = map[Set]recipe{
	Deploy: {
		conda: []string{
			"nodejs=22", // cdktf-cli's pty has no build for 24
			"terraform=1.15.5",
			"opentofu=1.11.5",
			"terraform-provider-aws=6.46.0",
			"terraform-provider-kubernetes=3.1.0",
			"terraform-provider-helm=3.1.2",
			"terraform-provider-local=2.9.0",
			"awscli=2.36",
		},
		npm: []string{"cdktf-cli@0.21.0"},
		programs: []string{
			"bin/node", "bin/npm", "bin/npx", "bin/terraform", "bin/tofu", "bin/aws",
			"npm/node_modules/.bin/cdktf",
		},
		mirror: true,
	},
	Rehearse: {
		conda: []string{
			"moto=5.1.22",
			"kubernetes-server=" + KubernetesVersion,
			"kubernetes-client=" + KubernetesVersion,
			"etcd=3.4.16",
			"kubernetes-helm=4.2.0",
		},
		programs: []string{
			"bin/moto_server", "bin/etcd", "bin/kube-apiserver", "bin/kube-scheduler",
			"bin/kube-controller-manager", "bin/kubectl", "bin/helm",
		},
	},
	Nomad: {
		conda:    []string{"nomad=1.11.3", "jq=1.8.2"},
		programs: []string{"bin/nomad", "bin/jq"},
	},
	Traefik: {conda: []string{"traefik=3.7.1"}, programs: []string{"bin/traefik"}},
	Lint: {
		conda:       []string{"golangci-lint=2.12.2", "shellcheck=0.11.0", "actionlint=1.7.12", "cfn-lint=1.47.1", "python=3.12", "jq=1.8.2"},
		programs:    []string{"bin/actionlint", "bin/golangci-lint", "bin/shellcheck", "bin/jq"},
		pythonMains: map[string]string{"cfn-lint": "cfnlint.runner"},
	},
	Scan: {
		conda:    []string{"trivy=0.70.0", "checkov=3.2.489"},
		programs: []string{"bin/trivy", "bin/checkov"},
	},
	// The providers of the archived prebuilt bindings, and the maintained fork of the CLI.
	Compat: {
		conda: []string{
			"nodejs=22",
			"terraform-provider-aws=6.25.0",
			"terraform-provider-kubernetes=2.38.0",
			"terraform-provider-helm=3.1.1",
			"terraform-provider-local=2.9.0",
		},
		npm:      []string{"cdktn-cli@0.24.0"},
		programs: []string{"npm/node_modules/.bin/cdktn"},
		mirror:   true,
	},
}

// stamp describes a finished install. It names the prefix because conda
// writes that path into scripts, so a folder that has moved is stale.
func (r recipe) stamp(prefix string) string {
	return fmt.Sprintf("prefix %s\nconda %s\nnpm %s\nprograms %s\n", prefix,
		strings.Join(r.conda, " "), strings.Join(r.npm, " "), strings.Join(r.programs, " "))
}
