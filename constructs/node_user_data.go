package constructs

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/shellscript"
	"github.com/drydock/drydock/internal/synth/hostproxy"
	"github.com/drydock/drydock/internal/synth/userdata"
)

const userDataLimit = 16 * 1024

func (o NodeGroupOptions) renderUserData(join *userdata.Join, drainsItself bool, proxy hostproxy.Settings) (string, *userdata.Problem) {
	node := userdata.Node{Join: join, MaxPods: o.MaxPods, DrainsItself: drainsItself, Proxy: proxy, Extra: o.UserData}
	if join != nil {
		join.Labels, join.Taints = o.nodeLabels(), parseTaints(o.Taints)
	}
	return o.os().UserData(node)
}

// longestUserData leaves room for what only Terraform knows.
func (o NodeGroupOptions) longestUserData(proxy hostproxy.Settings) (string, *userdata.Problem) {
	filler := func(length int) string { return strings.Repeat("x", length) }
	return o.renderUserData(&userdata.Join{
		ClusterName: filler(100), Endpoint: filler(100), CertificateAuthority: filler(1600), ServiceCidr: filler(18), DNSAddress: filler(15),
	}, true, proxy)
}

// ValidateNodes reports user data of a node group that clashes with the proxy and the certificates, or leaves them no room.
func (o LandingZoneOptions) ValidateNodes(group NodeGroupOptions) fault.List {
	zone, _ := o.load() // Validate reports its faults
	return zone.checkNodesFit(group)
}

func (z landingZone) checkNodesFit(group NodeGroupOptions) (faults fault.List) {
	proxy := z.longestProxySettings()
	if proxy.IsZero() {
		return nil
	}
	if group.OS == Windows {
		faults.Warn(fault.At("os"), string(Windows), "is not reached by nodeProxy and caBundle", "set them up in userData")
		return faults
	}
	if group.LaunchTemplate != nil {
		faults.Warn(fault.At("launchTemplate"), "", "has user data of its own, which nodeProxy and caBundle do not reach",
			"set them up in that template")
		return faults
	}
	if alone, problem := group.longestUserData(hostproxy.Settings{}); problem != nil || len(alone) > userDataLimit {
		return nil // the group's own fault
	}
	text, problem := group.longestUserData(proxy)
	if problem != nil {
		faults.Add(fault.At("userData"), group.UserData, problem.What, problem.Remedy)
	}
	z.checkFits(&faults, len(text), "these nodes")
	return faults
}

func (z landingZone) checkFits(faults *fault.List, length int, whose string) {
	if length > userDataLimit {
		faults.Add(nil, "", fmt.Sprintf("with caBundle and nodeProxy, the user data of %s is about %d bytes too long for EC2's 16 KiB",
			whose, length-userDataLimit),
			"keep only your own root certificates in the bundle, or build them into an image")
	}
}

func (o NodeGroupOptions) checkUserData(faults *fault.List) {
	text, problem := o.longestUserData(hostproxy.Settings{})
	switch {
	case problem != nil:
		faults.Add(fault.At("userData"), o.UserData, problem.What, problem.Remedy)
	case len(text) > userDataLimit:
		faults.Add(fault.At("userData"), "", fmt.Sprintf("is about %d bytes too long for EC2's 16 KiB, with Drydock's own", len(text)-userDataLimit), "fetch the bulk of it from S3, or build it into an image")
	default:
		shellscript.Script{Text: o.UserData}.Check(faults, fault.At("userData"), "")
	}
}

// userData returns the template's user data in base64, or nil if it needs none.
func (g nodeBuilder) userData() *string {
	var join *userdata.Join
	if g.selfManaged || g.ImageID != "" {
		join = &userdata.Join{
			ClusterName: g.Cluster.Name, Endpoint: g.Cluster.Endpoint, CertificateAuthority: g.Cluster.CertificateAuthority,
			ServiceCidr: g.Cluster.ServiceCidr, DNSAddress: *cdktf.Fn_Cidrhost(&g.Cluster.ServiceCidr, number(10)),
		}
	}
	proxy, limited := g.machineProxy(&g.Vpc, &g.Cluster), g.NodeGroupOptions
	limited.MaxPods = cmp.Or(g.MaxPods, g.podLimit(join != nil))
	text, clash := limited.renderUserData(join, g.selfManaged, proxy)
	if clash != nil { // the user's settings have a limit of their own; Validate has ruled any other problem out
		text, _ = g.renderUserData(join, g.selfManaged, proxy)
	}
	if text == "" {
		return nil
	}
	return g.encodeUserData(text)
}
