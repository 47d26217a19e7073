package preflight

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

var podSecurityRules = []Rule{
	{
		ID: "pod-security", Summary: "A namespace's pod security refuses the pods that are to run in it, or its label is malformed.", read: readPodSecurity,
		Consequence: "The API server creates none of those pods, and says so only in an event.",
		Remedy:      "Lower the namespace's pod-security.kubernetes.io/enforce, or take from the pods what it forbids.",
		scope:       ofNamespaces,
	},
}

const (
	podSecurityPrefix = "pod-security.kubernetes.io/"
	enforceLabel      = podSecurityPrefix + "enforce"
)

// namespace holds the labels that are known, and the last resource to set any.
type namespace struct {
	at     *block
	labels map[string]string
}

// namespaceName follows a name through the resources that hand it on.
func namespaceName(name value) string {
	if b, _ := name.Ref(); b != nil && strings.HasPrefix(b.Type, "kubernetes_") {
		return namespaceName(b.Get("metadata", "name"))
	}
	return name.With("unknown")
}

func (s *subject) namespacesOf(c *cluster) map[string]namespace {
	found := map[string]namespace{}
	for _, b := range s.Objects(c) {
		var labels value
		if strings.HasPrefix(b.Type, "kubernetes_namespace") {
			labels = b.Get("metadata", "labels")
		} else if b.Type == "kubernetes_labels" && b.Get("kind").Is("Namespace") {
			labels = b.Get("labels")
		}
		if texts := textsOf(labels.Plain()); len(texts) > 0 {
			name := namespaceName(b.Get("metadata", "name"))
			maps.Copy(texts, found[name].labels)
			found[name] = namespace{b, texts}
		}
	}
	return found
}

func readPodSecurity(s *subject, report faultReporter) {
	for _, c := range s.Clusters {
		namespaces := s.namespacesOf(c)
		for _, name := range slices.Sorted(maps.Keys(namespaces)) {
			n := namespaces[name]
			report(n.at, n.malformedLabels())
			if level := n.labels[enforceLabel]; level == "baseline" || level == "restricted" {
				report(n.at, slices.Concat(n.refusedSidecars(c, name), n.refusedAgents(c, name)))
			}
		}
	}
	for _, chart := range s.charts() {
		report(chart.Block, chart.PodSecurity)
	}
}

var podSecurityVersion = regexp.MustCompile(`^(latest|v1\.(0|[1-9]\d*))$`)

func (n namespace) malformedLabels() (faults fault.List) {
	modes := []string{"enforce", "audit", "warn", "enforce-version", "audit-version", "warn-version"}
	for _, key := range slices.Sorted(maps.Keys(n.labels)) {
		switch mode, isOurs := strings.CutPrefix(key, podSecurityPrefix); {
		case !isOurs:
		case !slices.Contains(modes, mode):
			faults.Warn(fault.At("labels", key), "", "means nothing to Kubernetes", check.Choose(mode, modes))
		case !strings.HasSuffix(mode, "-version"):
			check.OneOf(&faults, fault.At("labels", key), n.labels[key], "privileged", "baseline", "restricted")
		case !podSecurityVersion.MatchString(n.labels[key]):
			faults.Add(fault.At("labels", key), n.labels[key], "is not a version of the standards", "write latest, or like v1.35")
		}
	}
	return faults
}

// refusedSidecars knows that Istio's init container is needed only without its CNI.
func (n namespace) refusedSidecars(c *cluster, name string) (faults fault.List) {
	mesh, injection := c.Release(istiod), n.labels["istio-injection"]
	if mesh == nil || injection != "enabled" && (injection != "" || n.labels["istio.io/rev"] == "") {
		return nil
	}
	usesCni := mesh.Value("cni", "enabled").Or(mesh.Value("pilot", "cni", "enabled")).Or(mesh.Value("istio_cni", "enabled")).Or(mesh.Value("profile"))
	if usesCni.Absent() || usesCni.Is("false", "default", "demo") {
		faults.Add(fault.At("labels", enforceLabel), n.labels[enforceLabel],
			"refuses every pod in "+name+", since the istio-init container that Istio injects needs NET_ADMIN and NET_RAW",
			"use Istio's ambient mode, which injects nothing, or enforce privileged here")
	}
	return faults
}

// refusedAgents knows that every add-on's DaemonSet reaches into its node.
func (n namespace) refusedAgents(c *cluster, name string) (faults fault.List) {
	for _, i := range installedIn(c) {
		home := cmp.Or(i.Namespace, "kube-system")
		if i.release != nil {
			home = namespaceName(i.release.Namespace())
		}
		if home == name && (i.Pods.PerNode > 0 || strings.Contains(i.ID, "device-plugin")) {
			faults.Warn(fault.At("labels", enforceLabel), n.labels[enforceLabel], "refuses the pods of "+i.name+" on every new node, since they need the host", "enforce privileged in "+name)
			break
		}
	}
	return faults
}
