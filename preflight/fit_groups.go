package preflight

import (
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/catalog/instances"
)

var groupRules = []Rule{
	{
		ID: "group-and-template", Summary: "A managed group and its launch template set what only one of them, or neither, may.", check: checkGroupTemplates, scope: ofTemplates,
		Consequence: "EKS refuses the group with a 400, after the cluster is built.",
		Remedy:      "Remove the setting that the finding names.",
	},
	{
		ID: "image-retired", Summary: "A group asks for Amazon Linux 2 on a version of Kubernetes that has no such image.", check: checkRetiredImages, scope: ofImages,
		Consequence: "EKS refuses the group with a 400, or the image's parameter is not found.",
		Remedy:      "Use AL2023 or Bottlerocket.",
	},
	{
		ID: "instance-type", Severity: Warning, Summary: "An instance type is unknown, or its accelerator has no driver in the image.", check: checkInstanceTypes, scope: ofImages,
		Consequence: "AWS refuses an unknown type. Without a driver the nodes join, and offer no accelerator.",
		Remedy:      "Correct the type, or choose the image for NVIDIA or Neuron.",
	},
}

func checkGroupTemplates(p *platform, report reporter) {
	for _, f := range topology.Where(p.Fleets, func(f *fleet) bool { return f.Kind == topology.Managed && (f.Template != nil || f.Foreign) }) {
		for _, name := range []string{"disk_size", "remote_access"} {
			if !f.Get(name).Absent() {
				report(f.Block, "it has a launch template, and sets %s itself", name)
			}
		}
		for _, path := range [][]string{{"iam_instance_profile", "arn"}, {"iam_instance_profile", "name"}, {"network_interfaces", "subnet_id"}} {
			if f.Template.Get(path[0], path[1]).Text() != "" {
				report(f.Template, "it sets %s, which EKS sets for a managed group", strings.Join(path, "."))
			}
		}
		if !f.Get("instance_types").Absent() && f.Template.Get("instance_type").Text() != "" {
			report(f.Block, "both it and its launch template set the instance type")
		}
		if kind := f.Get("ami_type"); f.Template.Get("image_id").Text() != "" && kind.Known() && !kind.Is("CUSTOM", "") {
			report(f.Block, "its launch template names an image, and it sets ami_type")
		}
	}
}

// lastWithAmazonLinux2 is the last minor version that EKS built it for.
const lastWithAmazonLinux2 = 32

func checkRetiredImages(p *platform, report reporter) {
	for _, f := range p.Nodes() {
		source := f.Image().Source
		retired := strings.HasPrefix(source, "AL2_") || strings.Contains(source, "/amazon-linux-2/") || strings.Contains(source, "/amazon-linux-2-")
		if retired && kubeletMinor(f) > lastWithAmazonLinux2 {
			report(f.Block, "there is no %s for Kubernetes 1.%d", source, kubeletMinor(f))
		}
	}
}

func checkInstanceTypes(p *platform, report reporter) {
	for _, f := range topology.Where(p.Fleets, func(f *fleet) bool { return f.Kind == topology.Managed || f.Kind == topology.SelfManaged }) {
		for _, name := range f.Types {
			facts, listed := instances.Lookup(name.Text())
			source := strings.ToLower(f.Image().Source)
			if name.Known() && !listed && misspelt(name.Text()) {
				report(f.Block, "%s is no instance type that Drydock knows", name)
			} else if (facts.Accelerator == "nvidia" || facts.Accelerator == "neuron") && f.Image().OS == "al2023" && strings.Contains(source, "standard") {
				report(f.Block, "%s has an accelerator, and the image %s has no driver for it", name, f.Image().Source)
			}
		}
	}
}

// misspelt reports whether a type's family is known, so that it is not merely newer than the table.
func misspelt(instanceType string) bool {
	family, _, _ := strings.Cut(instanceType, ".")
	for _, known := range instances.Names() {
		if strings.HasPrefix(known, family+".") || family == instanceType {
			return true
		}
	}
	return false
}
