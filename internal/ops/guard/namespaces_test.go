package guard_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/test/pretend"
	"github.com/drydock/drydock/test/synth"
)

var noNamespace = with(apps, "namespaces: {apps: {}}\n", "")

func TestANamespaceWithContentIsNotDeleted(t *testing.T) {
	const deletes = " namespaces.apps: would delete the namespace apps, which holds Secret apps/key"
	p := pretend.Deployed(t, apps)
	try(t, p, quiet("empty", noNamespace))
	p.Account.Kubernetes.Add(guard.Object{Kind: "Secret", Namespace: "apps", Name: "key"})
	handedOver := with(apps, "apps: {}", "apps: {existing: true}")
	try(t, p,
		finds("removed", noNamespace, "refused"+deletes+"\n    To keep it, hand it over"),
		finds("renamed", with(apps, "apps: {}", "web: {}"), "refused"+deletes),
		finds("given up", noNamespace+"giveUp: [namespaces]", "allowed"+deletes),
		quiet("handed over", handedOver),
	)
	try(t, p.Deploy(), quiet("removed once it is handed over", noNamespace))
}

func TestANamespaceGoesWithWhatTheSameDeployRemoves(t *testing.T) {
	p := pretend.Deployed(t, db+"identities: {reader: {namespace: apps, policies: [AmazonS3ReadOnlyAccess]}}\n")
	p.Account.Kubernetes.Add(guard.Object{Kind: "Deployment", Namespace: "apps", Name: "db", Release: "apps/db"})
	p.Account.Kubernetes.Add(guard.Object{Kind: "ServiceAccount", Namespace: "apps", Name: "reader"})
	try(t, p, quiet("all ours", noNamespace))
	p.Account.Kubernetes.Add(guard.Object{Kind: "Deployment", Namespace: "apps", Name: "theirs", Release: "apps/theirs"})
	try(t, p, finds("another's release", noNamespace, "refused namespaces.apps: would delete the namespace apps, which holds Deployment apps/theirs\n"))
}

func TestANamespaceThatExistsIsTakenOver(t *testing.T) {
	p := pretend.Deployed(t, noNamespace).Edit(apps)
	existing := func(want ...string) {
		t.Helper()
		verdict, err := p.Guard().Verdict(t.Context(), "addons")
		if synth.Must(t, err); !slices.Equal(verdict.Existing, want) {
			t.Errorf("it takes over %v, not %v", verdict.Existing, want)
		}
	}
	existing()
	p.Account.Kubernetes.Live = []guard.Namespace{{Name: "other"}, {Name: "apps"}}
	existing("addons/namespaces/apps/namespace")
	p.Deploy()
	existing()
}

func TestALabelThatWouldStayIsNamed(t *testing.T) {
	const stays = "refused namespaces.apps: would keep the labels team, which were set before Drydock shared them with others\n" +
		"    Remove them once by hand: `kubectl label namespace apps team-`."
	labelled := with(apps, "apps: {}", "apps: {labels: {team: a}}")
	p := pretend.Deployed(t, labelled)
	p.Account.Kubernetes.Live = []guard.Namespace{{Name: "apps"}, {Name: "other", Shared: []string{"labels.team"}}}
	try(t, p, quiet("only ours", apps))
	p.Account.Kubernetes.Live[0].Shared = []string{"labels.team"}
	try(t, p, quiet("kept", labelled), finds("dropped", apps, stays))

	// As a version with no guard left it.
	p.Rewrite("addons", func(address string, attributes map[string]any) bool {
		if strings.HasPrefix(address, "kubernetes_namespace_v1.") {
			attributes["metadata"] = []any{map[string]any{"name": "apps", "labels": map[string]string{"team": "a"}}}
		}
		return !strings.HasPrefix(address, "kubernetes_labels.") && !strings.HasPrefix(address, hook.GuardType)
	})
	try(t, p, quiet("kept in an upgrade", labelled), finds("dropped in an upgrade", apps, stays))
}
