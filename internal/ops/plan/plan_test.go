package plan_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/ops/plan"
)

// change is a resource change as `terraform show -json` gives it.
func change(kind, actions, more string) string {
	return fmt.Sprintf(`{"address": "%s.managed_web_x_0123ABCD", "mode": "managed", "type": %[1]q, "change": {"actions": ["%s"] %s}}`, kind, strings.ReplaceAll(actions, " ", `","`), more)
}

func read(t *testing.T, stack string, changes ...string) plan.Stack {
	t.Helper()
	var full tfjson.Plan
	if err := json.Unmarshal([]byte(`{"format_version": "1.2", "resource_changes": [`+strings.Join(changes, ",")+`]}`), &full); err != nil {
		t.Fatal(err)
	}
	return plan.Read(stack, &full)
}

func TestSummary(t *testing.T) {
	got := plan.Summary{
		read(t, "network", change("aws_vpc", "no-op", "")),
		read(t, "nodes",
			change("aws_iam_role", "delete", ""),
			change("aws_eks_node_group", "create delete", `, "replace_paths": [["subnet_ids"], ["remote_access", 0, "ec2_ssh_key"]]`),
			change("helm_release", "update", `, "before": {"version": 1}`),
			change("aws_launch_template", "create", ""),
			change("aws_subnet", "no-op", `, "importing": {"id": "subnet-1"}`)),
		{Name: "addons", Waiting: []string{"nodes"}},
	}
	const want = `network: no changes
nodes: 1 to import, 1 to create, 1 to change, 1 to replace, 1 to destroy
  import   nodeGroups.web (aws_subnet.managed_web_x_0123ABCD)
  create   nodeGroups.web (aws_launch_template.managed_web_x_0123ABCD)
  change   nodeGroups.web (helm_release.managed_web_x_0123ABCD): may restart its pods
  replace  nodeGroups.web (aws_eks_node_group.managed_web_x_0123ABCD), forced by remote_access.0.ec2_ssh_key, subnet_ids: replaces its machines, the new ones first
  destroy  nodeGroups.web (aws_iam_role.managed_web_x_0123ABCD)
addons: waiting for nodes
`
	if got.String() != want || got.Err() != nil {
		t.Errorf("the summary is\n%swith the error %v", got, got.Err())
	}
}

func template(name, subnet string, count int) []byte {
	text, _ := json.Marshal(hyperpod.NewTemplate(hyperpod.Cluster{
		ClusterName: name, VpcConfig: hyperpod.VpcConfig{Subnets: []string{subnet}}, InstanceGroups: []hyperpod.InstanceGroup{{InstanceCount: count}},
	}))
	return text
}

func TestWhatFailsAPlan(t *testing.T) {
	hyperPod := func(after []byte) string {
		return change("aws_cloudformation_stack", "update", fmt.Sprintf(`, "before": {"template_body": %s}, "after": {"template_body": %s}`, template("a", "s", 1), after))
	}
	version := func(kind, before, after string) string {
		return change(kind, "update", fmt.Sprintf(`, "before": {"version": %q}, "after": {"version": %q}`, before, after))
	}
	sizes := func(least, most, desired int) string {
		return change("aws_eks_node_group", "update", fmt.Sprintf(`, "after": {"scaling_config": [{"min_size": %d, "max_size": %d, "desired_size": %d}]}`, least, most, desired))
	}
	replaced := func(kind, actions, argument, name string) string {
		return change(kind, actions, fmt.Sprintf(`, "before": {%q: "web"}, "after": {%[1]q: %s}`, argument, name))
	}
	const pin = `, "before": {"triggers_replace": ["/aws/service/bottlerocket/aws-k8s-1.36/arm64/latest/image_id"]}`
	for _, c := range []struct {
		stack   string
		changes []string
		want    string
	}{
		{"cluster", []string{change("aws_eks_cluster", "delete create", `, "replace_paths": [["role_arn"]]`)}, "forced by role_arn: LOSES the cluster"},
		{"cluster", []string{change("aws_kms_key", "delete", "")}, "LOSES the key"},
		{"lustre", []string{change("aws_fsx_lustre_file_system", "create delete", "")}, "LOSES the file system"},
		{"efs", []string{change("aws_efs_file_system", "delete", "")}, "LOSES the file system"},
		{"lustre", []string{change("aws_s3_bucket", "delete", "")}, "LOSES the bucket"},
		{"hyperpod", []string{strings.ReplaceAll(change("aws_s3_bucket", "delete", ""), "managed_web", "hyperpod_scripts")}, ""},
		{"nodes", []string{change("aws_iam_role", "delete create", `, "importing": {"id": "r"}`)}, "replace aws_iam_role.managed_web_x_0123ABCD, once imported"},
		{"hyperpod", []string{hyperPod(template("b", "s", 1))}, "ClusterName in template_body: LOSES the HyperPod cluster"},
		{"hyperpod", []string{hyperPod(template("a", "t", 1))}, "VpcConfig in template_body"},
		{"hyperpod", []string{hyperPod(template("a", "s", 2))}, ""},
		{"cluster", []string{version("aws_eks_cluster", "1.35", "1.36"), version("aws_eks_node_group", "1.35", "1.36")}, ""},
		{"cluster", []string{version("aws_eks_cluster", "1.36", "1.35"), version("aws_eks_node_group", "1.36", "1.36")}, "nodes at 1.36 would be newer"},
		{"cluster", []string{version("aws_eks_cluster", "1.36", "1.35"), change("terraform_data", "no-op", pin)}, "nodes at 1.36 would be newer"},
		{"nodes", []string{sizes(3, 5, 2)}, "minSize=3,maxSize=5,desiredSize=3"},
		{"nodes", []string{sizes(1, 2, 4)}, "the maximum of 2 leaves out the desired size of 4"},
		{"nodes", []string{sizes(2, 5, 2)}, ""},
		{"nodes", []string{replaced("aws_eks_node_group", "create delete", "node_group_name", `"web"`)}, "change `groupName` in the same edit"},
		{"nodes", []string{replaced("aws_autoscaling_group", "create delete", "name", `"web"`)}, "change `groupName` in the same edit"},
		{"nodes", []string{replaced("aws_eks_node_group", "create delete", "node_group_name", `"web-2"`)}, ""},
		{"nodes", []string{replaced("aws_eks_node_group", "create delete", "node_group_name", "null")}, ""},
		{"nodes", []string{replaced("aws_eks_node_group", "delete create", "node_group_name", `"web"`)}, ""},
	} {
		err := plan.Summary{read(t, c.stack, c.changes...)}.Err()
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v gives %v; want %q", c.changes, err, c.want)
		}
	}
}
