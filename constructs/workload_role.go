package constructs

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/ekspodidentityassociation"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/tftext"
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

// associationSeconds is how long EKS may take to act on a new association. No call tells when it has.
const associationSeconds = 15

// Annotations returns what a service account must carry to get the role.
func (b Binding) Annotations(roleArn string) map[string]string {
	if b == Irsa {
		return map[string]string{"eks.amazonaws.com/role-arn": roleArn}
	}
	return map[string]string{}
}

func checkBinding(faults *fault.List, binding Binding) {
	check.OneOf(faults, fault.At("binding"), binding, PodIdentity, Irsa)
}

func (c Cluster) checkBindable(faults *fault.List, binding Binding) {
	if binding == Irsa {
		requireCluster(faults, "OidcIssuer", c.OidcIssuer)
	}
}

// serviceAccount names the pods that get a role.
type serviceAccount struct{ namespace, name string }

func (a serviceAccount) subject() string {
	return "system:serviceaccount:" + a.namespace + ":" + a.name
}

// identity is a role for a service account. The role's trust, the binding and
// the chart or add-on all take the account from here, so they cannot differ.
type identity struct {
	*role
	cluster Cluster
	account serviceAccount
	binding Binding
	// site holds its resources.
	site resourceScope
	// targetRoleArn and untagged are settings of its Pod Identity association.
	targetRoleArn string
	untagged      bool
}

// newIdentity creates a role that only the account's pods in this cluster can
// assume. Under IRSA it also trusts siblings, which an add-on annotates alike.
func (s resourceScope) newIdentity(cluster Cluster, account serviceAccount, binding Binding, siblings ...string) *identity {
	i := &identity{site: s, cluster: cluster, account: account, binding: binding}
	i.createRole(roleSettings{}, siblings...)
	return i
}

func (i *identity) createRole(own roleSettings, siblings ...string) {
	s, cluster, account := i.site, i.cluster, i.account
	accountID := *s.caller().AccountId()
	trust := iampolicy.Statement{
		Principal: map[string]string{"Service": "pods.eks.amazonaws.com"},
		Action:    []string{"sts:AssumeRole", "sts:TagSession"},
		Condition: iampolicy.Condition{"StringEquals": {
			"aws:RequestTag/eks-cluster-arn":            {s.arn("eks:" + cluster.Region + ":" + accountID + ":cluster/" + cluster.Name)},
			"aws:RequestTag/kubernetes-namespace":       {account.namespace},
			"aws:RequestTag/kubernetes-service-account": {account.name},
		}},
	}
	if i.untagged { // nothing else in the request names the pods
		trust.Condition = iampolicy.If("StringEquals", "aws:SourceAccount", accountID)
	}
	if i.binding == Irsa {
		issuer := *cdktf.Fn_Trimprefix(&cluster.OidcIssuer, new("https://"))
		subjects := []string{account.subject()}
		for _, sibling := range siblings {
			subjects = append(subjects, serviceAccount{account.namespace, sibling}.subject())
		}
		trust = iampolicy.Statement{
			Principal: map[string]string{"Federated": s.arn("iam::" + accountID + ":oidc-provider/" + issuer)},
			Action:    []string{"sts:AssumeRoleWithWebIdentity"},
			Condition: iampolicy.Condition{"StringEquals": {issuer + ":aud": {irsaAudience}, issuer + ":sub": subjects}},
		}
	}
	i.role = s.newRoleAs(own, cluster.Name+"-"+account.name, trust)
}

// bind completes the identity once it has its policies, and returns what its
// pods must wait for: one that starts too early never gets credentials.
func (i *identity) bind() []dependable {
	var ready []dependable
	if i.resource != nil {
		ready = append([]dependable{i.resource}, i.grants...)
	}
	if i.binding == Irsa {
		return ready
	}
	s := i.site
	config := &ekspodidentityassociation.EksPodIdentityAssociationConfig{
		Provider: s.provider, ClusterName: &i.cluster.Name, RoleArn: &i.arn,
		Namespace: &i.account.namespace, ServiceAccount: &i.account.name, TargetRoleArn: tftext.Ptr(i.targetRoleArn),
	}
	if i.untagged {
		config.DisableSessionTags = true
	}
	if i.resource == nil || i.targetRoleArn != "" { // otherwise its role is all that it has to wait for
		config.DependsOn = s.after(i.grants...)
	}
	association := ekspodidentityassociation.NewEksPodIdentityAssociation(s.scope, new("association"), config)
	return append(ready, association, s.pause("association-settles", associationSeconds, *association.AssociationId(), i.arn))
}

func (i *identity) annotations() map[string]string { return i.binding.Annotations(i.arn) }

// chartValues have a chart create the service account.
func (i *identity) chartValues() Values {
	return Values{"create": true, "name": i.account.name, "annotations": i.annotations()}
}
