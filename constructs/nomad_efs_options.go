package constructs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/rename"
	"github.com/drydock/drydock/internal/synth/nomadscript"
)

const (
	defaultEfsPluginImage = "public.ecr.aws/efs-csi-driver/amazon/aws-efs-csi-driver:v3.4.1"
	// Enough, by the driver's own formula, for the most volumes with half of them being mounted at once.
	defaultEfsPluginMemoryMiB = 2048
	// The clients' policy lists every access point, within IAM's 10 KiB for a role.
	maxEfsVolumes = 40
)

// NomadEfsOptions are the `nomad.efs` section of drydock.yaml.
type NomadEfsOptions struct {
	// Zone keeps the files, and the clients, in that one zone. No tokens. Default: regional.
	Zone string `yaml:"zone"`
	// PerformanceMode is EFS's performance mode: generalPurpose or maxIO. Default: generalPurpose.
	PerformanceMode string `yaml:"performanceMode"`
	// ThroughputMode is how EFS allots and bills throughput: elastic, bursting or provisioned. Default: provisioned with ThroughputMiBps, bursting
	// with maxIO, and otherwise elastic.
	ThroughputMode string `yaml:"throughputMode"`
	// ThroughputMiBps is the provisioned throughput.
	ThroughputMiBps int `yaml:"throughputMiBps"`
	// KmsKeyArn is the KMS key that encrypts the files. Default: the platform's key, or AWS's for EFS.
	KmsKeyArn string `yaml:"kmsKeyArn"`
	// Backup turns on EFS's daily backups. Default: true.
	Backup *bool `yaml:"backup"`
	// Protect refuses to destroy or replace the file system. Default: true.
	Protect *bool `yaml:"protect"`
	// PluginImage is the EFS CSI driver's image. Default: AWS's v3.4.1.
	PluginImage string `yaml:"pluginImage"`
	// PluginMemoryMiB is the most memory that the driver may use on a client, where 512 MiB are set aside for it. Default: 2048.
	PluginMemoryMiB int `yaml:"pluginMemoryMiB"`
	// Volumes maps the ids of Nomad volumes to their folders. No tokens. Required.
	Volumes map[string]EfsVolumeOptions `yaml:"volumes"`
}

// EfsVolumeOptions are an entry of `nomad.efs.volumes`.
type EfsVolumeOptions struct {
	// UID is the id of the user who owns the folder, and as whom every task acts there. Default: 1000.
	UID *int `yaml:"uid"`
	// GID is the id of that user's group. Default: `uid`.
	GID *int `yaml:"gid"`
	// Path is the folder in the file system. Default: /<id>.
	Path string `yaml:"path"`
	// Permissions are the mode of a new folder, in octal. Default: 750.
	Permissions string `yaml:"permissions"`
	// RenamedFrom is the key that the entry had when it was deployed. The volume keeps that id in Nomad, and its folder, for as long as this stays.
	RenamedFrom string `yaml:"renamedFrom"`
}

func (o NomadEfsOptions) fileSystem() EfsOptions {
	return EfsOptions{
		Zone: o.Zone, PerformanceMode: o.PerformanceMode, ThroughputMode: o.ThroughputMode, ThroughputMiBps: o.ThroughputMiBps,
		KmsKeyArn: o.KmsKeyArn, Backup: o.Backup, Protect: o.Protect,
	}
}

// WithDefaults returns the options with every default filled in.
func (o NomadEfsOptions) WithDefaults() NomadEfsOptions {
	files := o.fileSystem().withDefaults()
	o.PerformanceMode, o.ThroughputMode, o.Backup, o.Protect = files.PerformanceMode, files.ThroughputMode, files.Backup, files.Protect
	o.PluginImage = cmp.Or(o.PluginImage, defaultEfsPluginImage)
	o.PluginMemoryMiB = cmp.Or(o.PluginMemoryMiB, defaultEfsPluginMemoryMiB)
	o.Volumes = rename.Entries(o.Volumes, (*EfsVolumeOptions).oldKey)
	for id, volume := range o.Volumes {
		uid := cmp.Or(volume.UID, new(1000))
		o.Volumes[id] = EfsVolumeOptions{UID: uid, GID: cmp.Or(volume.GID, uid), Path: cmp.Or(volume.Path, "/"+id), Permissions: cmp.Or(volume.Permissions, "750")}
	}
	return o
}

var (
	efsVolumeID    = check.NewFormat(`[A-Za-z0-9][\w-]{0,62}`, "a valid id for a volume", "use up to 63 letters, digits, - and _, starting with a letter or digit")
	efsPath        = check.NewFormat(`/|(/[\w-][\w.-]*){1,4}`, "a folder that an access point can have", "write it like /data/cache: at most four levels of letters, digits, - _ and .")
	efsPermissions = check.NewFormat(`[0-7]{3,4}`, "a mode in octal", "write it like 750")
	containerImage = check.NewFormat(`[a-z0-9][\w.:/@-]*`, "a container image", "write it like registry.example.com/aws-efs-csi-driver:v3.4.1")
)

// Validate reports what is wrong with the options for a file system in vpc.
func (o NomadEfsOptions) Validate(vpc Vpc) fault.List {
	var faults fault.List
	given := rename.Checked(&faults, fault.At("volumes"), o.Volumes, (*EfsVolumeOptions).oldKey)
	o = o.WithDefaults()
	faults.Nest(nil, o.fileSystem().Validate(vpc))
	containerImage.Check(&faults, fault.At("pluginImage"), o.PluginImage)
	checkPluginMemory(&faults, fault.At("pluginMemoryMiB"), o.PluginMemoryMiB)
	if count := len(o.Volumes); count == 0 || count > maxEfsVolumes {
		faults.Add(fault.At("volumes"), "", fmt.Sprintf("lists %d volumes", count), fmt.Sprintf("list 1 to %d, such as {data: {uid: 1000}}", maxEfsVolumes))
	}
	for _, id := range slices.Sorted(maps.Keys(o.Volumes)) {
		volume, at := o.Volumes[id], func(key string) fault.Path { return fault.At("volumes", id, key) }
		checkVolumeID(&faults, fault.At("volumes", id), id)
		check.Between(&faults, at("uid"), *volume.UID, 0, 1<<31-1)
		if given[id].GID != nil {
			check.Between(&faults, at("gid"), *volume.GID, 0, 1<<31-1)
		}
		efsPath.Check(&faults, at("path"), given[id].Path)
		if check.Known(given[id].Path) && len(volume.Path) > 100 {
			faults.Add(at("path"), volume.Path, "is too long for an access point", "use at most 100 characters")
		}
		if volume.Path == "/" && *volume.UID != 0 {
			faults.Warn(at("path"), "/", "belongs to root in a new file system, so this volume cannot write there", "choose a folder, or set uid to 0")
		}
		efsPermissions.Check(&faults, at("permissions"), volume.Permissions)
	}
	return faults
}

func checkPluginMemory(faults *fault.List, path fault.Path, limitMiB int) {
	check.Between(faults, path, cmp.Or(limitMiB, defaultEfsPluginMemoryMiB), nomadscript.PluginMemoryMiB, 1<<20)
}

// checkVolumeID also refuses a token, since the id names resources and files.
func checkVolumeID(faults *fault.List, path fault.Path, id string) {
	efsVolumeID.Require(faults, path, id)
	if id != "" && !check.Known(id) {
		faults.Add(path, "", "is a token, which cannot name a resource", "give the id as text")
	}
}
