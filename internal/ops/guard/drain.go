package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// checkDrain refuses to remove a group whose nodes drain themselves by a row of aws-auth. Terraform
// updates the ConfigMap before it destroys the group, and the nodes could then evict nothing.
func (v *review) checkDrain(ctx context.Context) error {
	for _, group := range v.deleted("aws_autoscaling_group") {
		drains := len(tfstate.Decode[struct {
			Hooks []json.RawMessage `json:"initial_lifecycle_hook"`
		}](group).Hooks) > 0
		losesRow := slices.ContainsFunc(v.State.Of("kubernetes_config_map_v1"), func(r tfstate.Resource) bool {
			return v.block(r).Get("metadata", "name").Is("aws-auth") && slices.Contains(group.Dependencies, r.Address())
		})
		if !drains || !losesRow || slices.ContainsFunc(v.findings, func(f Finding) bool { return f.Address == group.Address() }) {
			continue
		}
		size, err := v.platform.account.Size(ctx, group)
		if err != nil {
			return err
		}
		if size > 0 {
			v.refuse(group.Address(), fmt.Sprintf("would lose its row in aws-auth before its %d nodes are drained, so their pods would be cut off", size),
				fmt.Sprintf("First run `aws autoscaling update-auto-scaling-group --auto-scaling-group-name %s --min-size 0 --max-size 0`, and wait until its nodes are gone.", group.Text("name")))
		}
	}
	return nil
}
