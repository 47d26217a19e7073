package guard

import (
	"context"
	"fmt"
	"slices"

	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// efsFolder is what an access point says of its folder. EFS applies all but the path only when it creates that.
type efsFolder struct{ path, uid, gid, permissions string }

func deployedFolder(r tfstate.Resource) efsFolder {
	for _, root := range tfstate.Decode[struct {
		Root []struct {
			Path    string
			Created []struct {
				UID         int `json:"owner_uid"`
				GID         int `json:"owner_gid"`
				Permissions string
			} `json:"creation_info"`
		} `json:"root_directory"`
	}](r).Root {
		for _, created := range root.Created {
			return efsFolder{root.Path, fmt.Sprint(created.UID), fmt.Sprint(created.GID), created.Permissions}
		}
	}
	return efsFolder{}
}

func wantedFolder(b *tfmodel.Block) efsFolder {
	root := b.Get("root_directory")
	created := root.Get("creation_info")
	return efsFolder{root.Get("path").Text(), created.Get("owner_uid").Text(), created.Get("owner_gid").Text(), created.Get("permissions").Text()}
}

// checkEfsVolumes finds a folder that tasks could no longer reach.
func (v *review) checkEfsVolumes(context.Context) error {
	if len(v.deleted("aws_efs_file_system")) > 0 {
		return nil
	}
	wanted := v.wanted("aws_efs_access_point")
	for _, r := range v.State.Of("aws_efs_access_point") {
		old := deployedFolder(r)
		if old.path == "" || v.keeps(r) && wantedFolder(v.block(r)) == old {
			continue
		}
		// A volume that is there already and stays as it is does not take this one's place.
		successor := slices.IndexFunc(wanted, func(b *tfmodel.Block) bool {
			return wantedFolder(b).path == old.path && (b == v.block(r) || !v.State.Has(b.Address()))
		})
		stillMounted := slices.ContainsFunc(wanted, func(b *tfmodel.Block) bool { return wantedFolder(b).path == old.path })
		switch {
		case successor >= 0:
			v.checkOwner(r, old, wantedFolder(wanted[successor]))
		case !stillMounted && old.path != "/": // the root is only a view of the others
			v.lose(loss{
				resource: r, kind: "way to the folder " + old.path, problem: "would leave the files in " + old.path + " with no volume, though kept and billed",
				instead: "put its path back, or give a renamed entry `renamedFrom`",
			})
		}
	}
	return nil
}

func (v *review) checkOwner(r tfstate.Resource, old, next efsFolder) {
	entry := v.placeOf(r.Address())
	if next == old || next.uid == "0" && next.permissions == old.permissions || v.givenUp(entry) {
		return
	}
	v.refuse(r.Address(),
		fmt.Sprintf("EFS would leave %s with owner %s:%s and mode %s, which it sets only on a new folder, and tasks may then fail to mount it",
			old.path, old.uid, old.gid, old.permissions),
		fmt.Sprintf("Undo the change. Or mount a volume with `path: /` and `uid: 0`, run `chown -R %s:%s` and `chmod %s` on the folder, and deploy once with `giveUp: [%s]`.",
			next.uid, next.gid, next.permissions, entry))
}
