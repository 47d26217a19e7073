package constructs

import (
	"maps"
	"path"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/rename"
	fsx "github.com/drydock/drydock/internal/providers/aws/fsxlustrefilesystem"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// LustreFileSystem is all that clients need of an FSx for Lustre file system.
// Take it from a HyperPodStorage, or fill it in for one that you have.
type LustreFileSystem struct {
	// ID is the file system's id. Required.
	ID string `yaml:"fileSystemId"`
	// DNSName is the file system's DNS name. Required.
	DNSName string `yaml:"dnsName"`
	// MountName is the file system's mount name. The CSI driver cannot look it up. Required.
	MountName string `yaml:"mountName"`
	// SecurityGroupID is the file system's security group, to which Drydock adds the rules that admit clients. Default: you add those rules
	// yourself.
	SecurityGroupID string `yaml:"securityGroupId"`

	// SubnetID is where dynamically provisioned file systems go.
	SubnetID string `yaml:"-"`
	// CapacityGiB is its size, or 0 if that is elastic.
	CapacityGiB int `yaml:"-"`
	// Efa says that clients need all traffic, and not only Lustre's ports.
	Efa bool `yaml:"-"`
}

var (
	fileSystemID    = check.ID("fs", "a file system")
	securityGroupID = check.ID("sg", "a security group")
	hostName        = check.NewFormat(`[\w.-]+`, "a DNS name", "give the DNSName that `aws fsx describe-file-systems` shows")
	mountName       = check.NewFormat(`[\w-]{1,8}`, "a mount name", "give the MountName that `aws fsx describe-file-systems` shows")
)

func (f LustreFileSystem) validate() fault.List {
	var faults fault.List
	fileSystemID.Require(&faults, fault.At("fileSystemId"), f.ID)
	hostName.Require(&faults, fault.At("dnsName"), f.DNSName)
	mountName.Require(&faults, fault.At("mountName"), f.MountName)
	securityGroupID.Check(&faults, fault.At("securityGroupId"), f.SecurityGroupID)
	return faults
}

// admitLustre lets a peer and the group reach each other, on the group's side.
func (g securityGroup) admitLustre(name string, other peer, efa bool) []dependable {
	wanted := map[string]ports{"988": tcp(988, 988), "1018-1023": tcp(1018, 1023)}
	if efa {
		wanted = map[string]ports{"all": allTraffic}
	}
	var rules []dependable
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		rules = append(rules, g.ingress(key+"-from-"+name, "Lustre", wanted[key], other), g.egress(key+"-to-"+name, "Lustre", wanted[key], other))
	}
	return rules
}

const sampleObject = "hello_from_s3.txt"

// SampleFile returns the path in the file system of the object that Sample puts
// in the first repository, or "" if there is none.
func (o HyperPodStorageOptions) SampleFile() string {
	if len(o.Repositories) == 0 {
		return ""
	}
	o.Repositories = rename.Entries(o.Repositories, (*RepositoryOptions).oldKey)
	first := slices.Min(slices.Collect(maps.Keys(o.Repositories)))
	return path.Join(o.Repositories[first].WithDefaults(first).Path, sampleObject)
}

// HyperPodStorageProps configure a HyperPodStorage.
type HyperPodStorageProps struct {
	HyperPodStorageOptions
	// Name starts the names of the resources. Required.
	Name string
	Vpc  Vpc
	// Sample puts an object at SampleFile.
	Sample bool
	// GiveUp names the repositories whose buckets may be deleted with all that they hold, whatever Protect says.
	GiveUp []string
	// AwaitExports holds the removal of a link that exports, and so that of the file system, until its
	// changes are in S3. That needs the drydock program, on PATH or named by DRYDOCK_BIN. Default: false.
	AwaitExports bool
	// Region is the file system's. Required with AwaitExports.
	Region string
	// Credentials are those of that wait.
	Credentials Credentials

	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// HyperPodStorage is an FSx for Lustre file system with its links to S3. It
// serves ordinary EKS nodes as well as HyperPod's.
type HyperPodStorage struct {
	Construct cdk.Construct
	// FileSystem is for LustreVolumes.
	FileSystem LustreFileSystem
	// Buckets maps repositories to their buckets' names.
	Buckets map[string]string
	// Ready completes once the file system is there and every repository is linked.
	Ready []cdktf.ITerraformDependable
	// Resource is the aws_fsx_lustre_file_system, or nil for an existing one.
	Resource cdktf.TerraformResource
}

// NewHyperPodStorage creates the file system, its security group, its buckets and their links.
func NewHyperPodStorage(scope cdk.Construct, id string, props HyperPodStorageProps) (*HyperPodStorage, error) {
	faults := props.Validate(props.Vpc)
	check.Name.Require(&faults, fault.At("Name"), props.Name)
	props.Vpc.checkWiring(&faults)
	if props.Sample && props.SampleFile() == "" {
		faults.Add(fault.At("Sample"), "true", "has no bucket to go in", "add a repository")
	}
	if props.AwaitExports {
		check.Region.Require(&faults, fault.At("Region"), props.Region)
		faults.Nest(fault.At("Credentials"), props.Credentials.Validate())
	}
	props.HyperPodStorageOptions = props.WithDefaults(props.Vpc)
	props.Repositories = rename.Entries(props.Repositories, (*RepositoryOptions).oldKey)

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *HyperPodStorage {
		storage := &HyperPodStorage{Construct: s.scope, Buckets: map[string]string{}}
		names, parent := slices.Sorted(maps.Keys(props.Repositories)), s.child("repositories")
		sites, buckets := make([]resourceScope, len(names)), make([]bucket, len(names))
		var allBuckets []dependable
		for i, name := range names {
			sites[i], buckets[i] = parent.child(name), bucket{name: props.Repositories[name].Bucket}
			if buckets[i].name == "" {
				buckets[i] = sites[i].newBucket(props.Name+"-"+name, *props.Protect && !slices.Contains(props.GiveUp, name))
			}
			storage.Buckets[name], allBuckets = buckets[i].name, append(allBuckets, buckets[i].settings...)
		}

		if props.Existing != nil {
			storage.FileSystem = *props.Existing
		} else {
			storage.FileSystem, storage.Resource = s.lustreFileSystem(props, allBuckets)
			storage.Ready = []dependable{storage.Resource}
		}
		storage.FileSystem.SubnetID = props.Vpc.PrivateSubnets[props.Zone]
		storage.FileSystem.CapacityGiB, storage.FileSystem.Efa = props.CapacityGiB, props.Efa

		exporting := map[string]string{}
		for i, name := range names {
			repository := props.Repositories[name].WithDefaults(name)
			if props.Sample && i == 0 {
				storage.Ready = append(storage.Ready, s.put("sample", buckets[i], folder(repository.Prefix)+sampleObject, "Hello from S3\n"))
			}
			// One after another, since FSx works on one link at a time.
			link := sites[i].waitingFor(storage.Ready...).link(storage.FileSystem.ID, buckets[i], repository)
			if storage.Ready = []dependable{link}; len(repository.Export) > 0 {
				exporting[name] = *link.Id()
			}
		}
		if props.AwaitExports {
			hook.NewExports(s.scope, "exports", hook.Exports{
				Account: *s.caller().AccountId(), Region: props.Region, Profile: props.Credentials.Profile, Role: props.Credentials.AssumeRole,
				FileSystemID: storage.FileSystem.ID, Session: props.Credentials.session(),
			}, exporting)
		}
		return storage
	})
}

// lustreFileSystem follows the buckets, so that they outlive it, and its own
// group's rules, which FSx checks before it starts.
func (s resourceScope) lustreFileSystem(props HyperPodStorageProps, buckets []dependable) (LustreFileSystem, cdktf.TerraformResource) {
	group := s.securityGroup("file-servers", props.Name+"-lustre", "FSx for Lustre", props.Vpc.ID, nil)
	config := &fsx.FsxLustreFileSystemConfig{
		Provider: s.provider, DependsOn: s.after(slices.Concat(group.admitLustre("itself", group.peer(), props.Efa), buckets)...),
		SubnetIds:                tftext.List([]string{props.Vpc.PrivateSubnets[props.Zone]}),
		SecurityGroupIds:         &[]*string{&group.id},
		DeploymentType:           &props.DeploymentType,
		StorageType:              &props.StorageType,
		StorageCapacity:          numberIfSet(props.CapacityGiB),
		PerUnitStorageThroughput: numberIfSet(props.ThroughputPerTiB),
		ThroughputCapacity:       numberIfSet(props.ThroughputMBps),
		FileSystemTypeVersion:    &props.Version,
		DataCompressionType:      &props.Compression,
		Tags:                     tftext.Map(nameTag(props.Name)),
		Lifecycle:                &cdktf.TerraformResourceLifecycle{PreventDestroy: props.Protect},
		Timeouts:                 &fsx.FsxLustreFileSystemTimeouts{Create: new("90m"), Update: new("3h"), Delete: new("90m")},
	}
	if props.TakesKey() {
		config.KmsKeyId = tftext.Ptr(s.kmsKey(props.KmsKeyArn))
	}
	if props.Efa {
		config.EfaEnabled = true
	}
	if props.MetadataIops != 0 {
		config.MetadataConfiguration = &fsx.FsxLustreFileSystemMetadataConfiguration{Mode: new("USER_PROVISIONED"), Iops: number(props.MetadataIops)}
	} else if props.takesMetadata() {
		config.MetadataConfiguration = &fsx.FsxLustreFileSystemMetadataConfiguration{Mode: new("AUTOMATIC")}
	}
	switch props.StorageType {
	case "HDD":
		config.DriveCacheType = new(map[bool]string{true: "READ", false: "NONE"}[props.DriveCache])
	case intelligentTiering:
		config.DataReadCacheConfiguration = readCache(props.ReadCacheGiB)
	}
	created := fsx.NewFsxLustreFileSystem(s.scope, new("file-system"), config)
	return LustreFileSystem{ID: *created.Id(), DNSName: *created.DnsName(), MountName: *created.MountName(), SecurityGroupID: group.id}, created
}

func readCache(sizeGiB *int) *fsx.FsxLustreFileSystemDataReadCacheConfiguration {
	switch {
	case sizeGiB == nil:
		return &fsx.FsxLustreFileSystemDataReadCacheConfiguration{SizingMode: new("PROPORTIONAL_TO_THROUGHPUT_CAPACITY")}
	case *sizeGiB == 0:
		return &fsx.FsxLustreFileSystemDataReadCacheConfiguration{SizingMode: new("NO_CACHE")}
	default:
		return &fsx.FsxLustreFileSystemDataReadCacheConfiguration{SizingMode: new("USER_PROVISIONED"), Size: number(*sizeGiB)}
	}
}

func numberIfSet(n int) *float64 {
	if n == 0 {
		return nil
	}
	return number(n)
}
