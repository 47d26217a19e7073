package guard_test

import (
	"context"
	"encoding/json"
	"path/filepath"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/test/pretend"
	"github.com/drydock/drydock/test/synth"
)

const twoModules = network + `modules:
  store: {source: "git::https://git.example/store", inputsFrom: {vpc_id: network.vpc_id}}
  users: {source: "git::https://git.example/users", inputsFrom: {host: store.host}}
`

// withModules gives each module's state a database, and the stack that it has read.
func withModules(t *testing.T) *pretend.Project {
	p := pretend.Deployed(t, twoModules)
	for stack, read := range map[string]string{"store": "network", "users": "store"} {
		name, _ := filepath.Rel(p.Path(""), p.StateFile(stack))
		var state map[string]any
		synth.Must(t, json.Unmarshal(p.Read(name), &state))
		state["resources"] = append(state["resources"].([]any),
			map[string]any{"module": "module." + stack, "mode": "managed", "type": "aws_db_instance", "name": "main", "instances": []struct{}{{}}},
			map[string]any{"mode": "data", "type": "terraform_remote_state", "name": read + "-state", "instances": []struct{}{{}}})
		text, _ := json.Marshal(state)
		p.Write(name, string(text))
	}
	return p
}

func TestARemovedModuleIsNeitherOrphanedNorLost(t *testing.T) {
	p := withModules(t)
	try(t, p,
		quiet("unchanged", twoModules),
		finds("removed", network, "refused store, users: the configuration no longer has these stacks"),
		finds("retired", network+"retire: [users, store]", "refused modules.users: would delete module.users.aws_db_instance.main", "refused modules.store:"),
		finds("given up", network+"retire: [users, store]\ngiveUp: [modules]", "allowed modules.users:", "allowed modules.store:"),
		finds("in the wrong order", network+unprotected+"retire: [store, users]", "allowed modules.store:", "refused retire: would empty store before users", "allowed"),
	)
	if dropped := p.Edit(network).Guard().Dropped(); len(dropped) != 2 || dropped[0] != "store" {
		t.Errorf("a destroy would go by the order %v", dropped)
	}
}

func TestAnEditOfAModuleIsJudgedByItsPlan(t *testing.T) {
	p := withModules(t)
	change := func(resourceType, key string, actions ...tfjson.Action) *tfjson.ResourceChange {
		return &tfjson.ResourceChange{
			Address: "module.store." + resourceType + ".main" + key, ModuleAddress: "module.store", Mode: tfjson.ManagedResourceMode, Type: resourceType,
			Change: &tfjson.Change{Actions: actions},
		}
	}
	platform := p.Guard()
	platform.Plan = func(_ context.Context, stack string) (*tfjson.Plan, error) {
		return map[string]*tfjson.Plan{"store": {ResourceChanges: []*tfjson.ResourceChange{
			change("aws_db_instance", `["a"]`, tfjson.ActionDelete, tfjson.ActionCreate), change("aws_s3_bucket", "", tfjson.ActionDelete),
			change("aws_dynamodb_table", "", tfjson.ActionUpdate), change("aws_security_group", "", tfjson.ActionDelete),
		}}}[stack], nil
	}
	findings, err := platform.CheckDeploy(t.Context(), "")
	expect(t, "an edit", findings, err,
		`refused modules.store: would replace the database module.store.aws_db_instance.main["a"]`, "refused modules.store: would delete the bucket")
}

func TestManifestsKeepANamespaceThatOthersUse(t *testing.T) {
	const (
		manifests = nodes + "manifests: {own: {path: own.yaml}}\n"
		namespace = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: own}}\n"
		other     = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: other}}\n"
		settings  = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: own}}\n"
		kept      = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}\n"
	)
	p := pretend.New(t, nodes)
	p.Write("own.yaml", namespace+other+settings+kept)
	p.Edit(manifests).Deploy()
	p.Account.Kubernetes.Add(guard.Object{Kind: "ConfigMap", Namespace: "own", Name: "settings", Release: "default/own"})
	p.Write("own.yaml", other+kept)
	try(t, p, quiet("with only its own objects", manifests+"# 1"), quiet("the whole entry", nodes))
	p.Account.Kubernetes.Add(guard.Object{Kind: "Secret", Namespace: "own", Name: "theirs"})
	const refusal = "refused manifests.own: would delete the Namespace own, and with it Secret own/theirs"
	try(t, p, finds("from the files", manifests+"# 1", refusal), finds("the whole entry", nodes, refusal))
}
