package simulator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/drydock/drydock/internal/catalog/instances"
	"github.com/drydock/drydock/internal/emulator/gateway"
	"github.com/drydock/drydock/internal/emulator/gateway/reach"
	"github.com/drydock/drydock/internal/emulator/gateway/rights"
	"github.com/drydock/drydock/internal/emulator/unjudged"
)

// machine is an instance of a group that can join.
type machine struct {
	kubelet
	instanceType, reservation string
	role                      rights.Role
	// hosts has an instance for each of the group's subnets, and zones the zone of each.
	hosts []reach.Host
	zones []string
	// spares counts the nodes that the autoscaler has added.
	spares int
}

func (m *machine) interfaceIn(zone string) reach.Host {
	return m.hosts[max(slices.Index(m.zones, zone), 0)]
}

// Launch registers a group's nodes, or says why they would not join. A group
// with no instances yet is judged too. One of another cluster, or of none, is left alone.
func (s *Simulator) Launch(ctx context.Context, name string) error {
	groups, err := s.AWS.AutoScaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{name}})
	if err != nil {
		return err
	}
	for _, group := range groups.AutoScalingGroups {
		if !s.owns(ctx, group) {
			continue
		}
		var joined *machine
		err := s.patiently(ctx, func() (err error) {
			joined, err = s.join(ctx, group)
			return err
		})
		if err != nil {
			return err
		}
		s.mu.Lock()
		if s.machines == nil {
			s.machines = map[string]*machine{}
		}
		s.machines[name] = joined
		s.mu.Unlock()
	}
	return s.SyncNodes(ctx)
}

// owns goes by a group's tag or, if it is self-managed, by the cluster that its user data names.
func (s *Simulator) owns(ctx context.Context, group astypes.AutoScalingGroup) bool {
	if tagged := tag(group, "kubernetes.io/cluster/"+s.Cluster) == "owned"; tagged || ManagedGroup(group) != "" {
		return tagged
	}
	launch, launchErr := LaunchOf(ctx, s.AWS, s.Cluster, group)
	k, kubeletErr := kubeletOf(launch)
	return launchErr == nil && kubeletErr == nil && k.target.name == s.Cluster
}

func (s *Simulator) cluster(ctx context.Context) (*ekstypes.Cluster, error) {
	out, err := s.AWS.EKS.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &s.Cluster})
	if err != nil {
		return nil, err
	}
	return out.Cluster, nil
}

func (s *Simulator) join(ctx context.Context, group astypes.AutoScalingGroup) (*machine, error) {
	cluster, err := s.cluster(ctx)
	if err != nil {
		return nil, err
	}
	launch, err := LaunchOf(ctx, s.AWS, s.Cluster, group)
	if err != nil {
		return nil, err
	}
	for _, name := range launch.InstanceTypes {
		if _, known := instances.Lookup(name); !known {
			s.Gateway.Unjudged.Add(unjudged.Node, "whether there is an instance type %s, and its size", name)
		}
	}
	m := &machine{instanceType: launch.InstanceTypes[0], reservation: launch.reservation()}
	if m.kubelet, err = s.boot(launch, cluster); err != nil {
		return nil, err
	}
	roleARN, err := s.roleOf(ctx, launch)
	if err != nil {
		return nil, err
	}
	if m.role, err = s.role(ctx, roleARN); err != nil {
		return nil, err
	}
	if launch.Managed != nil {
		if err := s.mapNodeRole(ctx, cluster, roleARN); err != nil {
			return nil, err
		}
	}
	vpc, err := reach.Read(ctx, s.AWS.EC2, aws.ToString(cluster.ResourcesVpcConfig.VpcId))
	if err != nil {
		return nil, err
	}
	hosts := launch.hosts(strings.Split(aws.ToString(group.VPCZoneIdentifier), ","), cluster)
	for _, host := range hosts {
		m.hosts, m.zones = append(m.hosts, host), append(m.zones, aws.ToString(vpc.Subnet(host.Subnet).AvailabilityZone))
	}
	problems := []error{
		m.role.CheckTrust(rights.Principal{Service: "ec2"}, "sts:AssumeRole"),
		m.role.Check("by a node to learn its own name", unscoped("ec2:DescribeInstances")...),
		m.role.Check("to pull the CNI's image", pullsCNI(s.Place)...),
		s.checkAdmission(ctx, roleARN),
		s.checkPodAddresses(ctx, cluster, vpc, m, group, launch),
		checkNetwork(vpc, cluster, hosts, registryAndEC2),
	}
	if m.efas > 0 {
		problems = append(problems, checkEFA(vpc, hosts, launch.InstanceTypes))
	}
	return m, errors.Join(problems...)
}

// boot returns the kubelet that the image and the user data would start.
func (s *Simulator) boot(launch Launch, cluster *ekstypes.Cluster) (kubelet, error) {
	k, err := kubeletOf(launch)
	if err != nil {
		return k, err
	}
	if group := launch.Managed; group != nil && group.AmiType != ekstypes.AMITypesCustom {
		k.version = aws.ToString(group.Version)
		return k, k.checkFormat(strings.HasPrefix(string(group.AmiType), "BOTTLEROCKET"), true)
	}
	image, known := s.Gateway.Image(aws.ToString(launch.Template.ImageId))
	k.version = cmp.Or(image.Kubernetes, aws.ToString(cluster.Version))
	if !known {
		s.Gateway.Unjudged.Add(unjudged.Node, "the architecture, system and kubelet of the image %s", aws.ToString(launch.Template.ImageId))
		if k.target == (target{}) && k.format != noUserData { // an image of your own may join in its own way
			return k, nil
		}
		return k, k.checkTarget(cluster)
	}
	if image.AmazonLinux2 {
		return k, cmp.Or(checkImage(image, launch.InstanceTypes, cluster), k.checkBootstrapScript(cluster))
	}
	return k, cmp.Or(checkImage(image, launch.InstanceTypes, cluster), k.checkFormat(image.Bottlerocket, false), k.checkTarget(cluster))
}

func checkImage(image gateway.Image, instanceTypes []string, cluster *ekstypes.Cluster) error {
	for _, name := range instanceTypes {
		if facts, known := instances.Lookup(name); known && facts.Architecture != image.Architecture {
			return fmt.Errorf("the architecture %s of the instance type %s does not match the architecture %s of the image", facts.Architecture, name, image.Architecture)
		}
	}
	switch version := aws.ToString(cluster.Version); {
	case image.Kubernetes == "":
		return errors.New("the image has no kubelet")
	case cmp.Or(cmp.Compare(len(image.Kubernetes), len(version)), cmp.Compare(image.Kubernetes, version)) > 0:
		return fmt.Errorf("the image's kubelet, %s, is newer than the control plane, %s", image.Kubernetes, version)
	}
	return nil
}

func (s *Simulator) roleOf(ctx context.Context, launch Launch) (string, error) {
	if launch.Managed != nil {
		return aws.ToString(launch.Managed.NodeRole), nil
	}
	profile := launch.Template.IamInstanceProfile
	if profile == nil {
		return "", errors.New("the launch template has no instance profile")
	}
	name := path.Base(cmp.Or(aws.ToString(profile.Arn), aws.ToString(profile.Name)))
	out, err := s.AWS.IAM.GetInstanceProfile(ctx, &iam.GetInstanceProfileInput{InstanceProfileName: &name})
	if err != nil {
		return "", err
	}
	if len(out.InstanceProfile.Roles) == 0 {
		return "", fmt.Errorf("the instance profile %s has no role", name)
	}
	return aws.ToString(out.InstanceProfile.Roles[0].Arn), nil
}

func (s *Simulator) checkAdmission(ctx context.Context, role string) error {
	identity, err := s.Gateway.Identify(ctx, s.Kubernetes, s.Cluster, role)
	if err == nil && (!slices.Contains(identity.Groups, "system:nodes") || !strings.HasPrefix(identity.Username, "system:node:")) {
		return fmt.Errorf("%s is admitted, but not as a node: its access entry must be of the type EC2_LINUX, or its row in aws-auth in system:nodes", role)
	}
	return err
}

// checkCNI says why nodes would stay NotReady.
func (s *Simulator) checkCNI(ctx context.Context, cluster *ekstypes.Cluster, nodeRole rights.Role) error {
	if !s.Gateway.HasCNI(s.Cluster) {
		if other := s.otherCNI(ctx); other != "" {
			s.Gateway.Unjudged.Add(unjudged.Network, "whether %s works as the CNI", other)
			return nil
		}
		return errors.New("the cluster has no CNI, so its nodes stay NotReady: the vpc-cni add-on must exist before them")
	}
	role, bound, err := s.boundRole(ctx, "vpc-cni", "aws-node")
	if err != nil {
		return err
	}
	if !bound {
		role = nodeRole
	}
	needs := assignsAddresses
	if cluster.KubernetesNetworkConfig.IpFamily == ekstypes.IpFamilyIpv6 {
		needs = assignsIPv6Addresses
	}
	return role.Check("by the CNI to give pods addresses", needs(s.Place)...)
}

var cniReleases = regexp.MustCompile("cilium|calico|tigera")

// otherCNI names the release of one, or is empty. It may be waiting for the nodes.
func (s *Simulator) otherCNI(ctx context.Context) string {
	names, _ := s.releases(ctx, "deployed,pending-install") // with none, the lack is reported
	if i := slices.IndexFunc(names, cniReleases.MatchString); i >= 0 {
		return names[i]
	}
	return ""
}
