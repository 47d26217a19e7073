package constructs

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/lustre"
	"github.com/drydock/drydock/internal/input/check"
)

const intelligentTiering = "INTELLIGENT_TIERING"

// HyperPodStorageOptions are the file system's part of the `lustre` section of
// drydock.yaml. Changing its zone, types, version, key, EFA or drive cache, shrinking it, growing
// SCRATCH_1 or lowering its metadata IOPS would replace it, which protection refuses.
type HyperPodStorageOptions struct {
	// Zone is the zone of the file system. Default: the network's first.
	Zone string `yaml:"zone"`
	// DeploymentType is FSx's deployment type: PERSISTENT_2, PERSISTENT_1, SCRATCH_2 or SCRATCH_1. A scratch file system keeps no second copy of
	// its data. Default: PERSISTENT_2.
	DeploymentType string `yaml:"deploymentType"`
	// StorageType is the kind of storage: SSD, HDD or INTELLIGENT_TIERING. HDD needs PERSISTENT_1, and INTELLIGENT_TIERING needs PERSISTENT_2.
	// Default: SSD.
	StorageType string `yaml:"storageType"`
	// CapacityGiB is the file system's size. It can only grow, and on SCRATCH_1 cannot change. Default: the smallest on offer, which is 1200 for
	// SSD without EFA.
	CapacityGiB int `yaml:"capacityGiB"`
	// ThroughputPerTiB is the throughput in MB/s for each TiB of storage. PERSISTENT_2 takes 125, 250, 500 or 1000; PERSISTENT_1 takes 50, 100 or
	// 200, and 12 or 40 on HDD. Default: 250 for PERSISTENT_2; 200 for PERSISTENT_1, or 12 on HDD.
	ThroughputPerTiB int `yaml:"throughputPerTiB"`
	// ThroughputMBps is the whole throughput of INTELLIGENT_TIERING. Default: 4000.
	ThroughputMBps int `yaml:"throughputMBps"`
	// ReadCacheGiB is the SSD cache of INTELLIGENT_TIERING; 0 is none. Default: in proportion to throughput.
	ReadCacheGiB *int `yaml:"readCacheGiB"`
	// DriveCache gives HDD storage an SSD read cache, and cannot change later. Default: false.
	DriveCache bool `yaml:"driveCache"`
	// Version is the version of Lustre. PERSISTENT_2 has no 2.10, and INTELLIGENT_TIERING has only 2.15. Default: 2.15.
	Version string `yaml:"version"`
	// Compression is how files are compressed on disk: LZ4 or NONE. Default: LZ4.
	Compression string `yaml:"compression"`
	// MetadataIops provisions metadata operations on PERSISTENT_2. It cannot go below what the file
	// system has, even automatically. Default: automatic, or 6000 for INTELLIGENT_TIERING.
	MetadataIops int `yaml:"metadataIops"`
	// Efa lets clients in the same zone use EFA, once they are set up for it. Default: false.
	Efa bool `yaml:"efa"`
	// KmsKeyArn is the KMS key that encrypts a PERSISTENT file system. Default: the platform's key, or AWS's for FSx.
	KmsKeyArn string `yaml:"kmsKeyArn"`

	// Existing uses a file system that you have, and creates none. Then CapacityGiB and Efa only describe it.
	Existing *LustreFileSystem `yaml:"existing"`
	// Repositories are up to eight links between a folder and S3, under names of your choice.
	Repositories map[string]RepositoryOptions `yaml:"repositories"`
	// Protect makes the file system and its buckets refuse destroy and replacement. Default: true.
	Protect *bool `yaml:"protect"`
}

// WithDefaults returns the options with every default filled in for a file system in vpc.
func (o HyperPodStorageOptions) WithDefaults(vpc Vpc) HyperPodStorageOptions {
	o.Zone = vpc.zoneOrFirst(o.Zone)
	o.Protect = cmp.Or(o.Protect, new(true))
	o.DeploymentType = cmp.Or(o.DeploymentType, "PERSISTENT_2")
	o.StorageType = cmp.Or(o.StorageType, "SSD")
	o.Version = cmp.Or(o.Version, "2.15")
	o.Compression = cmp.Or(o.Compression, "LZ4")
	if throughputs := o.kind().Throughputs; len(throughputs) > 0 {
		o.ThroughputPerTiB = cmp.Or(o.ThroughputPerTiB, throughputs[0])
	}
	if o.StorageType == intelligentTiering {
		o.ThroughputMBps = cmp.Or(o.ThroughputMBps, tieringThroughputs.Least())
		o.MetadataIops = cmp.Or(o.MetadataIops, lustre.MetadataIops(o.StorageType).Least())
	} else {
		o.CapacityGiB = cmp.Or(o.CapacityGiB, o.capacities().Least())
	}
	return o
}

var tieringThroughputs = lustre.Series{Step: 4000}

func (o HyperPodStorageOptions) kind() lustre.Kind {
	return lustre.Kinds[o.DeploymentType][o.StorageType]
}

func (o HyperPodStorageOptions) capacities() lustre.Series {
	return lustre.Capacities(o.DeploymentType, o.StorageType, o.ThroughputPerTiB, o.Efa && o.takesMetadata())
}

func (o HyperPodStorageOptions) takesMetadata() bool {
	return o.DeploymentType == "PERSISTENT_2" && o.Version == "2.15"
}

// Validate reports what is wrong with the options for a file system in vpc.
func (o HyperPodStorageOptions) Validate(vpc Vpc) fault.List {
	var faults fault.List
	checkRepositories(&faults, o.Repositories)
	if o.Existing != nil {
		faults.Nest(fault.At("existing"), o.Existing.validate())
		o.checkOnlyDescribes(&faults)
		vpc.checkZone(&faults, fault.At("zone"), o.Zone)
		return faults
	}
	o = o.WithDefaults(vpc)
	vpc.checkZone(&faults, fault.At("zone"), o.Zone)
	check.OneOf(&faults, fault.At("compression"), o.Compression, "LZ4", "NONE")
	check.KmsKeyArn.Check(&faults, fault.At("kmsKeyArn"), o.KmsKeyArn)
	storageTypes, known := lustre.Kinds[o.DeploymentType]
	if !known {
		faults.Add(fault.At("deploymentType"), o.DeploymentType, "is not a deployment type", check.Choose(o.DeploymentType, slices.Sorted(maps.Keys(lustre.Kinds))))
	} else if _, known := storageTypes[o.StorageType]; !known {
		faults.Add(fault.At("storageType"), o.StorageType, "is not offered for "+o.DeploymentType, check.Choose(o.StorageType, slices.Sorted(maps.Keys(storageTypes))))
	} else {
		o.checkFeatures(&faults)
		o.checkSizes(&faults)
	}
	return faults
}

func (o HyperPodStorageOptions) checkOnlyDescribes(faults *fault.List) {
	given := map[string]bool{
		"deploymentType": o.DeploymentType != "", "storageType": o.StorageType != "", "throughputPerTiB": o.ThroughputPerTiB != 0,
		"throughputMBps": o.ThroughputMBps != 0, "readCacheGiB": o.ReadCacheGiB != nil, "driveCache": o.DriveCache, "version": o.Version != "",
		"compression": o.Compression != "", "metadataIops": o.MetadataIops != 0, "kmsKeyArn": o.KmsKeyArn != "",
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if given[key] {
			faults.Add(fault.At(key), "", "cannot be set on an existing file system", "remove it")
		}
	}
	check.Between(faults, fault.At("capacityGiB"), o.CapacityGiB, 0, 1<<30)
}

// TakesKey reports whether the file system can have a key of yours. FSx encrypts a scratch one with a key of its own.
func (o HyperPodStorageOptions) TakesKey() bool {
	return !strings.HasPrefix(o.DeploymentType, "SCRATCH")
}

func (o HyperPodStorageOptions) checkFeatures(faults *fault.List) {
	kind, name := o.kind(), o.DeploymentType+" on "+o.StorageType
	onlyFor := func(key string, given, offered bool, needs string) {
		if given && !offered {
			faults.Add(fault.At(key), "", "is not offered for "+name+" at Lustre "+o.Version, "remove it, or use "+needs)
		}
	}
	if !slices.Contains(kind.Versions, o.Version) {
		faults.Add(fault.At("version"), o.Version, "is not offered for "+name, check.Choose("", kind.Versions))
	} else if o.Version == "2.10" {
		faults.Warn(fault.At("version"), o.Version, "cannot be mounted by AL2023 nodes", "use 2.15")
	}
	tiering := o.StorageType == intelligentTiering
	onlyFor("throughputPerTiB", o.ThroughputPerTiB != 0, len(kind.Throughputs) > 0, "a PERSISTENT type on SSD or HDD")
	onlyFor("capacityGiB", o.CapacityGiB != 0, !tiering, "storage with a fixed size")
	onlyFor("throughputMBps", o.ThroughputMBps != 0, tiering, intelligentTiering)
	onlyFor("readCacheGiB", o.ReadCacheGiB != nil, tiering, intelligentTiering)
	onlyFor("driveCache", o.DriveCache, o.StorageType == "HDD", "HDD")
	onlyFor("metadataIops", o.MetadataIops != 0 && !tiering, o.takesMetadata(), "PERSISTENT_2 at 2.15")
	onlyFor("efa", o.Efa, o.takesMetadata(), "PERSISTENT_2 at 2.15")
	onlyFor("kmsKeyArn", o.KmsKeyArn != "", o.TakesKey(), "a PERSISTENT type")
	onlyFor("repositories", len(o.Repositories) > 0, kind.Links && o.Version != "2.10", "PERSISTENT_2 on SSD")
}

func (o HyperPodStorageOptions) checkSizes(faults *fault.List) {
	offered := func(key string, value int, series lustre.Series) bool {
		nearest := series.Nearest(value)
		if nearest != "" {
			faults.Add(fault.At(key), strconv.Itoa(value), "is not offered for this kind of file system", "use "+nearest)
		}
		return nearest == ""
	}
	if o.MetadataIops != 0 && o.takesMetadata() {
		offered("metadataIops", o.MetadataIops, lustre.MetadataIops(o.StorageType))
	}
	if o.StorageType == intelligentTiering {
		if offered("throughputMBps", o.ThroughputMBps, tieringThroughputs) && o.ReadCacheGiB != nil && *o.ReadCacheGiB != 0 {
			servers := o.ThroughputMBps / tieringThroughputs.Step
			check.Between(faults, fault.At("readCacheGiB"), *o.ReadCacheGiB, 32*servers, 131072*servers)
		}
		return
	}
	throughputs := o.kind().Throughputs
	if len(throughputs) > 0 && !offered("throughputPerTiB", o.ThroughputPerTiB, lustre.Series{Extra: throughputs}) && (o.Efa || o.StorageType == "HDD") {
		return // their sizes follow from the throughput
	}
	offered("capacityGiB", o.CapacityGiB, o.capacities())
}
