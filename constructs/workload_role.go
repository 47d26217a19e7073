package constructs

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/check"
	"github.com/drydock/drydock/internal/iampolicy"
)

// Binding is how pods get an IAM role.
type Binding string

// The bindings.
const (
	PodIdentity Binding = "podIdentity"
	// Irsa needs a cluster that has an OIDC provider: see EksClusterOptions.Irsa.
	Irsa Binding = "irsa"
)

const irsaAudience = "sts.amazonaws.com"

// serviceAccount names the pods that get a role.
type serviceAccount struct{ namespace, name string }

func checkBinding(faults *fault.List, binding Binding) {
	check.OneOf(faults, fault.At("binding"), binding, PodIdentity, Irsa)
}

func (c Cluster) checkBindable(faults *fault.List, binding Binding) {
	if binding == Irsa {
		requireCluster(faults, "OidcIssuer", c.OidcIssuer)
	}
}

// workloadRole creates a role that only the account's pods in this cluster can assume.
func (s site) workloadRole(cluster Cluster, account serviceAccount, binding Binding) *role {
	name, accountID := cluster.Name+"-"+account.name, *s.caller().AccountId()
	if binding == Irsa {
		issuer := *cdktf.Fn_Trimprefix(&cluster.OidcIssuer, new("https://"))
		return s.newRole(name, iampolicy.Statement{
			Principal: map[string]string{"Federated": s.arn("iam::" + accountID + ":oidc-provider/" + issuer)},
			Action:    []string{"sts:AssumeRoleWithWebIdentity"},
			Condition: iampolicy.Condition{"StringEquals": {
				issuer + ":aud": {irsaAudience},
				issuer + ":sub": {"system:serviceaccount:" + account.namespace + ":" + account.name},
			}},
		})
	}
	return s.newRole(name, iampolicy.Statement{
		Principal: map[string]string{"Service": "pods.eks.amazonaws.com"},
		Action:    []string{"sts:AssumeRole", "sts:TagSession"},
		Condition: iampolicy.Condition{"StringEquals": {
			"aws:RequestTag/eks-cluster-arn":            {s.arn("eks:" + cluster.Region + ":" + accountID + ":cluster/" + cluster.Name)},
			"aws:RequestTag/kubernetes-namespace":       {account.namespace},
			"aws:RequestTag/kubernetes-service-account": {account.name},
		}},
	})
}
