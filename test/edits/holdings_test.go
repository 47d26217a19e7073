package edits_test

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// This file is the test's own statement of what a platform has to lose. It must not ask the guard.

type worth int

const (
	nothing worth = iota
	// data cannot be made again.
	data
	// uptime is that of machines whose group stays.
	uptime
	// service is a group of machines, a connection, or somebody's access.
	service
	// footing is what running things stand on, and the deployer's own access. No setting gives it up.
	footing
)

// holding is a thing that a resource holds.
type holding struct {
	worth
	stack    string
	resource tfstate.Resource
}

// fixedForLife gives the arguments whose change makes AWS or Kubernetes start afresh.
var fixedForLife = map[string]struct {
	worth
	arguments []string
}{
	"aws_eks_cluster":            {data, []string{"name", "role_arn", "kubernetes_network_config"}},
	"aws_fsx_lustre_file_system": {data, []string{"subnet_ids", "deployment_type", "storage_type", "kms_key_id"}},
	"aws_efs_file_system":        {data, []string{"availability_zone_name", "performance_mode", "kms_key_id"}},
	"aws_s3_bucket":              {data, []string{"bucket", "bucket_prefix"}},
	"aws_kms_key":                {data, nil},
	"aws_eks_node_group":         {service, []string{"subnet_ids", "instance_types", "capacity_type", "ami_type"}},
	"aws_autoscaling_group":      {service, []string{"name", "name_prefix"}},
	"aws_nat_gateway":            {service, []string{"subnet_id"}},
}

// holdings returns them by what they are, so that one which is in both of two platforms has lasted.
func holdings(states map[string]tfstate.State, deployer string) map[string]holding {
	all := map[string]holding{}
	for stack, state := range states {
		for _, r := range state.Resources {
			holds := func(w worth, what ...any) { all[strings.TrimSpace(fmt.Sprintln(what...))] = holding{w, stack, r} }
			arguments := tfstate.Decode[map[string]any](r)
			if fixed, listed := fixedForLife[r.Type]; listed && stack != "hyperpod" { // whose bucket has only a script
				what := []any{r.Address()}
				for _, name := range fixed.arguments {
					what = append(what, arguments[name])
				}
				if r.Type == "aws_autoscaling_group" && strings.HasPrefix(r.Name, "nomad_servers") {
					fixed.worth = data // their disks hold the jobs and the variables
				}
				holds(fixed.worth, what...)
			}
			switch r.Type {
			case "helm_release":
				holds(data, "the claim of", arguments["namespace"], arguments["name"])
			case "kubernetes_namespace_v1":
				holds(data, "the content of", arguments["id"])
			case "aws_efs_access_point":
				holds(data, "the folder", arguments["root_directory"])
			case "aws_eks_addon":
				holds(map[bool]worth{true: data, false: service}[arguments["addon_name"] == "aws-ebs-csi-driver"], "the add-on", arguments["addon_name"])
			case "aws_eks_access_entry":
				holds(service, "the entry of", arguments["principal_arn"])
			case "aws_eks_access_policy_association":
				holds(map[bool]worth{true: footing, false: service}[arguments["principal_arn"] == deployer], arguments["principal_arn"], arguments["policy_arn"], arguments["access_scope"])
			case "aws_subnet":
				holds(map[bool]worth{true: footing, false: nothing}[occupied(states, r.Text("id"))], r.Text("id"))
			case "aws_fsx_data_repository_association":
				holds(service, "the link", arguments["file_system_path"], arguments["data_repository_path"])
			case "aws_eks_node_group", "aws_autoscaling_group":
				for _, template := range state.Of("aws_launch_template") {
					if strings.Contains(string(r.Attributes), template.Text("id")) {
						holds(uptime, "the machines of", r.Address(), "from", tfstate.Decode[any](template))
					}
				}
			case "aws_cloudformation_stack":
				cluster := hyperPodOf(r)
				holds(data, "HyperPod", cluster.ClusterName, cluster.VpcConfig)
				for _, group := range cluster.InstanceGroups {
					holds(data, "the disks of", group.InstanceGroupName, group.InstanceType, group.ThreadsPerCore)
				}
			}
		}
	}
	return all
}

func occupied(states map[string]tfstate.State, subnet string) bool {
	for stack, state := range states {
		for _, r := range state.Resources {
			if stack != "network" && strings.Contains(string(r.Attributes), subnet) {
				return true
			}
		}
	}
	return false
}

type hyperPod struct {
	ClusterName    string
	VpcConfig      any
	InstanceGroups []struct {
		InstanceGroupName, InstanceType string
		ThreadsPerCore                  int
	}
}

func hyperPodOf(r tfstate.Resource) hyperPod {
	var template struct {
		Resources struct{ Cluster struct{ Properties hyperPod } }
	}
	if err := json.Unmarshal([]byte(r.Text("template_body")), &template); err != nil {
		panic(err)
	}
	return template.Resources.Cluster.Properties
}
