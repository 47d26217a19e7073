package config

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/analysis/iamtext"
	"github.com/drydock/drydock/internal/input/check"
)

// LandingZone holds the top-level keys that fit a platform into an organisation's account.
type LandingZone struct {
	constructs.LandingZoneOptions `yaml:",inline"`
}

func (p *Platform) checkLandingZone(faults *fault.List, r *resolution) {
	faults.Nest(nil, p.Credentials.Validate())
	faults.Nest(nil, p.LandingZoneOptions.Validate())
	p.checkAssumedRole(faults)
	p.checkKey(faults)
	p.checkOwnArns(faults)
	p.checkRoleNames(faults)
	p.checkNodeProxy(faults, r)
	faults.Nest(fault.At("tags"), p.IgnoreTags.ValidateTags(p.Tags))
}

func (p *Platform) checkKey(faults *fault.List) {
	key, _ := iamtext.ParseArn(p.KmsKeyArn)
	if !check.KmsKeyArn.Matches(p.KmsKeyArn) {
		return
	}
	if check.Region.Matches(p.Region) && key.Region != p.Region {
		faults.Add(fault.At("kmsKeyArn"), p.KmsKeyArn, "is not in the platform's region, and no service takes a key from another",
			"use a key in "+p.Region)
	}
	for _, l := range p.lustreSections() {
		if l.Existing == nil && !l.TakesKey() {
			faults.Warn(l.at("deploymentType"), l.DeploymentType, "takes no key of yours, so kmsKeyArn does not reach the file system",
				"use a PERSISTENT type if it must")
		}
	}
	if h := p.HyperPod; h != nil && h.ContinuousProvisioning != nil && !*h.ContinuousProvisioning {
		faults.Add(fault.At("hyperpod", "continuousProvisioning"), "false", "leaves no way to give the nodes' disks the key in kmsKeyArn", "remove it")
	}
}

// checkOwnArns reports what IAM and Pod Identity take only from the platform's own account.
func (p *Platform) checkOwnArns(faults *fault.List) {
	checkOwn := func(path fault.Path, text, remedy string) {
		given, _ := iamtext.ParseArn(text)
		if check.Account.Matches(given.Account) && iamtext.CheckPartition(faults, path, text, p.Region) && p.Account != "" &&
			given.Account != p.Account {
			faults.Add(path, text, "is not in the platform's account, "+p.Account, remedy)
		}
	}
	const byName = "give the policy's name alone, which is looked for in that account"
	checkOwn(fault.At("iam", "permissionsBoundary"), p.Iam.PermissionsBoundary, byName)
	for _, name := range sortedKeys(p.Identities) {
		identity := p.Identities[name]
		checkOwn(fault.At("identities", name, "permissionsBoundary"), identity.PermissionsBoundary, byName)
		if identity.Binding != constructs.Irsa {
			checkOwn(fault.At("identities", name, "roleArn"), identity.RoleArn, "give another account's role as targetRoleArn")
		}
	}
}

func (p *Platform) checkRoleNames(faults *fault.List) {
	holders := map[string]fault.Path{}
	claim := func(name string, keys ...string) {
		if name == "" {
			return
		}
		path := append(fault.At(keys...), "roleName")
		if first, taken := holders[strings.ToLower(name)]; taken { // IAM does not tell names apart by case
			faults.Add(path, name, "is taken by "+first.String(), "give each role a name of its own")
		}
		holders[strings.ToLower(name)] = path
		if !strings.HasPrefix(name, p.Iam.NamePrefix) {
			faults.Warn(path, name, "is used as it is, without iam.namePrefix",
				"write "+p.Iam.NamePrefix+name+" if your organisation demands the prefix")
		}
	}
	if p.Cluster != nil {
		claim(p.Cluster.RoleName, "cluster")
	}
	for _, name := range sortedKeys(p.NodeGroups) {
		claim(p.NodeGroups[name].RoleName, "nodeGroups", name)
	}
	for _, name := range sortedKeys(p.Identities) {
		claim(p.Identities[name].RoleName, "identities", name)
	}
}

func (p *Platform) checkNodeProxy(faults *fault.List, r *resolution) {
	if p.NodeProxy == nil && p.CaBundle == "" {
		return
	}
	for _, name := range sortedKeys(p.NodeGroups) {
		faults.Nest(fault.At("nodeGroups", name), p.ValidateNodes(p.NodeGroups[name].NodeGroupOptions))
	}
	if r.RunsNomad {
		faults.Nest(fault.At("nomad"), p.ValidateNomad())
	}
	// A network of Drydock's has NAT or the endpoint.
	namesAuthEndpoint := func(host string) bool {
		return strings.Contains(host, "eks-auth") || strings.HasSuffix(host, "api.aws")
	}
	if p.NodeProxy != nil && p.Network.Existing != nil && r.UsesPodIdentity() &&
		!slices.ContainsFunc(p.NodeProxy.NoProxy, namesAuthEndpoint) {
		faults.Warn(fault.At("nodeProxy"), "",
			"cannot be given to the Pod Identity agent, so pods get credentials only if nodes reach eks-auth directly",
			"give the VPC an eks-auth endpoint and list eks-auth."+p.Region+".api.aws in noProxy, or use `binding: irsa`")
	}
}

func (p *Platform) checkAssumedRole(faults *fault.List) {
	path := fault.At("assumeRole")
	role, _ := iamtext.ParseArn(p.AssumeRole)
	if check.RoleArn.Matches(p.AssumeRole) && iamtext.CheckPartition(faults, path, p.AssumeRole, p.Region) && p.Account != "" && role.Account != p.Account {
		faults.Add(path, p.AssumeRole, "is not in "+p.Account+", the only account that the stacks may touch", "name a role of that account, or correct `account`")
	}
}
