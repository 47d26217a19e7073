package constructs

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/providers/aws/securitygroup"
	"github.com/drydock/drydock/internal/providers/aws/vpcsecuritygroupegressrule"
	"github.com/drydock/drydock/internal/providers/aws/vpcsecuritygroupingressrule"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// securityGroup has standalone rules only, so that two groups which refer to
// each other can still be deleted.
type securityGroup struct {
	resourceScope resourceScope
	id            string
}

type ports struct {
	protocol string
	from, to *float64
}

var allTraffic = ports{protocol: "-1"}

func tcp(from, to int) ports { return ports{"tcp", number(from), number(to)} }

// peer is the other end of a rule: a range, a group or a prefix list.
type peer struct{ cidr, ipv6Cidr, groupID, prefixListID *string }

func cidrPeer(cidr string) peer { return peer{cidr: &cidr} }

func (g securityGroup) peer() peer { return peer{groupID: &g.id} }

func (s resourceScope) securityGroup(id, name, description, vpcID string, tags map[string]string) securityGroup {
	s = s.child(id)
	group := securitygroup.NewSecurityGroup(s.scope, new("group"), s.securityGroupConfig(name, description, vpcID, tags))
	return securityGroup{resourceScope: s, id: *group.Id()}
}

func (s resourceScope) securityGroupConfig(name, description, vpcID string, tags map[string]string) *securitygroup.SecurityGroupConfig {
	return &securitygroup.SecurityGroupConfig{
		Provider: s.provider, DependsOn: s.after(),
		// The fixed start keeps a name from beginning with sg-, which EC2 refuses.
		NamePrefix:  new("drydock-" + name + "-"),
		Description: &description,
		VpcId:       &vpcID,
		Tags:        tftext.Map(nameTag(name), tags),
	}
}

func (g securityGroup) ingress(id, description string, on ports, from peer) cdktf.TerraformResource {
	return vpcsecuritygroupingressrule.NewVpcSecurityGroupIngressRule(g.resourceScope.scope, &id,
		&vpcsecuritygroupingressrule.VpcSecurityGroupIngressRuleConfig{
			Provider: g.resourceScope.provider, DependsOn: g.resourceScope.after(), SecurityGroupId: &g.id, Description: &description,
			IpProtocol: &on.protocol, FromPort: on.from, ToPort: on.to,
			CidrIpv4: from.cidr, CidrIpv6: from.ipv6Cidr, ReferencedSecurityGroupId: from.groupID, PrefixListId: from.prefixListID,
		})
}

func (g securityGroup) egress(id, description string, on ports, to peer) cdktf.TerraformResource {
	return vpcsecuritygroupegressrule.NewVpcSecurityGroupEgressRule(g.resourceScope.scope, &id,
		&vpcsecuritygroupegressrule.VpcSecurityGroupEgressRuleConfig{
			Provider: g.resourceScope.provider, DependsOn: g.resourceScope.after(), SecurityGroupId: &g.id, Description: &description,
			IpProtocol: &on.protocol, FromPort: on.from, ToPort: on.to,
			CidrIpv4: to.cidr, CidrIpv6: to.ipv6Cidr, ReferencedSecurityGroupId: to.groupID, PrefixListId: to.prefixListID,
		})
}
