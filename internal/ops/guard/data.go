package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/input/place"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

var dataKinds = map[string]string{
	"aws_eks_cluster": "cluster", "aws_fsx_lustre_file_system": "file system", "aws_efs_file_system": "file system",
	"aws_s3_bucket": "bucket", "aws_kms_key": "key", "aws_prometheus_workspace": "metrics",
}

// KindOfData says what kind of cluster or data a resource is, or "" if it can simply be made again.
func KindOfData(stack, resourceType, address string) string {
	switch entry := place.Of(stack, address); {
	case strings.HasPrefix(address, "module."):
		return kindInModule(resourceType)
	case entry == "hyperpod":
		return "" // its bucket and key keep only the script that the configuration gives
	case entry == "nomad.servers" && resourceType == "aws_autoscaling_group":
		return "jobs and variables on the servers"
	default:
		return dataKinds[resourceType]
	}
}

// checkData keeps protecting what has left the configuration, and so has lost its prevent_destroy.
func (v *review) checkData(ctx context.Context) error {
	for _, r := range v.State.Resources {
		kind := KindOfData(v.Name, r.Type, r.Address())
		if kind == "" || !v.deletes(r) {
			continue
		}
		problem := fmt.Sprintf("would delete the %s %s", kind, r.Address())
		if !v.lose(loss{resource: r, kind: kind, problem: problem, instead: "put it back, or give a renamed entry `renamedFrom`"}) {
			continue
		}
		if held, err := v.heldByAWS(ctx, r); err != nil {
			return err
		} else if held {
			v.refuse(r.Address(), fmt.Sprintf("AWS would refuse to delete the %s %s (`protect: false` is not deployed yet)", kind, r.Address()),
				"Deploy `protect: false`, or `giveUp`, while it is still in the configuration. Then run this again.")
			v.findings[len(v.findings)-1].Undeployed = true
		}
	}
	return nil
}

// heldByAWS finds a cluster with deletion protection, and a bucket that Terraform may not empty.
func (v *review) heldByAWS(ctx context.Context, r tfstate.Resource) (bool, error) {
	if r.Text("force_destroy") != "false" || r.Type != "aws_s3_bucket" {
		return r.Text("deletion_protection") == "true", nil
	}
	empty, err := v.platform.account.Empty(ctx, r)
	return !empty, err
}

// checkImports protects what was there before Drydock, whatever its type.
func (v *review) checkImports(context.Context) error {
	for _, r := range v.State.Resources {
		reported := slices.ContainsFunc(v.findings, func(f Finding) bool { return f.Address == r.Address() })
		if v.settings.Adopted && place.Imported(r.Address()) && v.deletes(r) && !reported {
			v.lose(loss{
				resource: r, kind: "adopted resource", problem: "would delete the adopted resource " + r.Address(),
				instead: fmt.Sprintf("put its entry back, or let Terraform forget it with `terraform state rm %s` in the folder of stack %s", r.Address(), v.Name),
			})
		}
	}
	return nil
}

// checkLogs finds logs that would go with the setting that collects them.
func (v *review) checkLogs(ctx context.Context) error {
	for _, r := range v.deleted("aws_cloudwatch_log_group") {
		if v.emptied() || place.Imported(r.Address()) {
			continue
		}
		if empty, err := v.platform.account.Empty(ctx, r); err != nil {
			return err
		} else if !empty {
			v.lose(loss{resource: r, kind: "logs", problem: "would delete the logs in " + r.Text("name"), instead: "put the setting back"})
		}
	}
	return nil
}
