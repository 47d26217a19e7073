package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/catalog/hyperpod"
)

// effect says what becomes of running things when a type of resource is destroyed, replaced or updated.
type effect struct {
	destroyed, replaced, updated string
	// by lists the attributes whose update has that effect. Default: any.
	by []string
}

const (
	stopsMachines = "stops its machines"
	swapsMachines = "replaces its machines, the new ones first"
	rollsMachines = "replaces its machines, a few at a time"
	cutsRoute     = "cuts the connections that go through it"
	endsAccess    = "takes its access to the cluster away"
)

var effects = map[string]effect{
	"aws_eks_node_group":      {stopsMachines, swapsMachines, rollsMachines, []string{"launch_template", "release_version", "version"}},
	"aws_autoscaling_group":   {stopsMachines, swapsMachines, rollsMachines, []string{"launch_template", "mixed_instances_policy", "vpc_zone_identifier"}},
	"helm_release":            {"stops its pods", "stops its pods and starts them anew", "may restart its pods", nil},
	"aws_eks_addon":           {"stops its pods", "stops its pods and starts them anew", "restarts its pods", []string{"addon_version", "configuration_values", "pod_identity_association", "service_account_role_arn"}},
	"aws_eks_cluster":         {"", "", "changes who can reach the Kubernetes API, perhaps you", []string{"vpc_config.public_access_cidrs", "vpc_config.endpoint_public_access", "access_config"}},
	"aws_efs_access_point":    {"ends its tasks' mounts", "restarts the jobs that mount it", "", nil},
	"aws_efs_mount_target":    {"ends the mounts in its zone", "interrupts the mounts in its zone", "", nil},
	"aws_nat_gateway":         {cutsRoute, cutsRoute, "", nil},
	"aws_route":               {cutsRoute, cutsRoute, cutsRoute, nil},
	"aws_vpc_endpoint":        {cutsRoute, cutsRoute, "", nil},
	"aws_eks_access_entry":    {endsAccess, endsAccess, "", nil},
	"kubernetes_namespace_v1": {"deletes the namespace", "", "", nil},

	"aws_cloudwatch_log_group":              {"deletes its logs", "deletes its logs", "deletes the logs that are older than its new retention", []string{"retention_in_days"}},
	"aws_eks_access_policy_association":     {endsAccess, "changes its access to the cluster", "", nil},
	"aws_eks_pod_identity_association":      {"takes its pods' role away", "takes the role from the pods that have it", "", nil},
	"aws_fsx_data_repository_association":   {"ends its folder's imports and exports", "ends its folder's imports and exports, and links anew", "", nil},
	"kubernetes_persistent_volume_claim_v1": {"waits for the pods that mount it to end", "waits for the pods that mount it to end", "", nil},
}

func effectOf(resourceType string, change Change, before, after attributes) string {
	switch e := effects[resourceType]; change.Action {
	case Destroy:
		return e.destroyed
	case Replace:
		return e.replaced
	case Update:
		var all []string
		if fewer := before.machines() - after.machines(); fewer > 0 && after.machines() >= 0 {
			all = append(all, fmt.Sprintf("stops %d of its machines", fewer))
		}
		if e.updated != "" && (e.by == nil || slices.ContainsFunc(change.Attributes, func(a Attribute) bool { return within(a.Name, e.by) })) {
			all = append(all, e.updated)
		}
		if after.Chart == "aws-load-balancer-controller" && after.Version != before.Version {
			all = append(all, "leaves its CustomResourceDefinitions as they are, so first apply those of `helm show crds` for this version")
		}
		return strings.Join(all, ", and ")
	default:
		return ""
	}
}

// machines counts those of a group of nodes or of a HyperPod cluster. It is -1 for anything else.
func (a attributes) machines() int {
	var template hyperpod.Template
	switch {
	case a.Desired != nil:
		return *a.Desired
	case len(a.ScalingConfig) > 0 && a.ScalingConfig[0].Desired != nil:
		return *a.ScalingConfig[0].Desired
	case json.Unmarshal([]byte(a.TemplateBody), &template) != nil:
		return -1
	}
	count := 0
	for _, group := range template.Resources.Cluster.Properties.InstanceGroups {
		count += group.InstanceCount
	}
	return count
}
