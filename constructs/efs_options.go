package constructs

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// EfsOptions describe an EFS file system.
type EfsOptions struct {
	// Zone keeps the files in that one zone, where alone they can be mounted. No tokens. Default: regional.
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
}

func (o EfsOptions) withDefaults() EfsOptions {
	o.PerformanceMode = cmp.Or(o.PerformanceMode, "generalPurpose")
	switch {
	case o.ThroughputMode != "":
	case o.ThroughputMiBps != 0:
		o.ThroughputMode = "provisioned"
	case o.PerformanceMode == "maxIO":
		o.ThroughputMode = "bursting"
	default:
		o.ThroughputMode = "elastic"
	}
	o.Backup, o.Protect = cmp.Or(o.Backup, new(true)), cmp.Or(o.Protect, new(true))
	return o
}

// Validate reports what is wrong with the options for a file system in vpc.
func (o EfsOptions) Validate(vpc Vpc) (faults fault.List) {
	o = o.withDefaults()
	if zones := vpc.zonesWith(PrivateSubnets); o.Zone != "" && len(vpc.Zones) > 0 && !slices.Contains(zones, o.Zone) {
		faults.Add(fault.At("zone"), o.Zone, "has no private subnet in the network", check.Choose("", zones))
	}
	check.OneOf(&faults, fault.At("performanceMode"), o.PerformanceMode, "generalPurpose", "maxIO")
	check.OneOf(&faults, fault.At("throughputMode"), o.ThroughputMode, "elastic", "bursting", "provisioned")
	if o.PerformanceMode == "maxIO" && (o.Zone != "" || o.ThroughputMode == "elastic") {
		faults.Add(fault.At("performanceMode"), "maxIO", "is not offered with One Zone storage or elastic throughput", "use generalPurpose")
	}
	if o.ThroughputMode == "provisioned" {
		check.Between(&faults, fault.At("throughputMiBps"), o.ThroughputMiBps, 1, 3414)
	} else if o.ThroughputMiBps != 0 {
		faults.Add(fault.At("throughputMiBps"), strconv.Itoa(o.ThroughputMiBps), "is only for provisioned throughput", "remove it, or set throughputMode to provisioned")
	}
	check.KmsKeyArn.Check(&faults, fault.At("kmsKeyArn"), o.KmsKeyArn)
	return faults
}

// mountZones returns the zones that get a mount target.
func (o EfsOptions) mountZones(vpc Vpc, clientZones []string) []string {
	switch {
	case o.Zone != "":
		return []string{o.Zone}
	case len(clientZones) > 0:
		return slices.Clone(clientZones)
	default:
		return vpc.zonesWith(PrivateSubnets)
	}
}
