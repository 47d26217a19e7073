package preflight

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
)

var windowsRules = []Rule{
	{
		ID: "windows-nodes", Summary: "A cluster is not set up for its Windows nodes, or they are set up like Linux ones.",
		check: checkWindowsNodes, warn: warnWindowsNodes, scope: ofNodes(isWindows, func(*platform, *fleet) []string { return nil }),
		Consequence: "The nodes do not join, or their pods get no address or resolve no names.",
		Remedy:      "Use IPv4 without custom networking, the CNI's enableWindowsIpam, a role of type EC2_WINDOWS, and a taint.",
	},
}

func isWindows(f *fleet) bool { return f.Image().OS == "windows" }

func checkWindowsNodes(p *platform, report reporter) {
	const imageGiB = 50
	for _, f := range topology.Where(p.Nodes(), isWindows) {
		c := f.Cluster
		if c.IPv6() {
			report(f.Block, "it runs Windows, and %s is an IPv6 cluster", c)
		}
		entries, _ := c.Attached(accessEntryType, "cluster_name")
		for _, entry := range entries {
			if entry.Get("type").Is("EC2_LINUX") && isRole(f, entry.Get("principal_arn")) == topology.Yes {
				report(entry, "it admits the role of %s as EC2_LINUX, without the group eks:kube-proxy-windows", f)
			}
		}
		for _, disk := range f.Template.Get("block_device_mappings").Items() {
			if size, known := disk.Get("ebs", "volume_size").Int(); known && size > 0 && size < imageGiB && disk.Get("device_name").Is("/dev/sda1") {
				report(f.Template, "its disk has %d GiB, and the image of Windows %d", size, imageGiB)
			}
		}
		switch starts := strings.Contains(f.UserData.Text(), "Start-EKSBootstrap"); {
		case f.Template == nil || f.UserData.HasUnevaluated() || f.UserData.WhollyUnknown():
		case starts && !f.BootsItself():
			report(f.Template, "it calls Start-EKSBootstrap.ps1, which EKS does too for a managed group on its own image")
		case f.UserData.Absent() && f.BootsItself():
			report(f.Template, "it has no user data, and nothing else calls Start-EKSBootstrap.ps1")
		}
	}
}

// warnWindowsNodes finds what can be put right by hand once the nodes have joined.
func warnWindowsNodes(p *platform, report reporter) {
	assignsAddresses := right{Action: "ec2:AssignPrivateIpAddresses", Policies: branchRight.Policies}
	for _, f := range topology.Where(p.Nodes(), isWindows) {
		c, addon := f.Cluster, cniOf(f.Cluster)
		mayConfigure := slices.ContainsFunc(p.Objects(c), func(b *block) bool {
			return b.Get("metadata", "name").Is("amazon-vpc-cni") || strings.HasSuffix(b.Type, "_manifest")
		})
		if isOff(addon.values.Get("enableWindowsIpam")) && !mayConfigure && c.Release("aws-vpc-cni") == nil {
			report(f.Block, "its pods get no address, since nothing sets enableWindowsIpam for the CNI")
		}
		if addon.has(customNetworking) {
			report(f.Block, "it runs Windows, which does not support the CNI's custom networking")
		}
		reportLacking(report, c.Link(c.Get("role_arn"), "aws_iam_role"), assignsAddresses)
		if len(f.RepellingTaints()) == 0 && !f.Foreign && !f.UserData.HasUnevaluated() {
			report(f.Block, "it has no taint, so pods for Linux that name no OS are placed on it")
		}
	}
}
