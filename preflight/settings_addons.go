package preflight

import (
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/analysis/eksaddon"
	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/catalog/shape"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

var addonRules = []Rule{
	{
		ID: "addon-version", Summary: "EKS does not offer an add-on's version for the cluster's.", read: readAddonVersions,
		Consequence: "EKS refuses the add-on with a 400, after the cluster is built.",
		Remedy:      "Leave the version out, or take one from `aws eks describe-addon-versions`.",
		scope:       ofAddons,
	},
	{
		ID: "addon-values", Summary: "An add-on's values do not fit its schema, or hold tolerations or resources that Kubernetes refuses.", read: readAddonValues,
		Consequence: "The add-on fails, after the cluster is built.",
		Remedy:      "Follow the schema that `aws eks describe-addon-configuration` gives.",
		scope:       ofAddons,
	},
	{
		ID: "addon-prerequisite", Summary: "An add-on needs another that the cluster lacks, or that comes later.", check: checkAddonNeeds,
		Consequence: "EKS fails to create the add-on, after the cluster and its nodes are built.",
		Remedy:      "Add the other as an EKS add-on, or waive this if something else has installed it.",
		scope:       ofAddons,
	},
	{
		ID: "addon-installed-twice", Summary: "A chart installs what an EKS add-on has installed.", check: checkAddonTwins,
		Consequence: "Helm refuses to take over the add-on's objects, or two controllers undo each other's work.",
		Remedy:      "Keep one of the two.",
		scope:       ofAddons,
	},
	{
		ID: "addon-unschedulable", Summary: "An add-on's values send its pods to nodes that the cluster lacks.", read: readAddonPlacement,
		Consequence: "The pods stay Pending, and the add-on fails after 20 minutes.",
		Remedy:      "Give a group those labels, or remove the setting.",
		scope:       ofPlacement,
	},
}

// minorOf is 0 for a cluster whose version is unknown, or that is not in the output.
func minorOf(c *cluster) int {
	if c == nil {
		return 0
	}
	minor, _ := eksfacts.Minor(c.Get("version").Text())
	return minor
}

func (s *subject) addonOf(b *block) eksaddon.Addon {
	a := eksaddon.Addon{Name: b.Get("addon_name").Text(), Minor: minorOf(s.ClusterOf(b))}
	if version := b.Get("addon_version"); version.Known() {
		a.Version = version.Text()
	}
	return a
}

// under moves faults below a key.
func under(key string, faults fault.List) (moved fault.List) {
	moved.Nest(fault.At(key), faults)
	return moved
}

func readAddonVersions(s *subject, report faultReporter) {
	for _, b := range s.Of("aws_eks_addon") {
		report(b, s.addonOf(b).CheckVersion())
	}
}

func readAddonValues(s *subject, report faultReporter) {
	for _, b := range s.Of("aws_eks_addon") {
		values := b.Get("configuration_values").Document().Plain()
		report(b, under("values", slices.Concat(s.addonOf(b).CheckValues(values), eksaddon.CheckPodSettings(values))))
	}
	for _, r := range s.Releases {
		for _, text := range r.Get("values").Items() {
			faults := under("values", eksaddon.CheckPodSettings(text.Document().Plain()))
			for i := range faults {
				faults[i].Warning = true // a chart may leave them out, or mean something else by them
			}
			report(r.Block, faults)
		}
	}
}

// sourcesOf returns what installs a piece of software, as an EKS add-on or as a chart of the same name.
func sourcesOf(c *cluster, name string) (sources []*block, complete bool) {
	if b, _ := c.Addon(name); b != nil {
		sources = append(sources, b)
	}
	for _, release := range c.Releases {
		if release.Chart == name || release.Get("name").Is(name) {
			sources = append(sources, release.Block)
		}
	}
	_, complete = c.Addons()
	return sources, complete && !c.Imported
}

func checkAddonNeeds(p *platform, report reporter) {
	eachInstalled(p, func(c *cluster, i installed) {
		for _, needed := range i.Needs {
			switch sources, complete := sourcesOf(c, needed); {
			case len(sources) == 0 && complete:
				report(i.at, "%s needs %s, and nothing installs that", i.name, needed)
			case every(sources, func(source *block) bool { return source.Waits(i.at) }):
				report(i.at, "%s needs %s, and %s installs that only afterwards", i.name, needed, sources[0])
			}
		}
	})
}

// singular lists the software whose chart and add-on have the same cluster-wide objects.
var singular = []string{"aws-ebs-csi-driver", "aws-efs-csi-driver", "aws-mountpoint-s3-csi-driver", "amazon-cloudwatch-observability", "cert-manager", "metrics-server"}

func checkAddonTwins(p *platform, report reporter) {
	for _, c := range p.Clusters {
		for _, release := range c.Releases {
			name := release.Chart
			if name == "aws-vpc-cni" {
				name = "vpc-cni"
			}
			if twin, _ := c.Addon(name); twin != nil && (name == "vpc-cni" || slices.Contains(singular, name)) {
				report(release.Block, "it installs %s, and so does %s", release.Chart, twin)
			}
		}
	}
}

func readAddonPlacement(s *subject, report faultReporter) {
	for _, c := range topology.Where(s.Clusters, s.KnowsItsNodes) {
		addons, _ := c.Addons()
		for _, b := range addons {
			var faults fault.List
			values := b.Get("configuration_values").Document()
			if compute := values.Get("computeType"); compute.Is("Fargate", "fargate") {
				faults.Add(fault.At("values", "computeType"), compute.Text(), "sends the pods to Fargate, and the cluster has no profile for it", "remove it")
			}
			for _, owner := range append(values.Keys(), "") {
				path := slices.DeleteFunc(fault.At(owner, "nodeSelector"), func(key string) bool { return key == "" })
				if label, found := unmatchedLabel(c, textsOf(shape.At(values.Plain(), path...))); found && owner != "node" {
					faults.Warn(slices.Concat(fault.At("values"), path), label, "is a label of no node", "give a node group that label, or remove it")
				}
			}
			report(b, faults)
		}
	}
}

func textsOf(plain any) map[string]string {
	object, _ := plain.(map[string]any)
	texts := map[string]string{}
	for key, value := range object {
		if text, isText := value.(string); isText {
			texts[key] = text
		}
	}
	return texts
}

// withStandIns replaces what only an apply knows with a text, and reports whether it had to.
func withStandIns(plain any) (filled any, guessed bool) {
	fill := func(inner any) any {
		value, stoodIn := withStandIns(inner)
		guessed = guessed || stoodIn
		return value
	}
	switch plain := plain.(type) {
	case tfmodel.Unknown:
		return "unknown", true
	case map[string]any:
		for key, inner := range plain {
			plain[key] = fill(inner)
		}
	case []any:
		for i, inner := range plain {
			plain[i] = fill(inner)
		}
	}
	return plain, guessed
}
