package constructs

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/shellscript"
	"github.com/drydock/drydock/internal/synth/userdata"
)

const userDataLimit = 16 * 1024

func (o NodeGroupOptions) renderUserData(join *userdata.Join, drainsItself bool) (string, *userdata.Problem) {
	node := userdata.Node{Join: join, MaxPods: o.MaxPods, DrainsItself: drainsItself, Extra: o.UserData}
	if join != nil {
		join.Labels, join.Taints = o.nodeLabels(), parseTaints(o.Taints)
	}
	return o.os().UserData(node)
}

// checkUserData renders the longest form, with room for what only Terraform knows.
func (o NodeGroupOptions) checkUserData(faults *fault.List) {
	filler := func(length int) string { return strings.Repeat("x", length) }
	text, problem := o.renderUserData(&userdata.Join{
		ClusterName: filler(100), Endpoint: filler(100), CertificateAuthority: filler(1600), ServiceCidr: filler(18), DNSAddress: filler(15),
	}, true)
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
	if join != nil && g.MaxPods == 0 && g.Cluster.PrefixDelegation {
		g.MaxPods = g.podsWithPrefixes() // only EKS works this out by itself
	}
	text, _ := g.renderUserData(join, g.selfManaged) // Validate has ruled a problem out
	if text == "" {
		return nil
	}
	return g.encodeUserData(text)
}
