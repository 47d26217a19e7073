package preflight

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/analysis/manifests"
	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/catalog/addon"
)

var chartRules = []Rule{
	{
		ID: "chart-template", Summary: "A local chart does not render with its values, or renders what Kubernetes cannot read.",
		read:        eachChart(func(_ *subject, c renderedChart) fault.List { return c.Templates }),
		Consequence: "Helm fails, or the setting does nothing, after the cluster and its nodes are built.",
		Remedy:      "Correct the chart or its values; `helm template` shows the same.",
		scope:       ofCharts,
	},
	{
		ID: "chart-api", Summary: "A local chart needs an API or a version of Kubernetes that the cluster lacks.", read: eachChart(readChartAPIs),
		Consequence: "Helm refuses the release, after the cluster and its nodes are built.",
		Remedy:      "Use a release of the chart that is made for the cluster's version.",
		scope:       ofCharts,
	},
	{
		ID: "chart-unschedulable", Severity: Warning, Summary: "A local chart's pods fit no node, or its claims no storage class.", read: eachChart(readChartPlacement),
		Consequence: "The pods stay Pending, and Helm times out.",
		Remedy:      "Add what the finding names, or change the chart's values.",
		scope:       ofCharts,
	},
}

// renderedChart is a release of a chart that is on disk.
type renderedChart struct {
	*topology.Release
	manifests.Rendered
}

func eachChart(read func(*subject, renderedChart) fault.List) func(*subject, faultReporter) {
	return func(s *subject, report faultReporter) {
		for _, c := range s.charts() {
			report(c.Block, read(s, c))
		}
	}
}

// folderOf returns the place of a release's chart, if that is on disk and whole.
func folderOf(r *topology.Release) (string, bool) {
	chart := r.Get("chart")
	path := chart.Text()
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Stack.Dir, path)
	}
	_, err := os.Stat(path)
	return path, err == nil && chart.Known() && r.Get("repository").Absent() && !r.Get("dependency_update").Is("true")
}

func (s *subject) renderCharts() (charts []renderedChart) {
	for _, r := range s.Releases {
		path, onDisk := folderOf(r)
		minor := minorOf(r.Cluster)
		if !onDisk || minor == 0 {
			continue
		}
		if manifests.Render == nil {
			charts = append(charts, renderedChart{r, manifests.Rendered{APIs: manifests.CheckKubeVersion(path, minor)}})
			continue
		}
		release := manifests.Release{
			Chart: path, Name: r.Get("name").With("unknown"), Namespace: namespaceName(r.Namespace()), Minor: minor, Labels: map[string]map[string]string{},
			Guessed: !r.Get("set").Absent() || !r.Get("set_list").Absent() || !r.Get("set_sensitive").Absent() || !r.Get("postrender").Absent(),
		}
		for _, text := range r.Get("values").Items() {
			filled, guessed := withStandIns(text.Document().Plain())
			values, _ := filled.(map[string]any)
			release.Values, release.Guessed = append(release.Values, values), release.Guessed || guessed
		}
		for name, n := range s.namespacesOf(r.Cluster) {
			release.Labels[name] = n.labels
		}
		charts = append(charts, renderedChart{r, manifests.Render(release)})
	}
	return charts
}

// holdings is what the cluster's charts and add-ons bring. It is complete if all of them are rendered, or are in the catalogue.
type holdings struct {
	groups, classes []string
	complete        bool
}

func (s *subject) holdingsOf(c *cluster) holdings {
	addons, complete := c.Addons()
	h := holdings{complete: complete && !c.Imported && !c.AutoMode()}
	for _, b := range addons {
		d, known := addon.ByEksName(b.Get("addon_name").Text())
		h.groups, h.complete = append(h.groups, d.Groups...), h.complete && known
	}
	for _, r := range c.Releases {
		i := slices.IndexFunc(s.charts(), func(rendered renderedChart) bool { return rendered.Release == r })
		d, known := addon.ByChart(r.Chart)
		if i >= 0 {
			h.groups, h.classes = append(h.groups, s.charts()[i].Defines...), append(h.classes, s.charts()[i].Classes...)
		}
		ofIstio := c.Release(istiod) != nil && r.Get("repository").Text() == c.Release(istiod).Get("repository").Text()
		h.groups, h.complete = append(h.groups, d.Groups...), h.complete && (i >= 0 || known || ofIstio)
	}
	for _, b := range s.Objects(c) {
		if strings.HasPrefix(b.Type, "kubernetes_storage_class") {
			h.classes = append(h.classes, b.Get("metadata", "name").Text())
		}
		h.complete = h.complete && b.Type != "kubernetes_manifest"
	}
	h.complete = h.complete && len(s.Of("kubectl_manifest")) == 0
	return h
}

func readChartAPIs(s *subject, c renderedChart) fault.List {
	faults, held := slices.Clone(c.APIs), s.holdingsOf(c.Cluster)
	for _, group := range slices.Sorted(maps.Keys(c.Custom)) {
		defines := func(known string) bool { return strings.HasSuffix("."+group, "."+known) }
		// EKS's control plane brings a few groups of its own.
		if held.complete && !slices.ContainsFunc(append(held.groups, "k8s.aws", "amazonaws.com"), defines) {
			faults.Warn(nil, "", fmt.Sprintf("it renders a %s of %s, which nothing in the cluster defines", c.Custom[group], group),
				"install the operator that defines it first, or switch that part of the chart off")
		}
	}
	return faults
}

func readChartPlacement(s *subject, c renderedChart) (faults fault.List) {
	for _, pod := range c.Pods {
		if pod.EveryNode || !s.KnowsItsNodes(c.Cluster) || c.Cluster.Imported || len(c.Cluster.Fleets) == 0 {
			continue
		}
		tooSmall := func(f *fleet) bool {
			return len(knownTypes(f)) == len(f.Types) && every(knownTypes(f), func(t instanceType) bool {
				return pod.CPUs >= float64(t.VCPUs) || pod.MemoryMiB >= float64(t.MemoryMiB)
			})
		}
		if labels, unmatched := unmatchedLabel(c.Cluster, pod.NodeSelector); unmatched {
			faults.Warn(nil, "", "the pods of "+pod.Owner+" ask for "+labels+", which no node has", "give a node group those labels, or change the selector")
		} else if every(selected(c.Cluster, pod.NodeSelector), tooSmall) {
			faults.Warn(nil, "", fmt.Sprintf("the pods of %s ask for %g CPUs and %.0f MiB, and no node has that much to spare", pod.Owner, pod.CPUs, pod.MemoryMiB), "ask for less, or add larger nodes")
		}
	}
	held := s.holdingsOf(c.Cluster)
	_, hasEbs := c.Cluster.Addon("aws-ebs-csi-driver")
	for _, claim := range slices.Sorted(maps.Keys(c.Claims)) {
		switch class := c.Claims[claim]; {
		case !held.complete || class != nil && (*class == "" || slices.Contains(held.classes, *class)):
		case hasEbs == topology.No && (class == nil && len(held.classes) == 0 || class != nil && *class == "gp2"):
			faults.Warn(nil, "", claim+" needs an EBS volume, and the cluster has no driver for those", "add the add-on aws-ebs-csi-driver, which is addons.ebsCsi")
		case class != nil && *class != "gp2":
			faults.Warn(nil, *class, "is the storage class of "+claim+", and nothing creates it", "name one of "+strings.Join(append(held.classes, "gp2"), ", "))
		}
	}
	return faults
}
