package simulator

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/emulator/gateway/reach"
	"github.com/drydock/drydock/internal/emulator/gateway/rights"
	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

const (
	karpenterGroup   = "karpenter.k8s.aws"
	autoModeGroup    = "eks.amazonaws.com"
	computeTypeLabel = autoModeGroup + "/compute-type"
)

type classRef struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
	Name  string `json:"name"`
}

// ofEKS is true for the class of Auto Mode's built-in pools, which have no object here.
func (r classRef) ofEKS() bool {
	return r.Name == "" || r.Group == autoModeGroup && r.Name == "default"
}

// nodeClass is what an EC2NodeClass and Auto Mode's NodeClass say of an instance.
type nodeClass struct {
	Role, InstanceProfile, AmiFamily, UserData      string
	SubnetSelectorTerms, SecurityGroupSelectorTerms []selectorTerm
	AmiSelectorTerms                                []selectorTerm
	AssociatePublicIPAddress                        *bool
	AdvancedNetworking                              struct{ AssociatePublicIPAddress *bool }
	Kubelet                                         struct{ MaxPods json.Number }
}

type selectorTerm struct {
	ID, Name string
	Tags     map[string]string
}

func (t selectorTerm) selects(id, name *string, tags []ec2types.Tag) bool {
	own := awsclient.Tags(tags)
	for key, pattern := range t.Tags {
		value, has := own[key]
		if matches, _ := path.Match(pattern, value); !has || !matches && pattern != "*" {
			return false
		}
	}
	named, _ := path.Match(t.Name, aws.ToString(name))
	return (t.ID == "" || t.ID == aws.ToString(id)) && (t.Name == "" || named)
}

func (s *Simulator) nodeClass(ctx context.Context, ref classRef) (nodeClass, error) {
	var object struct{ Spec nodeClass }
	text, err := s.Kubernetes.Discovery().RESTClient().Get().AbsPath("/apis", ref.Group, "v1", strings.ToLower(ref.Kind)+"es", ref.Name).
		SetHeader("Accept", "application/json").DoRaw(ctx)
	if err != nil {
		return object.Spec, fmt.Errorf("its %s %s cannot be read: %w", ref.Kind, ref.Name, err)
	}
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(text, &object)); mistyped {
		s.Gateway.Unjudged.Add(unjudged.Node, "some settings of the %s %s", ref.Kind, ref.Name)
	}
	return object.Spec, nil
}

// joinPool judges the nodes of a pool as join does those of a group. The machine has neither a type nor an image yet.
func (s *Simulator) joinPool(ctx context.Context, cluster *ekstypes.Cluster, pool nodePool) (*machine, nodeClass, error) {
	ref := pool.Spec.Template.Spec.NodeClassRef
	class, err := s.nodeClass(ctx, ref)
	if err != nil {
		return nil, class, err
	}
	m := &machine{}
	vpc, vpcErr := reach.Read(ctx, s.AWS.EC2, aws.ToString(cluster.ResourcesVpcConfig.VpcId))
	roleARN, roleErr := s.roleOfClass(ctx, class)
	if err := errors.Join(vpcErr, roleErr, s.placeClass(ctx, cluster, class, m)); err != nil {
		return nil, class, err
	}
	if m.role, err = s.role(ctx, roleARN); err != nil {
		return nil, class, err
	}
	problems := []error{
		m.role.CheckTrust(rights.Principal{Service: "ec2"}, "sts:AssumeRole"), m.role.Check("to pull images", pullsCNI(s.Place)...),
	}
	if ref.Group == autoModeGroup {
		m.labels = map[string]string{computeTypeLabel: "auto"}
		return m, class, errors.Join(append(problems, s.checkAutoNodeEntry(ctx, cluster, roleARN), checkNetwork(vpc, cluster, m.hosts, registry))...)
	}
	m.kubelet, err = readUserData(class.UserData)
	m.labels[karpenterGroup+"/ec2nodeclass"] = ref.Name
	return m, class, errors.Join(append(problems, err,
		m.role.Check("by a node to learn its own name", unscoped("ec2:DescribeInstances")...),
		s.checkAdmission(ctx, roleARN), s.checkPoolAddresses(ctx, cluster, vpc, m), checkNetwork(vpc, cluster, m.hosts, registryAndEC2),
		s.checkClassImages(cluster, pool, class), s.checkKarpenter(ctx, pool.Metadata.Name, roleARN, class),
	)...)
}

// checkPoolAddresses is checkPodAddresses for Karpenter's nodes, which ask for an IPv6 address where the cluster has them.
func (s *Simulator) checkPoolAddresses(ctx context.Context, cluster *ekstypes.Cluster, vpc *reach.VPC, m *machine) error {
	values, err := s.cniValues(ctx)
	switch {
	case err != nil:
	case isIPv6(cluster):
		err = checkIPv6Hosts(vpc, cluster, m.hosts, true)
	case values.customNetworking():
		err = s.checkPodSubnets(cluster, vpc, m, values, 0)
	}
	return errors.Join(s.checkCNI(ctx, cluster, m.role), err)
}

func (s *Simulator) roleOfClass(ctx context.Context, class nodeClass) (string, error) {
	if class.InstanceProfile != "" {
		var launch Launch
		launch.Template.IamInstanceProfile = &ec2types.LaunchTemplateIamInstanceProfileSpecification{Name: &class.InstanceProfile}
		return s.roleOf(ctx, launch)
	}
	return s.roleARN(ctx, class.Role)
}

// placeClass gives the machine a host in each subnet that the class selects.
func (s *Simulator) placeClass(ctx context.Context, cluster *ekstypes.Cluster, class nodeClass, m *machine) error {
	inVPC := awsclient.Filter("vpc-id", aws.ToString(cluster.ResourcesVpcConfig.VpcId))
	subnets, subnetsErr := s.AWS.EC2.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{Filters: inVPC})
	groups, groupsErr := s.AWS.EC2.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{Filters: inVPC})
	if err := errors.Join(subnetsErr, groupsErr); err != nil {
		return err
	}
	host := reach.Host{PublicAddress: cmp.Or(class.AssociatePublicIPAddress, class.AdvancedNetworking.AssociatePublicIPAddress)}
	for _, g := range groups.SecurityGroups {
		if slices.ContainsFunc(class.SecurityGroupSelectorTerms, func(t selectorTerm) bool { return t.selects(g.GroupId, g.GroupName, g.Tags) }) {
			host.Groups = append(host.Groups, aws.ToString(g.GroupId))
		}
	}
	for _, subnet := range subnets.Subnets {
		if slices.ContainsFunc(class.SubnetSelectorTerms, func(t selectorTerm) bool { return t.selects(subnet.SubnetId, nil, subnet.Tags) }) {
			host.Subnet = aws.ToString(subnet.SubnetId)
			m.hosts, m.zones = append(m.hosts, host), append(m.zones, aws.ToString(subnet.AvailabilityZone))
		}
	}
	switch {
	case len(m.hosts) == 0:
		return errors.New("its class selects no subnet of the cluster's VPC")
	case len(host.Groups) == 0:
		return errors.New("its class selects no security group of the cluster's VPC")
	}
	return nil
}

// checkAutoNodeEntry passes the role of the built-in pools, which EKS admits itself.
func (s *Simulator) checkAutoNodeEntry(ctx context.Context, cluster *ekstypes.Cluster, role string) error {
	if !autoMode(cluster) {
		return errors.New("its class is Auto Mode's, which is off")
	}
	if role == aws.ToString(cluster.ComputeConfig.NodeRoleArn) {
		return nil
	}
	entry, entryErr := s.AWS.EKS.DescribeAccessEntry(ctx, &eks.DescribeAccessEntryInput{ClusterName: &s.Cluster, PrincipalArn: &role})
	held, heldErr := s.AWS.EKS.ListAssociatedAccessPolicies(ctx, &eks.ListAssociatedAccessPoliciesInput{ClusterName: &s.Cluster, PrincipalArn: &role})
	if entryErr != nil || heldErr != nil || aws.ToString(entry.AccessEntry.Type) != "EC2" ||
		!slices.ContainsFunc(held.AssociatedAccessPolicies, func(policy ekstypes.AssociatedAccessPolicy) bool {
			return path.Base(aws.ToString(policy.PolicyArn)) == "AmazonEKSAutoNodePolicy"
		}) {
		return fmt.Errorf("%s needs an access entry of the type EC2, with the policy AmazonEKSAutoNodePolicy", role)
	}
	return nil
}

// CheckNodePool says why a pool would bring up no node.
func (s *Simulator) CheckNodePool(ctx context.Context, name string) error {
	cluster, err := s.cluster(ctx)
	if err != nil {
		return err
	}
	return s.checkNodePools(ctx, cluster, name)
}

// checkNodePools judges the named pools, or all.
func (s *Simulator) checkNodePools(ctx context.Context, cluster *ekstypes.Cluster, names ...string) error {
	pools, err := s.nodePools(ctx, cluster)
	problems := []error{err}
	for _, pool := range pools {
		if pool.Spec.Template.Spec.NodeClassRef.ofEKS() || len(names) > 0 && !slices.Contains(names, pool.Metadata.Name) {
			continue
		}
		if _, _, err := s.joinPool(ctx, cluster, pool); err != nil {
			problems = append(problems, fmt.Errorf("the node pool %s would bring up no node: %w", pool.Metadata.Name, err))
		}
	}
	return errors.Join(problems...)
}
