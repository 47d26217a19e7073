package hyperpod

import (
	_ "embed"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/eksfacts"
)

//go:embed instance_types.txt
var instanceTypes string

// Offers reports whether SageMaker's API is known to take an ml. type for a cluster.
func Offers(instanceType string) bool { return strings.Contains(instanceTypes, "\n"+instanceType+"\n") }

// newestKubernetes is the newest that SageMaker's guide is known to list. No API tells.
const newestKubernetes = "1.35"

// CheckKubernetes warns of a version that HyperPod may refuse, which it would do once the control plane exists.
func CheckKubernetes(faults *fault.List, path fault.Path, version string) {
	newest, _ := eksfacts.Minor(newestKubernetes)
	if minor, known := eksfacts.Minor(version); known && minor > newest {
		faults.Warn(path, version, "is newer than "+newestKubernetes+", the last that HyperPod is known to support",
			"use "+newestKubernetes+", unless HyperPod's prerequisites in the SageMaker guide list this one by now")
	}
}
