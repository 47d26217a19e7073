package stacks_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/input/place"
	"github.com/drydock/drydock/test/synth"
)

func TestExternalSecretsReadsOnlyWhatIsListed(t *testing.T) {
	addons := variant(t, "03-istio", "", "  ebsCsi: {}", "  ebsCsi: {}\n  externalSecrets: {secrets: [prod/db]}").Stack("addons")
	const release = "helm_release.external-secrets_*"
	policy := addons.One("aws_iam_role_policy.external-secrets_*").At("policy").Text()
	requireContains(t, policy, `:secret:prod/db-??????"`)
	if strings.Contains(policy, "ssm:") || strings.Contains(policy, "kms:") {
		t.Errorf("the role may read more than secrets:\n%s", policy)
	}
	for _, earlier := range []string{
		"helm_release.load-balancer-controller_*", "kubernetes_namespace_v1.external-secrets_*",
		"aws_eks_pod_identity_association.external-secrets_*",
	} {
		addons.RequireOrder(earlier, release)
	}
	addons.RequireOrder(release, "helm_release.charts_*")
	if got := place.Of("addons", addons.One(release).Address); got != "addons.externalSecrets" {
		t.Errorf("the release is placed at %s", got)
	}
}

func TestExternalSecretsMistakes(t *testing.T) {
	const base = "name: demo\nregion: us-west-2\ncluster: {version: '1.36'}\nnodeGroups: {a: {instanceTypes: [m7i.large], min: 2}}\n" +
		"network: {zones: [us-west-2a, us-west-2b], nat: %s}\naddons: {externalSecrets: {%s}}\n%s"
	for _, c := range []struct{ nat, options, more, want string }{
		{"single", "", "", "can read nothing"},
		{"single", "secrets: [a b]", "", "is not the name or the ARN of a secret"},
		{"single", "secrets: [a]", "namespaces: {external-secrets: {}}", "belongs to addons.externalSecrets"},
		{"single", "secrets: [a]", "identities: {external-secrets: {namespace: external-secrets}}", "already belongs to addons.externalSecrets"},
		{"none", "secrets: [a]", "", "set imageMirror"},
	} {
		_, faults := config.Load(synth.Project(t, fmt.Sprintf(base, c.nat, c.options, c.more)))
		requireContains(t, fmt.Sprint(faults), c.want)
	}
}
