package topology

import "slices"

// LustreVolume is a static PersistentVolume of the FSx driver.
type LustreVolume struct {
	*Block
	// CSI is its csi block.
	CSI Value
	// FileSystem and Cluster are nil if they are not in this output.
	FileSystem *Block
	Cluster    *Cluster
}

// LustreVolumes returns every static FSx volume.
func (p *Platform) LustreVolumes() []LustreVolume {
	var volumes []LustreVolume
	for _, b := range p.Of("kubernetes_persistent_volume_v1", "kubernetes_persistent_volume") {
		if csi := b.Get("spec", "persistent_volume_source", "csi"); csi.Get("driver").Is("fsx.csi.aws.com") {
			volumes = append(volumes, LustreVolume{b, csi, b.Link(csi.Get("volume_handle"), "aws_fsx_lustre_file_system"), p.ClusterOf(b)})
		}
	}
	return volumes
}

// LustrePlace returns where a Lustre file system's servers are.
func LustrePlace(fileSystem *Block) Place {
	return PlaceOf(fileSystem, fileSystem.Get("subnet_ids"), fileSystem.Get("security_group_ids"))
}

// Efs is an EFS file system.
type Efs struct {
	*Block
	// Targets are its mount targets, which are all that it has if Complete is set.
	Targets  []*Block
	Complete bool
	// Clients are the fleets whose role's policies or user data name it.
	Clients []*Fleet
}

// EfsSystems returns every EFS file system.
func (p *Platform) EfsSystems() []Efs {
	var systems []Efs
	for _, b := range p.Of("aws_efs_file_system") {
		efs := Efs{Block: b}
		efs.Targets, efs.Complete = b.Attached("aws_efs_mount_target", "file_system_id")
		efs.Clients = Where(p.Fleets, func(f *Fleet) bool {
			grants, _ := Grants(f.Role)
			return slices.Contains(f.UserData.Mentions(), b) ||
				slices.ContainsFunc(grants, func(grant Grant) bool { return slices.Contains(grant.Document.Mentions(), b) })
		})
		systems = append(systems, efs)
	}
	return systems
}

// TargetPlace returns where a mount target is.
func TargetPlace(target *Block) Place {
	return PlaceOf(target, target.Get("subnet_id"), target.Get("security_groups"))
}
