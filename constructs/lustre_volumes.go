package constructs

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	claim "github.com/drydock/drydock/internal/providers/kubernetes/persistentvolumeclaimv1"
	volume "github.com/drydock/drydock/internal/providers/kubernetes/persistentvolumev1"
	"github.com/drydock/drydock/internal/providers/kubernetes/storageclassv1"
	"github.com/drydock/drydock/internal/synth/tfblock"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// LustreVolumesOptions are the cluster's part of the `lustre` section of drydock.yaml.
type LustreVolumesOptions struct {
	// Claims are PersistentVolumeClaims to create, each written namespace/name. Each mounts the whole file system. No tokens.
	Claims []string `yaml:"claims"`
}

// Validate reports what is wrong with the options.
func (o LustreVolumesOptions) Validate() fault.List {
	var faults fault.List
	check.Each(&faults, fault.At("claims"), o.Claims, func(path fault.Path, text string) {
		if namespace, name, _ := strings.Cut(text, "/"); !check.Namespace.Matches(namespace) || !check.Namespace.Matches(name) {
			faults.Add(path, text, "is not a claim", "write namespace/name, such as default/fsx-claim, in lower-case letters, digits and -")
		}
	})
	return faults
}

// LustreVolumesProps configure LustreVolumes.
type LustreVolumesProps struct {
	LustreVolumesOptions
	// Name names the StorageClass and starts the volumes' names. Default: the construct's id.
	Name       string
	FileSystem LustreFileSystem
	// Driver is the cluster's FsxCsi, if it is in this stack.
	Driver *FsxCsi
	// ClientSecurityGroups holds the ids of the nodes' groups, under names of your choice.
	ClientSecurityGroups map[string]string
	// SampleFile, if set, is a path in the file system. A pod then mounts the
	// first claim at /data, prints that file and writes another beside it.
	SampleFile string
	// SampleImageRegistry replaces the host of that pod's image.
	SampleImageRegistry string

	Provider           cdktf.TerraformProvider
	KubernetesProvider cdktf.TerraformProvider
	DependsOn          []cdktf.ITerraformDependable
}

// LustreVolumes connect a cluster to a file system: the rules between the two,
// and a volume for each claim. Deleting them deletes no data.
type LustreVolumes struct {
	Construct cdk.Construct
	// Claims holds each kubernetes_persistent_volume_claim_v1 by namespace/name.
	// A pod that mounts one should depend on it.
	Claims map[string]cdktf.TerraformResource
}

// NewLustreVolumes creates the rules, a StorageClass, and the volumes with their claims.
func NewLustreVolumes(scope cdk.Construct, id string, props LustreVolumesProps) (*LustreVolumes, error) {
	props.Name = cmp.Or(props.Name, id)
	faults, fileSystem := props.Validate(), props.FileSystem
	faults.Nest(fault.At("FileSystem"), fileSystem.validate())
	releaseName.Require(&faults, fault.At("Name"), props.Name)
	check.Registry.Check(&faults, fault.At("SampleImageRegistry"), props.SampleImageRegistry)
	if props.SampleFile != "" && len(props.Claims) == 0 {
		faults.Add(fault.At("SampleFile"), props.SampleFile, "has no claim to be read through", "add a claim")
	}

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *LustreVolumes {
		prerequisites := s.connectClients(fileSystem, props.ClientSecurityGroups)
		if props.Driver != nil {
			prerequisites = append(prerequisites, props.Driver.Resource)
		}
		// Pods could not unmount if the driver or the rules went before them.
		s = s.using(props.KubernetesProvider).waitingFor(prerequisites...)
		// With a real provisioner, a claim that missed its volume would create a second, billed file system.
		class := storageclassv1.NewStorageClassV1(s.scope, new("class"), &storageclassv1.StorageClassV1Config{
			Provider: s.provider, DependsOn: s.after(), Lifecycle: ignoring(labelsPath, annotationsPath),
			Metadata: &storageclassv1.StorageClassV1Metadata{Name: &props.Name}, StorageProvisioner: new("kubernetes.io/no-provisioner"),
			ReclaimPolicy: new("Retain"), AllowVolumeExpansion: false,
		})
		if props.Driver != nil && props.Driver.dynamic && fileSystem.SubnetID != "" && fileSystem.SecurityGroupID != "" {
			s.scratchClass(props.Name+"-scratch", fileSystem)
		}
		volumes, parent := &LustreVolumes{Construct: s.scope, Claims: map[string]cdktf.TerraformResource{}}, s.child("claims")
		for _, text := range props.Claims {
			namespace, name, _ := strings.Cut(text, "/")
			volumes.Claims[text] = parent.child(namespace+"_"+name).claim(props, class.Metadata().Name(), namespace, name)
		}
		if props.SampleFile != "" {
			s.samplePod(props, volumes.Claims[props.Claims[0]])
		}
		return volumes
	})
}

// connectClients puts the rules of both sides here, in the later stack.
func (s resourceScope) connectClients(fileSystem LustreFileSystem, clients map[string]string) (rules []dependable) {
	if fileSystem.SecurityGroupID == "" {
		return nil
	}
	servers, parent := securityGroup{s.child("file-servers"), fileSystem.SecurityGroupID}, s.child("clients")
	for _, name := range slices.Sorted(maps.Keys(clients)) {
		client := securityGroup{parent.child(name), clients[name]}
		rules = slices.Concat(rules, servers.admitLustre(name, client.peer(), fileSystem.Efa), client.admitLustre("file-servers", servers.peer(), fileSystem.Efa))
	}
	return rules
}

// scratchClass gives each of its claims a new file system, in the same security group.
func (s resourceScope) scratchClass(name string, beside LustreFileSystem) {
	storageclassv1.NewStorageClassV1(s.scope, new("scratch-class"), &storageclassv1.StorageClassV1Config{
		Provider: s.provider, DependsOn: s.after(), Lifecycle: ignoring(labelsPath, annotationsPath),
		Metadata: &storageclassv1.StorageClassV1Metadata{Name: &name}, StorageProvisioner: new(fsxDriverName),
		MountOptions: tftext.List([]string{"flock"}),
		Parameters: tftext.Map(map[string]string{
			"subnetId": beside.SubnetID, "securityGroupIds": beside.SecurityGroupID,
			"deploymentType": "SCRATCH_2", "fileSystemTypeVersion": "2.15", "dataCompressionType": "LZ4",
		}),
	})
}

// claim creates a volume and a claim, each pinned to the other.
func (s resourceScope) claim(props LustreVolumesProps, class *string, namespace, name string) cdktf.TerraformResource {
	fileSystem, manyWriters := props.FileSystem, tftext.List([]string{"ReadWriteMany"})
	created := volume.NewPersistentVolumeV1(s.scope, new("volume"), &volume.PersistentVolumeV1Config{
		Provider: s.provider, DependsOn: s.after(), Lifecycle: ignoring(labelsPath, annotationsPath),
		Metadata: &volume.PersistentVolumeV1Metadata{Name: new(props.Name + "." + namespace + "." + name)},
		Spec: []*volume.PersistentVolumeV1Spec{{
			AccessModes:                   manyWriters,
			Capacity:                      tftext.Map(map[string]string{"storage": quantity(fileSystem.CapacityGiB)}),
			StorageClassName:              class,
			PersistentVolumeReclaimPolicy: new("Retain"),
			MountOptions:                  tftext.List([]string{"flock"}),
			ClaimRef:                      &volume.PersistentVolumeV1SpecClaimRef{Namespace: &namespace, Name: &name},
			PersistentVolumeSource: &volume.PersistentVolumeV1SpecPersistentVolumeSource{Csi: &volume.PersistentVolumeV1SpecPersistentVolumeSourceCsi{
				Driver: new(fsxDriverName), VolumeHandle: &fileSystem.ID,
				VolumeAttributes: tftext.Map(map[string]string{"dnsname": fileSystem.DNSName, "mountname": fileSystem.MountName}),
			}},
		}},
	})
	return claim.NewPersistentVolumeClaimV1(s.scope, new("claim"), &claim.PersistentVolumeClaimV1Config{
		Provider: s.provider,
		// A replaced volume cannot go while it is bound, and a claim is never bound twice.
		Lifecycle: replacedWith(created, "spec[0].persistent_volume_source"),
		Metadata:  &claim.PersistentVolumeClaimV1Metadata{Namespace: &namespace, Name: &name},
		Spec: &claim.PersistentVolumeClaimV1Spec{
			AccessModes: manyWriters, StorageClassName: class, VolumeName: created.Metadata().Name(),
			// It limits nothing, and Kubernetes would refuse to raise it when the file system grows.
			Resources: &claim.PersistentVolumeClaimV1SpecResources{Requests: tftext.Map(map[string]string{"storage": "1Gi"})},
		},
	})
}

// replacedWith replaces a Kubernetes object whenever an attribute of another changes.
func replacedWith(other cdktf.TerraformResource, attribute string) *cdktf.TerraformResourceLifecycle {
	lifecycle := ignoring(labelsPath, annotationsPath)
	lifecycle.ReplaceTriggeredBy = &[]any{tfblock.Address(other) + "." + attribute}
	return lifecycle
}

// quantity writes a size as Kubernetes will write it back.
func quantity(sizeGiB int) string {
	switch {
	case sizeGiB == 0:
		return "1Pi" // elastic
	case sizeGiB%1024 == 0:
		return strconv.Itoa(sizeGiB/1024) + "Ti"
	default:
		return strconv.Itoa(sizeGiB) + "Gi"
	}
}
