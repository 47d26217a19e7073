package readback

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/fsx"
	"github.com/aws/aws-sdk-go-v2/service/fsx/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/platform"
)

// lustreReader reads one file system, and what mounts it.
type lustreReader struct {
	*reader
	wanted platform.FileSystem
}

func lustreParts(p *config.Platform) (all []part) {
	for _, wanted := range p.Resolve().Lustres() {
		add := func(stack, name string, read func(lustreReader, context.Context) error) {
			if wanted.Stack != stackgraph.Lustre {
				name += " (" + wanted.Stack + ")"
			}
			all = append(all, part{stack, name, func(r *reader, ctx context.Context) error { return read(lustreReader{r, wanted}, ctx) }})
		}
		add(wanted.Stack, "file system", lustreReader.lustre)
		add(wanted.Stack, "links to S3", lustreReader.repositories)
		add(stackgraph.Volumes, "Lustre's clients", lustreReader.lustreClients)
		for _, claim := range wanted.Volumes.Claims {
			add(stackgraph.Volumes, "claim "+claim+" Bound", func(r lustreReader, ctx context.Context) error { return r.claim(ctx, claim) })
		}
	}
	return all
}

func (r lustreReader) fileSystem(ctx context.Context) (types.FileSystem, error) {
	id, err := outputOf[string](r.reader, r.wanted.Stack, "file_system_id")
	if err != nil {
		return types.FileSystem{}, err
	}
	out, err := r.AWS.FSx.DescribeFileSystems(ctx, &fsx.DescribeFileSystemsInput{FileSystemIds: []string{id}})
	if err != nil {
		return types.FileSystem{}, err
	}
	return only(out.FileSystems, "file system "+id)
}

func (r lustreReader) lustre(ctx context.Context) error {
	want := r.wanted.Lustre.WithDefaults(r.Platform.Resolve().Vpc)
	got, err := r.fileSystem(ctx)
	if err != nil || want.Existing != nil {
		return err
	}
	same(r.reader, "the size", int(aws.ToInt32(got.StorageCapacity)), want.CapacityGiB)
	same(r.reader, "the version", aws.ToString(got.FileSystemTypeVersion), want.Version)
	same(r.reader, "the deployment type", string(got.LustreConfiguration.DeploymentType), want.DeploymentType)
	same(r.reader, "the throughput", int(aws.ToInt32(got.LustreConfiguration.PerUnitStorageThroughput)), want.ThroughputPerTiB)
	includes(r.reader, "the tags", lustreTags(got.Tags), r.Platform.Tags)
	group, err := output[string](r.reader, "security_group_id")
	if err != nil {
		return err
	}
	return errors.Join(r.placement(ctx, got.SubnetIds, "private", []string{want.Zone}), r.admitsLustre(ctx, group, group))
}

func lustreTags(tags []types.Tag) map[string]string {
	byKey := map[string]string{}
	for _, tag := range tags {
		byKey[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return byKey
}

func (r *reader) admitsLustre(ctx context.Context, group, peer string) error {
	out, err := r.AWS.EC2.DescribeSecurityGroupRules(ctx, &ec2.DescribeSecurityGroupRulesInput{Filters: filter("group-id", group)})
	if err != nil {
		return err
	}
	r.expect(slices.ContainsFunc(out.SecurityGroupRules, func(rule ec2types.SecurityGroupRule) bool {
		return !aws.ToBool(rule.IsEgress) && rule.ReferencedGroupInfo != nil && aws.ToString(rule.ReferencedGroupInfo.GroupId) == peer &&
			(aws.ToString(rule.IpProtocol) == "-1" || aws.ToInt32(rule.FromPort) == 988)
	}), "%s does not admit %s on port 988", group, peer)
	return nil
}

func (r lustreReader) repositories(ctx context.Context) error {
	buckets, err := output[map[string]string](r.reader, "buckets")
	if err != nil {
		return err
	}
	system, systemErr := output[string](r.reader, "file_system_id")
	links, err := r.AWS.FSx.DescribeDataRepositoryAssociations(ctx, nil)
	if err := errors.Join(systemErr, err); err != nil {
		return err
	}
	links.Associations = slices.DeleteFunc(links.Associations, func(link types.DataRepositoryAssociation) bool { return aws.ToString(link.FileSystemId) != system })
	same(r.reader, "the number of links", len(links.Associations), len(r.wanted.Lustre.Repositories))
	for name, options := range r.wanted.Lustre.Repositories {
		want, bucket := options.WithDefaults(name), buckets[name]
		link, err := only(slices.DeleteFunc(slices.Clone(links.Associations), func(link types.DataRepositoryAssociation) bool {
			return aws.ToString(link.FileSystemPath) != want.Path
		}), "the link of "+want.Path)
		if err != nil {
			return err
		}
		same(r.reader, "the place of "+name, aws.ToString(link.DataRepositoryPath), strings.TrimSuffix("s3://"+bucket+"/"+want.Prefix, "/"))
		r.expect(aws.ToBool(link.BatchImportMetaDataOnCreate), "%s does not import the objects that are there", name)
		var exported []string
		if link.S3 != nil && link.S3.AutoExportPolicy != nil {
			for _, event := range link.S3.AutoExportPolicy.Events {
				exported = append(exported, string(event))
			}
		}
		sameSet(r.reader, "the exports of "+name, exported, want.Export)
		if file := r.wanted.Lustre.SampleFile(); r.wanted.Sample && path.Dir(file) == want.Path {
			if _, err := r.AWS.S3.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &bucket, Key: new(path.Join(want.Prefix, path.Base(file)))}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r lustreReader) lustreClients(ctx context.Context) error {
	p := r.Platform
	errs := []error{r.release(ctx, metav1.NamespaceSystem, "aws-fsx-csi-driver", true)}
	if driver := p.Resolve().LustreDriver; driver.DynamicProvisioning {
		errs = append(errs, r.controller(ctx, "aws-fsx-csi-driver", "fsx-csi-controller-sa", driver.Binding, "fsx:CreateFileSystem"))
	}
	servers, err := outputOf[string](r.reader, r.wanted.Stack, "security_group_id")
	for stack, name := range map[string]string{stackgraph.Nodes: "node_security_group_id", stackgraph.HyperPod: "hyperpod_security_group_id"} {
		if clients, err := outputOf[string](r.reader, stackgraph.Cluster, name); servers != "" && p.Resolve().Needs(stack) {
			errs = append(errs, err, r.admitsLustre(ctx, servers, clients), r.admitsLustre(ctx, clients, servers))
		}
	}
	return errors.Join(append(errs, err)...)
}

func (r lustreReader) claim(ctx context.Context, text string) error {
	namespace, name, _ := strings.Cut(text, "/")
	api := r.Kubernetes.CoreV1()
	fileSystem, err := r.fileSystem(ctx)
	if err != nil {
		return err
	}
	claim, err := api.PersistentVolumeClaims(namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	same(r.reader, "the claim's phase", claim.Status.Phase, core.ClaimBound)
	volume, err := api.PersistentVolumes().Get(ctx, claim.Spec.VolumeName, metav1.GetOptions{})
	if err != nil || volume.Spec.CSI == nil || volume.Spec.ClaimRef == nil {
		return errors.Join(errors.New("the claim has no CSI volume"), err)
	}
	same(r.reader, "the claim that the volume is bound to", volume.Spec.ClaimRef.UID, claim.UID)
	same(r.reader, "the volume's file system", volume.Spec.CSI.VolumeHandle, aws.ToString(fileSystem.FileSystemId))
	want := map[string]string{"dnsname": aws.ToString(fileSystem.DNSName), "mountname": aws.ToString(fileSystem.LustreConfiguration.MountName)}
	if existing := r.wanted.Lustre.Existing; existing != nil {
		want = map[string]string{"dnsname": existing.DNSName, "mountname": existing.MountName}
	}
	includes(r.reader, "the volume's attributes", volume.Spec.CSI.VolumeAttributes, want)
	if !r.wanted.Sample || text != r.wanted.Volumes.Claims[0] {
		return nil
	}
	pod, err := api.Pods(namespace).Get(ctx, r.wanted.Stack+"-sample", metav1.GetOptions{})
	if err == nil {
		r.expect(pod.Spec.NodeName != "", "the sample pod has no node")
	}
	return err
}
