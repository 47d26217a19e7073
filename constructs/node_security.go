package constructs

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"golang.org/x/crypto/ssh"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/securitygroup"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// securityGroupIDs lists those of the group's nodes.
func (g nodeBuilder) securityGroupIDs() []string {
	ids := []string{g.Cluster.NodeSecurityGroupID}
	if g.Efa {
		ids = append(ids, g.Cluster.EfaSecurityGroupID)
	}
	if g.AllowFrom != nil {
		ids = append(ids, g.ownSecurityGroup())
	}
	for _, id := range g.SecurityGroupIDs {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// ownSecurityGroup holds the rules of AllowFrom. Unlike the cluster's groups it lives beside its nodes: an earlier
// stack would have to delete it while they still have it. It lacks the cluster's tag, which only one group may bear.
func (g nodeBuilder) ownSecurityGroup() string {
	config := g.securityGroupConfig(g.fullName(), "Ports that are open on one node group", g.Vpc.ID, nil)
	// It goes after the template has changed, and then waits for an instance refresh, which outlasts the group's update.
	config.Lifecycle = &cdktf.TerraformResourceLifecycle{CreateBeforeDestroy: new(true)}
	config.Timeouts = &securitygroup.SecurityGroupTimeouts{Delete: g.updateTimeout()}
	// The rules get no scope of their own, since an address must tell its group by its last part alone.
	group := securityGroup{g.resourceScope, *securitygroup.NewSecurityGroup(g.scope, new("security-group"), config).Id()}
	for _, open := range openings(g.AllowFrom) {
		group.ingress(strings.ReplaceAll(open.id, "_", "-"), open.rule, open.on, open.from)
	}
	g.InterfaceSweep.watch(*g.scope.Node().Path(), group.id)
	return group.id
}

// beforeSecurityGroup is what a destroy must run between the end of the nodes and that of their own security group.
func (g nodeBuilder) beforeSecurityGroup() []dependable {
	if g.AllowFrom == nil || g.InterfaceSweep == nil {
		return nil
	}
	return []dependable{g.InterfaceSweep.Resource}
}

// keyName returns the key pair of the nodes, if they have one.
func (g nodeBuilder) keyName() *string {
	if g.PublicKey == "" {
		return tftext.Ptr(g.KeyName)
	}
	pair := cdktf.NewTerraformResource(g.scope, new("key-pair"), &cdktf.TerraformResourceConfig{
		TerraformResourceType: new("aws_key_pair"), Provider: g.provider, DependsOn: g.after(),
	})
	// A new key is a new pair, which exists before the old one goes.
	pair.AddOverride(new("key_name_prefix"), namePrefix(g.fullName(), 200))
	pair.AddOverride(new("public_key"), tftext.Escape(strings.TrimSpace(g.PublicKey)))
	return pair.GetStringAttribute(new("key_name"))
}

// checkPublicKey shows no value, which may be a private key.
func (o NodeGroupOptions) checkPublicKey(faults *fault.List) {
	const remedy = "paste the one line of a .pub file, which starts with ssh-ed25519 or ssh-rsa"
	path := fault.At("publicKey")
	if o.PublicKey != "" && o.KeyName != "" {
		faults.Add(path, "", "cannot be given beside keyName, since an instance has one key pair", "remove one of the two")
	}
	if !check.Known(o.PublicKey) {
		return
	}
	text := bytes.TrimSpace([]byte(o.PublicKey))
	switch key, _, options, _, err := ssh.ParseAuthorizedKey(text); {
	case bytes.Contains(text, []byte("PRIVATE KEY")):
		faults.Add(path, "", "is a private key, which must not be in this file", remedy)
	case err != nil || len(options) > 0 || bytes.ContainsAny(text, "\r\n"):
		faults.Add(path, "", "is not one OpenSSH public key", remedy)
	case key.Type() != ssh.KeyAlgoRSA && key.Type() != ssh.KeyAlgoED25519:
		faults.Add(path, "", "is of the type "+key.Type()+", which EC2 does not import", remedy)
	}
}
