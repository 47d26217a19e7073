package plan_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/ops/plan"
)

func update(kind, before, after, more string) string {
	return change(kind, "update", fmt.Sprintf(`, "before": %s, "after": %s %s`, before, after, more))
}

func TestChangedAttributesAreShown(t *testing.T) {
	got := read(t, "nodes", update("aws_eks_node_group",
		`{"same": 1, "status": "ACTIVE", "labels": {"a": "1"}, "zones": ["a"], "launch_template": [{"version": "1"}], "policy": "`+strings.Repeat("x", 200)+`"}`,
		`{"same": 1, "labels": {"b": "2"}, "zones": ["a", "b"], "launch_template": [{}], "policy": "`+strings.Repeat("y", 200)+`"}`,
		`, "after_unknown": {"status": true, "launch_template": [{"version": true}]}`)).Changes[0].Attributes
	const want = `[labels.a: "1" -> (none) labels.b: (none) -> "2" launch_template.version: "1" -> (known after the apply) policy changes (202 bytes) zones: ["a"] -> ["a","b"]]`
	if fmt.Sprint(got) != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
}

func TestSecretsNeverAppear(t *testing.T) {
	for _, c := range []struct{ kind, values, marks string }{
		{"helm_release", `{"values": ["password: SECRET"]}`, "{}"},
		{"helm_release", `{"metadata": {"values": "SECRET", "notes": "log in with SECRET"}, "set": [{"value": "SECRET"}, {"value": "SECRET"}]}`, "{}"},
		{"aws_eks_addon", `{"configuration_values": "SECRET"}`, "{}"},
		{"aws_launch_template", `{"user_data": "SECRET"}`, "{}"},
		{"aws_any", `{"password": "SECRET"}`, `{"password": true}`},
		{"aws_any", `{"keys": ["plain", "SECRET"]}`, `{"keys": [false, true]}`},
		{"aws_any", `{"login": [{"key": "SECRET"}]}`, `{"login": true}`},
		{"aws_any", `{"login": [{"key": "SECRET"}]}`, `{"login": [true]}`},
		{"aws_any", `{"login": [{"key": "plain"}, {"key": "SECRET"}]}`, `{"login": [{}, {"key": true}]}`},
		{"aws_any", `{"key": "SECRET"}`, "true"},
	} {
		// Either side's mark is enough.
		for _, side := range []string{"before", "after"} {
			summary := plan.Summary{read(t, "addons", update(c.kind, c.values, strings.ReplaceAll(c.values, "SECRET", "SECRET2"), `, "`+side+`_sensitive": `+c.marks))}
			asJSON, err := json.Marshal(summary)
			if text := summary.String(); err != nil || strings.Contains(text+string(asJSON), "SECRET") || !strings.Contains(text, "changes (not shown)") {
				t.Errorf("%+v is shown as %v\n%s%s", c, err, text, asJSON)
			}
		}
	}
}

func TestEffects(t *testing.T) {
	hyperPod := func(count int) string { return fmt.Sprintf(`{"template_body": %s}`, template("a", "s", count)) }
	for resource, want := range map[string]string{
		change("aws_autoscaling_group", "delete", ""):                                                             "stops its machines",
		change("aws_eks_access_entry", "delete", ""):                                                              "takes its access to the cluster away",
		change("kubernetes_namespace_v1", "forget", ""):                                                           "",
		update("aws_eks_node_group", `{"tags": {"a": "1"}}`, `{}`, ""):                                            "",
		update("aws_eks_node_group", `{"release_version": "1"}`, `{"release_version": "2"}`, ""):                  "replaces its machines, a few at a time",
		update("aws_autoscaling_group", `{"desired_capacity": 2}`, `{"desired_capacity": 5}`, ""):                 "",
		update("aws_autoscaling_group", `{"desired_capacity": 5}`, `{"desired_capacity": 2}`, ""):                 "stops 3 of its machines",
		update("aws_cloudformation_stack", hyperPod(4), hyperPod(3), ""):                                          "stops 1 of its machines",
		update("aws_cloudformation_stack", hyperPod(4), `{}`, ""):                                                 "",
		update("aws_eks_cluster", `{"vpc_config": [{"public_access_cidrs": ["a"]}]}`, `{"vpc_config": [{}]}`, ""): "changes who can reach the Kubernetes API, perhaps you",
	} {
		if got := read(t, "nodes", resource).Changes[0].Effect; got != want {
			t.Errorf("%s has the effect %q, not %q", resource, got, want)
		}
	}
}

func TestAFreshClonesKubeconfigIsNoChange(t *testing.T) {
	if got := read(t, "cluster", change("local_sensitive_file", "create", "")); got.Changed() {
		t.Errorf("got %+v", got)
	}
}

func TestTheGuardsLossesAndNewNamesReachTheSummary(t *testing.T) {
	summary := plan.Summary{read(t, "addons", change("helm_release", "delete", ""), change("aws_iam_role", "delete", ""))}
	summary.Annotate(guard.Findings{
		{Stack: "addons", Address: summary[0].Changes[0].Address, Loses: "claims"},
		{Stack: "volumes", Address: summary[0].Changes[1].Address, Loses: "another stack's"},
	}, map[string]string{"nodeGroups.web": "nodeGroups.front", "nodeGroups.we": "nodeGroups.wrong"})
	const want = "[nodeGroups.front: destroy helm_release.managed_web_x_0123ABCD: LOSES the claims]"
	if got := fmt.Sprint(summary.Losses()); got != want || summary.Err() == nil || summary.Blocked() != nil {
		t.Errorf("the losses are %s, and the error is %v", got, summary.Err())
	}
}

func TestWhatHelmAndCloudWatchDoUnseenIsSaid(t *testing.T) {
	controller := func(version string) string {
		return `{"chart": "aws-load-balancer-controller", "version": "` + version + `"}`
	}
	for resource, want := range map[string]string{
		update("helm_release", controller("3.4.0"), controller("3.5.0"), ""):                            "leaves its CustomResourceDefinitions as they are",
		update("aws_cloudwatch_log_group", `{"retention_in_days": 0}`, `{"retention_in_days": 90}`, ""): "deletes the logs that are older",
	} {
		if got := read(t, "addons", resource).Changes[0].Effect; !strings.Contains(got, want) {
			t.Errorf("%s has the effect %q, without %q", resource, got, want)
		}
	}
}
