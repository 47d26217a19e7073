package guard

import (
	"context"
	"fmt"
	"slices"

	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

const lustreLink = "aws_fsx_data_repository_association"

// checkExports refuses to end a link's exports while some are queued, protected or not: they are meant for the user's bucket.
func (v *review) checkExports(ctx context.Context) error {
	for _, r := range v.State.Of(lustreLink) {
		link := v.block(r)
		ends := link.Get("s3", "auto_export_policy").Absent() || v.changes(r, "file_system_path") ||
			v.platform.resolve(link.Get("data_repository_path")) != r.Text("data_repository_path")
		if !ends || !exports(r) || v.awaitsExports(r) {
			continue
		}
		reason, err := v.platform.account.PendingExports(ctx, r.Text("file_system_id"), r.Text("id"))
		if err != nil {
			return err
		}
		if reason != "" {
			v.refuse(r.Address(), "would stop exporting to "+r.Text("data_repository_path")+", but "+reason, "Run this again once that is over.")
		}
	}
	return nil
}

// awaitsExports finds the link's own hook, which waits for them when the jobs have stopped.
func (s *Stack) awaitsExports(link tfstate.Resource) bool {
	return slices.ContainsFunc(s.State.Of("terraform_data"), func(r tfstate.Resource) bool {
		return tfstate.Decode[struct{ Input struct{ Value hook.Exports } }](r).Input.Value.AssociationID == link.Text("id")
	})
}

func exports(link tfstate.Resource) bool {
	for _, s3 := range tfstate.Decode[struct {
		S3 []struct {
			Policies []struct{ Events []string } `json:"auto_export_policy"`
		}
	}](link).S3 {
		if len(s3.Policies) > 0 && len(s3.Policies[0].Events) > 0 {
			return true
		}
	}
	return false
}

// checkRelinking refuses another bucket or prefix for a folder, whose files would keep the old link's state and never be exported.
func (v *review) checkRelinking(context.Context) error {
	for _, r := range v.State.Of(lustreLink) {
		folder, entry := r.Text("file_system_path"), v.placeOf(r.Address())
		for _, link := range v.wanted(lustreLink) {
			target := link.Get("data_repository_path")
			if link.Get("file_system_path").Is(folder) && !target.HasUnevaluated() && v.platform.resolve(target) != r.Text("data_repository_path") && !v.givenUp(entry) {
				v.refuse(r.Address(), fmt.Sprintf("would link %s, which still holds the files of %s, to another place in S3", folder, r.Text("data_repository_path")),
					fmt.Sprintf("Give it a new `path` too, or for a new name `renamedFrom`. If you have emptied the folder, deploy once with `giveUp: [%s]`.", entry))
			}
		}
	}
	return nil
}
