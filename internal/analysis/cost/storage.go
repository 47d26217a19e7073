package cost

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/drydock/drydock/internal/terraform/tfstate"
)

func init() {
	pricers["aws_s3_bucket"] = func(b *bill) { b.byUse("objects in S3") }
	pricers["aws_efs_backup_policy"] = func(b *bill) { b.byUse("backups") }
	pricers["aws_fsx_data_repository_association"] = func(b *bill) { b.byUse("requests to S3") }
	pricers["aws_fsx_lustre_file_system"] = (*bill).lustre
	pricers["aws_efs_file_system"] = func(b *bill) {
		b.byUse("files on EFS, and their traffic")
		provisioned := tfstate.Decode[struct {
			MiBps float64 `json:"provisioned_throughput_in_mibps"`
		}](b.resource).MiBps
		b.charge("provisioned throughput", Product{Service: "AmazonEFS", UsageType: "ProvisionedTP-MiBpsHrs"}, provisioned, provisioned)
	}
}

type disk struct {
	GiB        float64 `json:"volume_size"`
	Type       string  `json:"volume_type"`
	Iops       float64
	Throughput float64
}

func (b *bill) disks(template tfstate.Resource, least, most int) {
	mappings := tfstate.Decode[struct {
		Mappings blocks[struct{ Ebs blocks[disk] }] `json:"block_device_mappings"`
	}](template).Mappings
	for _, mapping := range mappings {
		if d := mapping.Ebs.first(); d.GiB > 0 {
			b.disk(d, least, most)
		} else {
			b.unpriced("a disk of the size of its image")
		}
	}
}

func (b *bill) disk(d disk, least, most int) {
	const includedIops, includedMiBps = 3000, 125
	kind := strings.Replace(cmp.Or(d.Type, "gp2"), "io1", "piops", 1)
	charge := func(usage string, each float64) {
		b.charge("disks", ofEC2("EBS:"+usage+"."+kind), each*float64(least), each*float64(most))
	}
	charge("VolumeUsage", d.GiB)
	switch kind {
	case "gp3":
		charge("VolumeP-IOPS", d.Iops-includedIops)
		charge("VolumeP-Throughput", d.Throughput-includedMiBps)
	case "piops", "io2":
		charge("VolumeP-IOPS", d.Iops)
	}
}

// LustreUsage begins Drydock's own name for a kind of Lustre storage, which goes on with "scratch", or "persistent-" and its throughput.
const LustreUsage = "Lustre:"

func (b *bill) lustre() {
	system := tfstate.Decode[struct {
		GiB        float64 `json:"storage_capacity"`
		Deployment string  `json:"deployment_type"`
		Storage    string  `json:"storage_type"`
		Throughput int     `json:"per_unit_storage_throughput"`
	}](b.resource)
	kind := fmt.Sprintf("persistent-%d", system.Throughput)
	switch {
	case system.Storage == "INTELLIGENT_TIERING":
		b.unpriced("Lustre's throughput, cache and metadata")
		b.byUse("files on Lustre")
		return
	case strings.HasPrefix(system.Deployment, "SCRATCH"):
		kind = "scratch"
	}
	b.charge(fmt.Sprintf("%.0f GiB of Lustre, %s", system.GiB, kind), Product{Service: "AmazonFSx", UsageType: LustreUsage + kind}, system.GiB, system.GiB)
}
