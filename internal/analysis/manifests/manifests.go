// Package manifests is what preflight asks of a chart that is on disk. Rendering needs Helm and Kubernetes' types,
// which the cdktf app must not link, so a program that wants it imports package helmrender.
package manifests

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/Masterminds/semver/v3"
	"go.yaml.in/yaml/v3"

	"github.com/drydock/drydock/fault"
)

// Release is a chart as it is to be installed.
type Release struct {
	// Chart is the path of its folder or archive.
	Chart           string
	Name, Namespace string
	// Values are plain documents, of which a later one wins.
	Values []map[string]any
	// Guessed says that some values are stand-ins for what only an apply knows.
	Guessed bool
	// Minor is the cluster's Kubernetes minor version.
	Minor int
	// Labels holds those of the cluster's namespaces, by name.
	Labels map[string]map[string]string
}

// Rendered is what a release holds.
type Rendered struct {
	// Templates, APIs and PodSecurity hold the faults of each kind.
	Templates, APIs, PodSecurity fault.List
	// Defines lists the API groups of its custom resource definitions.
	Defines []string
	// Custom maps the API groups of its custom resources to one kind of each.
	Custom map[string]string
	// Pods are those of its workloads.
	Pods []Pod
	// Claims maps its claims to the storage classes that they name, and Classes lists those that it brings.
	Claims  map[string]*string
	Classes []string
}

// Pod is what decides where a workload's pods can run.
type Pod struct {
	// Owner is like "Deployment web".
	Owner        string
	EveryNode    bool
	NodeSelector map[string]string
	Namespace    string
	Labels       map[string]string
	// NeedsHost names something that it asks of its machine and Fargate does not give, such as "a host port". It may be empty.
	NeedsHost string
	// CPUs and MemoryMiB are its containers' requests together.
	CPUs, MemoryMiB float64
}

// Render is nil unless package helmrender is linked.
var Render func(Release) Rendered

// ServerVersion is the version as EKS reports it. To Helm, its suffix makes it a pre-release.
func ServerVersion(minor int) string { return fmt.Sprintf("v1.%d.0-eks-0000000", minor) }

// CheckKubeVersion reads the range of Kubernetes versions in a chart's folder.
func CheckKubeVersion(dir string, minor int) fault.List {
	var metadata struct {
		KubeVersion string `yaml:"kubeVersion"`
	}
	text, err := os.ReadFile(filepath.Join(dir, "Chart.yaml"))
	if err != nil || yaml.Unmarshal(text, &metadata) != nil { // an archive, or a fault that rendering names
		return nil
	}
	return CheckRange(metadata.KubeVersion, minor)
}

// CheckRange refuses a range only if it admits no patch release of the minor version.
func CheckRange(kubeVersion string, minor int) (faults fault.List) {
	if kubeVersion == "" {
		return nil
	}
	constraint, err := semver.NewConstraint(kubeVersion)
	admits := func(suffix string) bool {
		const mostPatches = 30
		for patch := range mostPatches {
			if constraint.Check(semver.MustParse(fmt.Sprintf("v1.%d.%d%s", minor, patch, suffix))) {
				return true
			}
		}
		return false
	}
	switch path := fault.At("kubeVersion"); {
	case err != nil:
		faults.Add(path, kubeVersion, "is not a range of versions", `write it like ">=1.30.0-0"`)
	case admits("-eks-0000000"):
	case admits(""):
		faults.Add(path, kubeVersion, "admits no version with a suffix, and EKS's have one, like "+ServerVersion(minor), `end each bound with -0, as in ">=1.30.0-0"`)
	default:
		faults.Add(path, kubeVersion, fmt.Sprintf("does not admit Kubernetes 1.%d", minor), "use a release of the chart that does")
	}
	return faults
}
