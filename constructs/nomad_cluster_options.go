package constructs

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/instances"
	"github.com/drydock/drydock/internal/input/check"
)

const defaultNomadVersion = "1.11.3"

// nomadChecksums are those of HashiCorp's archives for Linux, as its Homebrew tap gives them.
var nomadChecksums = map[string]map[Architecture]string{
	"1.11.3": {
		X86:   "19dac5642a2ba5305e6ff8efee06a708d760ebe4d1cd7936bc3dc526f477dc12",
		Arm64: "902e44260fcd9297af7042fb33ccd5a29cc2202b57199724f17c96fcd67414d2",
	},
	"2.0.4": {
		X86:   "f6b0d555f65de7d81ef3274d7d7dfcad6ff24d6e6214a806deb5c50b909e47b7",
		Arm64: "406354fcc7cb77d6169cdfec13dc15cd440dd6486f88d10d28c1d3b17a254bea",
	},
}

// NomadClusterOptions are the `nomad` section of drydock.yaml, less its storage.
type NomadClusterOptions struct {
	// Version is the version of Nomad. No tokens. Default: 1.11.3.
	Version string `yaml:"version"`
	// SHA256 maps each architecture, x86_64 or arm64, to the checksum of that version's archive for Linux. Default: known for 1.11.3 and 2.0.4.
	SHA256 map[string]string `yaml:"sha256"`
	// ImageRevision is a marker of your choice, such as a date. Changing it, or Version, moves the machines to the current AL2023.
	ImageRevision string `yaml:"imageRevision"`

	// Servers are the machines that hold the cluster's state, and place its jobs.
	Servers NomadMachineOptions `yaml:"servers"`
	// Clients are the machines that run the jobs, as the node pool named default.
	Clients NomadMachineOptions `yaml:"clients"`
	// NodePools are more clients, under the names that jobs give as node_pool. A pool has a role of its own.
	NodePools map[string]NomadMachineOptions `yaml:"nodePools"`
	// Ingress is a load balancer, and Traefik reading Nomad's own services. Default: none.
	Ingress *NomadIngressOptions `yaml:"ingress"`

	// Namespaces are Nomad namespaces to create, under their names. One that is taken off the list stays.
	Namespaces map[string]NomadNamespaceOptions `yaml:"namespaces"`
	// ACLPolicies are Nomad's ACL policies, under their names. One that is taken off the list is deleted.
	ACLPolicies map[string]NomadPolicyOptions `yaml:"aclPolicies"`

	// Jobs are the paths of job files in HCL, which are read at synthesis. No tokens.
	Jobs []string `yaml:"jobs" read:"path"`
	// JobVariables are values for the variables of those jobs, under each job's name. No tokens.
	JobVariables map[string]Values `yaml:"jobVariables"`
	// Sample runs one Redis with /data on the volume whose id sorts first. Default: false.
	Sample bool `yaml:"sample"`
}

// NomadMachineOptions are the `nomad.servers` or `nomad.clients` section, or an entry of `nomad.nodePools`.
type NomadMachineOptions struct {
	// Count is the number of machines, which is 1, 3 or 5 for servers, and any number for clients. Default: 3 servers, 2 clients.
	Count *int `yaml:"count"`
	// InstanceType is the EC2 instance type, which decides the architecture too. No tokens. Default: m7i.large.
	InstanceType string `yaml:"instanceType"`
	// Zones are the zones in whose private subnets the machines run. Default: all of the network's; for clients, those where the file system has a
	// mount target.
	Zones []string `yaml:"zones"`
	// DiskGiB is the size of the encrypted disk. Default: 50.
	DiskGiB int `yaml:"diskGiB"`
	// Policies are more IAM policies for the machines' role: ARNs, or names of AWS's own. No tokens.
	Policies []string `yaml:"policies"`
	// Spot makes clients Spot Instances, which are drained when EC2 gives notice. Default: false.
	Spot bool `yaml:"spot"`
	// Bridge gives clients the CNI plugins of Nomad's bridge mode. Default: true in nodePools; for `clients`, true if one of `jobs` needs them.
	Bridge *bool `yaml:"bridge"`
}

// WithDefaults returns the options with every default filled in for a cluster in vpc. Its storage may be nil.
func (o NomadClusterOptions) WithDefaults(vpc Vpc, storage *EfsVolumes) NomadClusterOptions {
	o.Version = cmp.Or(o.Version, defaultNomadVersion)
	zones := vpc.zonesWith(PrivateSubnets)
	o.Servers = o.Servers.withDefaults(3, zones)
	if storage != nil {
		zones = storage.Zones
	}
	o.Clients = o.Clients.withDefaults(2, zones)
	o.NodePools = maps.Clone(o.NodePools)
	for name, pool := range o.NodePools {
		pool.Bridge = cmp.Or(pool.Bridge, new(true))
		o.NodePools[name] = pool.withDefaults(2, zones)
	}
	if o.Ingress != nil {
		o.Ingress = new(o.Ingress.WithDefaults(vpc))
	}
	return o
}

func (o NomadMachineOptions) withDefaults(count int, zones []string) NomadMachineOptions {
	o.Count = cmp.Or(o.Count, &count)
	o.InstanceType = cmp.Or(o.InstanceType, "m7i.large")
	o.DiskGiB = cmp.Or(o.DiskGiB, 50)
	if len(o.Zones) == 0 {
		o.Zones = zones
	}
	return o
}

func (o NomadMachineOptions) architecture() Architecture {
	return NodeGroupOptions{InstanceTypes: []string{o.InstanceType}}.Hardware().Architecture
}

func (o NomadClusterOptions) checksum(architecture Architecture) string {
	return cmp.Or(o.SHA256[string(architecture)], nomadChecksums[o.Version][architecture])
}

var (
	// 1.8 brought the disconnect block of the sample.
	nomadVersion = check.NewFormat(`(1\.([89]|[1-9]\d)|[2-9]\.\d+)\.\d+`, "a version of Nomad from 1.8 on", "write it like "+defaultNomadVersion)
	sha256Digest = check.NewFormat(`[0-9a-f]{64}`, "a SHA-256 checksum", "copy its 64 digits from the release's SHA256SUMS file")
)

// Validate reports what is wrong with the options for a cluster in vpc. Its storage may be nil.
func (o NomadClusterOptions) Validate(vpc Vpc, storage *EfsVolumes) fault.List {
	_, faults := o.load(vpc, storage)
	return faults
}

// load is Validate that also returns what the cluster is to run, as it checked that.
func (o NomadClusterOptions) load(vpc Vpc, storage *EfsVolumes) (content nomadContent, faults fault.List) {
	given := o
	o = o.WithDefaults(vpc, storage)
	faults.Nest(fault.At("servers"), o.Servers.validate(vpc, given.Servers.Zones))
	for _, key := range givenKeys(map[string]bool{"spot": o.Servers.Spot, "bridge": o.Servers.Bridge != nil}) {
		faults.Add(fault.At("servers", key), "", "is only for clients", "remove it")
	}
	o.checkPools(&faults, given, vpc, storage)
	o.checkRelease(&faults)
	if count := *o.Servers.Count; count != 1 && count != 3 && count != 5 {
		faults.Add(fault.At("servers", "count"), strconv.Itoa(count), "is not a size for a quorum", "use 1, 3 or 5")
	}
	if o.Sample && (storage == nil || *o.Clients.Count == 0) {
		faults.Add(fault.At("sample"), "true", "needs a volume and a client", "add an efs section with a volume, and have at least one client")
	}
	jobs := o.readJobs(&faults)
	content = o.reviewJobs(&faults, jobs, storage)
	content.definitions = o.definitions(&faults)
	if o.Ingress != nil {
		faults.Nest(fault.At("ingress"), o.Ingress.validate(vpc, o.Pools()))
		content.ingress = o.Ingress.job(vpc, o.namespacesOf(jobs))
	}
	o.checkDocumentSize(&faults, storage, content)
	return content, faults
}

func (o NomadClusterOptions) checkRelease(faults *fault.List) {
	for _, architecture := range slices.Sorted(maps.Keys(o.SHA256)) {
		path := fault.At("sha256", architecture)
		check.OneOf(faults, path, Architecture(architecture), X86, Arm64)
		sha256Digest.Require(faults, path, o.SHA256[architecture])
	}
	if !check.Known(o.Version) {
		faults.Add(fault.At("version"), "", "is a token, but the checksum is chosen at synthesis", "give the version as text")
	}
	if !nomadVersion.Matches(o.Version) {
		nomadVersion.Check(faults, fault.At("version"), o.Version)
		return
	}
	architectures := []Architecture{o.Servers.architecture()}
	for _, pool := range o.Pools() {
		architectures = append(architectures, pool.architecture())
	}
	slices.Sort(architectures)
	for _, architecture := range slices.Compact(architectures) {
		if o.checksum(architecture) == "" {
			faults.Add(fault.At("version"), o.Version, "has no checksum that Drydock knows for "+string(architecture),
				"copy it from nomad_"+o.Version+"_SHA256SUMS of that release into sha256."+string(architecture))
		}
	}
}

func (o NomadMachineOptions) validate(vpc Vpc, givenZones []string) fault.List {
	var faults, ofType fault.List
	NodeGroupOptions{InstanceTypes: []string{o.InstanceType}}.checkInstanceTypes(&ofType)
	for _, f := range ofType {
		f.Path = fault.At("instanceType")
		if f.Warning {
			f.Remedy = "check its spelling"
		}
		faults = append(faults, f)
	}
	if facts, known := instances.Lookup(o.InstanceType); known && facts.MemoryMiB < 2048 {
		faults.Warn(fault.At("instanceType"), o.InstanceType, "has little memory for dnf, Nomad and the EFS plugin", "choose a type with 2 GiB or more")
	}
	vpc.checkPlacement(&faults, PrivateSubnets, givenZones)
	check.Between(&faults, fault.At("diskGiB"), o.DiskGiB, 8, 16384)
	checkPolicies(&faults, fault.At("policies"), o.Policies)
	return faults
}
