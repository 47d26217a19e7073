package sweep

import (
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/synth/hook"
)

type tags map[string]string

const (
	clusterTagPrefix = "kubernetes.io/cluster/"
	stackTag         = "aws:cloudformation:stack-name"
)

var (
	// makerTags hold the name of the cluster whose controller, CNI or control plane made a thing.
	makerTags = []string{"elbv2.k8s.aws/cluster", "cluster.k8s.amazonaws.com/name", "aws:eks:cluster-name", "eks:eks-cluster-name", "KubernetesCluster"}
	// installerTags hold the name of the cluster for which Terraform or eksctl made a thing.
	installerTags = []string{hook.GroupTag, "alpha.eksctl.io/cluster-name"}
)

// clusters returns every cluster that the tags name, as an owner or not.
func (t tags) clusters() []string {
	names := map[string]bool{}
	for key, value := range t {
		if name, found := strings.CutPrefix(key, clusterTagPrefix); found {
			names[name] = true
		} else if slices.Contains(makerTags, key) || slices.Contains(installerTags, key) {
			names[value] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func (t tags) namesAnother(cluster string) bool {
	return slices.ContainsFunc(t.clusters(), func(name string) bool { return name != cluster })
}

// belongTo reports whether a thing is the cluster's and no other's.
func (t tags) belongTo(cluster string) bool {
	ownership, stated := t[clusterTagPrefix+cluster]
	return slices.Equal(t.clusters(), []string{cluster}) && (!stated || ownership == "owned")
}

// leftBy reports whether a thing is the cluster's, and has no installer that would delete it.
func (t tags) leftBy(cluster string) bool {
	return t.belongTo(cluster) && t[stackTag] == "" && !slices.ContainsFunc(installerTags, func(key string) bool { return t[key] != "" })
}

// owner says whose a thing is, as far as its tags tell.
func (t tags) owner() string {
	switch clusters := t.clusters(); {
	case t["GuardDutyManaged"] == "true":
		return "GuardDuty"
	case t[stackTag] != "":
		return "CloudFormation stack " + t[stackTag]
	case t[hook.GroupTag] != "":
		return "Terraform, for cluster " + t[hook.GroupTag]
	case len(clusters) > 0:
		return "cluster " + strings.Join(clusters, " and ")
	default:
		return ""
	}
}
