package nomadjob

import "slices"

// checkHostVolumes only warns, since one can be created through Nomad's API.
func (r *review) checkHostVolumes(group block) {
	for _, volume := range group.all("volume") {
		if kind := volume.text("type", "host"); kind == "host" || kind == "" {
			r.warn(volume.line, "claims the host volume "+volume.text("source", volume.label)+", which no client has, and stays pending",
				`claim one of efs.volumes with type = "csi", or make it with `+"`nomad volume create`")
		}
	}
}

func (r *review) checkMounts(group, task block) {
	for _, mount := range task.all("volume_mount") {
		name := mount.text("volume", Computed)
		if name != Computed && !group.mayHaveMore("volume") && !slices.ContainsFunc(group.all("volume"), func(v block) bool { return !isOther(v.label, name) }) {
			r.refuse(mount.at("volume"), "mounts the volume "+name+", which its group does not claim", "give the label of one of the group's volume blocks")
		}
	}
}
