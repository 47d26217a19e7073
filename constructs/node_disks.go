package constructs

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/launchtemplate"
)

const defaultDiskType = "gp3"

// iopsLimits are those of the volume types whose IOPS can be chosen.
var iopsLimits = map[string]struct{ least, most, perGiB int }{
	"gp3": {3000, 80000, 500},
	"io1": {100, 64000, 50},
	"io2": {100, 256000, 1000},
}

func (o NodeGroupOptions) checkDisk(faults *fault.List) {
	check.Between(faults, fault.At("diskGiB"), o.DiskGiB, 20, 16384)
	check.OneOf(faults, fault.At("diskType"), o.DiskType, "gp3", "gp2", "io1", "io2")
	check.KmsKeyArn.Check(faults, fault.At("diskKmsKeyArn"), o.DiskKmsKeyArn)
	o.checkIops(faults)
	o.checkThroughput(faults)
}

func (o NodeGroupOptions) checkIops(faults *fault.List) {
	path, given := fault.At("diskIops"), strconv.Itoa(o.DiskIops)
	switch limits, provisioned := iopsLimits[o.DiskType]; {
	case o.DiskIops == 0:
		if provisioned && o.DiskType != defaultDiskType {
			faults.Add(path, "", "is missing, and "+o.DiskType+" has no default", "give the IOPS to provision")
		}
	case o.DiskType == "gp2":
		faults.Add(path, given, "cannot be set for gp2, whose IOPS follow its size", "remove it, or use gp3, io1 or io2")
	case !provisioned: // the type's own fault
	case o.DiskIops < limits.least || o.DiskIops > limits.most:
		check.Between(faults, path, o.DiskIops, limits.least, limits.most)
	case o.DiskIops > limits.perGiB*o.DiskGiB:
		faults.Add(path, given, fmt.Sprintf("exceeds the %d for each GiB that %s allows", limits.perGiB, o.DiskType),
			fmt.Sprintf("lower it, or raise diskGiB to %d", (o.DiskIops+limits.perGiB-1)/limits.perGiB))
	}
}

func (o NodeGroupOptions) checkThroughput(faults *fault.List) {
	const least, most, iopsPerMiB = 125, 2000, 4
	path, throughput := fault.At("diskThroughputMiBps"), o.DiskThroughputMiBps
	switch {
	case throughput == 0:
	case o.DiskType != defaultDiskType:
		faults.Add(path, strconv.Itoa(throughput), "can be set only for gp3", "remove it, or use gp3")
	case throughput < least || throughput > most:
		check.Between(faults, path, throughput, least, most)
	case throughput*iopsPerMiB > cmp.Or(o.DiskIops, iopsLimits[defaultDiskType].least):
		faults.Add(path, strconv.Itoa(throughput), "exceeds the 1 MiB/s for every 4 IOPS that gp3 allows",
			fmt.Sprintf("lower it, or raise diskIops to %d", throughput*iopsPerMiB))
	}
}

// disks all take the key. The rest is for the one that holds containers, since Bottlerocket's other has only its small system.
func (g nodeBuilder) disks() []*launchtemplate.LaunchTemplateBlockDeviceMappings {
	var mappings []*launchtemplate.LaunchTemplateBlockDeviceMappings
	for _, disk := range g.os().Disks() {
		mapping := encryptedDisk(disk.Device, nil, g.kmsKey(g.DiskKmsKeyArn))
		if ebs := mapping.Ebs; disk.Data {
			ebs.VolumeSize, ebs.VolumeType = number(g.DiskGiB), &g.DiskType
			ebs.Iops, ebs.Throughput = numberOrNil(g.DiskIops), numberOrNil(g.DiskThroughputMiBps)
		}
		mappings = append(mappings, mapping)
	}
	return mappings
}

func numberOrNil(n int) *float64 {
	if n == 0 {
		return nil
	}
	return number(n)
}
