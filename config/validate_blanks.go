package config

import (
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/yamlfile"
)

const (
	orNone    = "list some, write [] for none, or remove the key to get the default"
	orDefault = "give it a value, or remove the key if that is meant"
	otherKey  = "another key would encrypt the data"
	anyCaller = "Drydock would act as whoever the environment names"
	always    = "the statement would apply without any condition"
)

// widerDefaults are the keys whose default gives more than a value would. One that is
// written with no value, as when its last item is commented out, is not taken as left out.
var widerDefaults = []struct{ keys, consequence, remedy string }{
	{"account", "any account could be deployed to", orDefault},
	{"profile", anyCaller, orDefault},
	{"assumeRole", anyCaller, orDefault},
	{"state.s3.assumeRole", "the state would be reached as the platform's own caller", orDefault},
	{"state.s3.keyPrefix", "the state would be looked for at the top of the bucket", orDefault},
	{"iam.permissionsBoundary", "roles would have no boundary", orDefault},
	{"identities.*.permissionsBoundary", "the role would not have a boundary of its own", orDefault},
	{"cluster.identityProvider.requiredClaims", "every token of the provider would be accepted", orDefault},
	{"cluster.access.*.policies.*.namespaces", "the policy would cover the whole cluster",
		"list some; to grant the whole cluster, remove this key"},
	{"nodeGroups.*.allow.*.conditions", always, orDefault},
	{"addons.vpcCni.binding", "every node's role would have the CNI's rights", orDefault},
	{"kmsKeyArn", otherKey, orDefault},
	{"waivers.*.path", "the rule would be waived everywhere", orDefault},
	{"network.nat", "private subnets would get a way to the internet", orDefault},
	{"cluster.privateAccessCidrs", "the whole VPC would be admitted to the API", orNone},
	{"cluster.egressCidrs", "nodes and pods could send to any address", orNone},
	{"nodeGroups.*.diskKmsKeyArn", otherKey, orDefault},
	{"nodeGroups.*.spotMaxPrice", "there would be no limit to the price", orDefault},
	{"nodeGroups.*.subnetIds", "the nodes would be in every zone", orDefault},
	{"cluster.access.*.namespaces", "the policy would cover the whole cluster", "list some, or remove the entry; to grant the whole cluster, remove this key"},
	{"identities.*.namespace", "pods in the namespace default would get the role", orDefault},
	{"identities.*.serviceAccount", "the account with the identity's name would get the role", orDefault},
	{"identities.*.allow.*.conditions", always, orDefault},
	{"addons.*.allow.*.conditions", always, orDefault},
	{"addons.eks.*.allow.*.conditions", always, orDefault},
	{"lustre.repositories.*.prefix", "the whole bucket would be linked", orDefault},
	{"lustre.repositories.*.import", "every change in S3, deletions too, would reach the file system", orNone},
	{"lustreFileSystems.*.repositories.*.prefix", "the whole bucket would be linked", orDefault},
	{"lustreFileSystems.*.repositories.*.import", "every change in S3, deletions too, would reach the file system", orNone},
	{"lustreFileSystems.*.kmsKeyArn", otherKey, orDefault},
	{"nomad.ingress.certificateArn", "the load balancer would serve plain HTTP", orDefault},
	{"nomad.ingress.cidrs", "the whole VPC would be admitted", orDefault},
	{"nomad.efs.volumes.*.permissions", "the folder would get the mode 750", orDefault},
	{"state.s3.kmsKeyArn", otherKey, orDefault},
	{"*.kmsKeyArn", otherKey, orDefault},
	{"addons.ebsCsi.kmsKeyArn", otherKey, orDefault},
	{"nomad.efs.kmsKeyArn", otherKey, orDefault},
}

// renamedSections are those whose entries take `renamedFrom`.
var renamedSections = []string{
	"charts", "nodeGroups", "identities", "cluster.access", "hyperpod.instanceGroups", "lustre.repositories", "nomad.efs.volumes",
	"lustreFileSystems.*.repositories",
}

// checkBlanks needs the document, since the platform cannot tell a blank key from an absent one.
func (p *Platform) checkBlanks(document *yamlfile.Document) fault.List {
	var faults fault.List
	blanks := func(keys string) []fault.Path { return document.Blanks(strings.Split(keys, ".")) }
	refuse := func(path fault.Path, consequence, remedy string) {
		faults.Add(path, "", "is empty, so "+consequence, remedy)
	}
	for _, wider := range widerDefaults {
		for _, path := range blanks(wider.keys) {
			refuse(path, wider.consequence, wider.remedy)
		}
	}
	for _, l := range p.lustreSections() {
		for _, path := range document.Blanks(l.at("repositories", "*", "export")) {
			if l.Repositories[path[len(path)-2]].Bucket == "" { // nothing is exported to the user's own by default
				refuse(path, "new and changed files would be written to S3", orNone)
			}
		}
	}
	for _, section := range renamedSections {
		for _, path := range blanks(section + ".*.renamedFrom") {
			refuse(path, "the entry would be replaced by a new one", orDefault)
		}
	}
	return faults
}
