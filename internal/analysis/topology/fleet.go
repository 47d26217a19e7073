package topology

import (
	"slices"
	"strings"
)

// FleetKind says who runs a group of machines.
type FleetKind uint8

// The kinds of fleet.
const (
	// Machines is an Auto Scaling group that is no part of an EKS cluster.
	Machines FleetKind = iota
	Managed
	SelfManaged
	HyperPod
)

// Fleet is a group of like machines.
type Fleet struct {
	*Block
	Kind FleetKind
	// Group names a HyperPod instance group, of which one resource holds several.
	Group string
	// Cluster is nil if the fleet has none, or it is not in this output.
	Cluster *Cluster
	Place   Place
	// Role is the machines' IAM role, if it is in this output; RoleArn is how it was given.
	Role    *Block
	RoleArn Value
	// Template is the launch template, if it is in this output. Foreign is set if it is not.
	Template *Block
	Foreign  bool
	// UserData is decoded.
	UserData          Value
	Types             []Value
	Min, Desired, Max Value
	// Spec is a HyperPod group's part of its template.
	Spec Value
}

// Noun names the machines in a sentence about the resource.
func (f *Fleet) Noun() string {
	switch f.Kind {
	case HyperPod:
		return "the nodes of " + f.Group
	case Machines:
		return "its machines"
	default:
		return "its nodes"
	}
}

func (p *Platform) readFleets() {
	for _, b := range p.Of("aws_eks_node_group") {
		p.Fleets = append(p.Fleets, p.readManaged(b))
	}
	for _, b := range p.Of("aws_autoscaling_group") {
		p.Fleets = append(p.Fleets, p.readAutoScaling(b))
	}
	for _, b := range p.Of("aws_cloudformation_stack") {
		resources := b.Get("template_body").Document().Get("Resources")
		for _, name := range resources.Keys() {
			if resources.Get(name, "Type").Is("AWS::SageMaker::Cluster") {
				p.readHyperPod(b, resources.Get(name, "Properties"))
			}
		}
	}
}

func (p *Platform) readManaged(b *Block) *Fleet {
	size := b.Get("scaling_config")
	f := &Fleet{
		Block: b, Kind: Managed, Cluster: p.ClusterOf(b), RoleArn: b.Get("node_role_arn"), Types: b.Get("instance_types").Items(),
		Min: size.Get("min_size"), Desired: size.Get("desired_size"), Max: size.Get("max_size"),
	}
	f.Role = b.Link(f.RoleArn, "aws_iam_role")
	f.readTemplate(b.Get("launch_template", "id").Or(b.Get("launch_template", "name")), b.Get("subnet_ids"))
	if f.Place.publicAddress.Is("true") {
		f.Place.publicAddress = Value{} // EKS goes by the subnet's setting, whatever the template asks
	}
	if len(f.Place.Groups) == 0 && !f.Foreign && f.Cluster != nil {
		f.Place.Groups = []*Block{f.Cluster.Block} // EKS attaches its own only if the template names none
	}
	return f
}

func (p *Platform) readAutoScaling(b *Block) *Fleet {
	f := &Fleet{Block: b, Min: b.Get("min_size"), Max: b.Get("max_size")}
	f.Desired = b.Get("desired_capacity").Or(f.Min)
	mixed := b.Get("mixed_instances_policy", "launch_template")
	for _, override := range mixed.Get("override").Items() {
		f.Types = append(f.Types, override.Get("instance_type").Items()...)
	}
	specification := mixed.Get("launch_template_specification")
	f.readTemplate(b.Get("launch_template", "id").Or(b.Get("launch_template", "name")).Or(specification.Get("launch_template_id")).
		Or(specification.Get("launch_template_name")).Or(b.Get("launch_configuration")), b.Get("vpc_zone_identifier"))
	profile := f.Template.Get("iam_instance_profile")
	f.RoleArn = b.Link(profile.Get("arn").Or(profile.Get("name")), "aws_iam_instance_profile").Get("role")
	f.Role = b.Link(f.RoleArn, "aws_iam_role")
	for _, tag := range b.Get("tag").Items() {
		if name, found := strings.CutPrefix(tag.Get("key").Text(), "kubernetes.io/cluster/"); found {
			f.Kind, f.Cluster = SelfManaged, p.cluster(b.Link(tag.Get("key").WithText(name), clusterType))
		}
	}
	for _, mentioned := range f.UserData.Mentions() {
		if c := p.cluster(mentioned); c != nil && f.Kind == Machines && strings.Contains(strings.ToLower(f.UserData.Text()), "certificate") {
			f.Kind, f.Cluster = SelfManaged, c
		}
	}
	return f
}

func (f *Fleet) readTemplate(template, subnets Value) {
	f.Template = f.Link(template, "aws_launch_template")
	f.Foreign = f.Template == nil && !template.Absent()
	f.UserData = f.Template.Get("user_data").FromBase64()
	if len(f.Types) == 0 {
		f.Types = f.Template.Get("instance_type").Items()
	}
	first := f.Template.Get("network_interfaces", "0")
	f.Place = PlaceOf(f.Block, subnets, first.Get("security_groups").Or(f.Template.Get("vpc_security_group_ids")))
	f.Place.publicAddress, f.Place.anyGroups = first.Get("associate_public_ip_address"), f.Foreign
}

func (p *Platform) readHyperPod(b *Block, cluster Value) {
	eks := cluster.Get("Orchestrator", "Eks", "ClusterArn")
	if eks.Absent() {
		return
	}
	for _, group := range cluster.Get("InstanceGroups").Items() {
		vpc, count := group.Get("OverrideVpcConfig").Or(cluster.Get("VpcConfig")), group.Get("InstanceCount")
		f := &Fleet{
			Block: b, Kind: HyperPod, Group: group.Get("InstanceGroupName").String(), Spec: group, Cluster: p.cluster(b.Link(eks, clusterType)),
			Place: PlaceOf(b, vpc.Get("Subnets"), vpc.Get("SecurityGroupIds")), RoleArn: group.Get("ExecutionRole"),
			Types: group.Get("InstanceType").Or(group.Get("InstanceRequirements", "InstanceTypes")).Items(), Min: count, Desired: count, Max: count,
		}
		f.Role, f.Place.publicAddress = b.Link(f.RoleArn, "aws_iam_role"), eks.WithText("false")
		p.Fleets = append(p.Fleets, f)
	}
}

// Nodes returns the fleets of EKS clusters in this output.
func (p *Platform) Nodes() []*Fleet {
	return Where(p.Fleets, func(f *Fleet) bool { return f.Cluster != nil })
}

// NomadRoles reports whether the fleet's user data configures Nomad servers, clients or both.
func (f *Fleet) NomadRoles() (server, client bool) {
	script := f.UserData.Text()
	if f.Kind != Machines || !strings.Contains(script, "nomad") {
		return false, false
	}
	lines := strings.Split(script, "\n")
	opens := func(section string) bool {
		return slices.ContainsFunc(lines, func(line string) bool { return strings.TrimSpace(line) == section+" {" })
	}
	return opens("server"), opens("client")
}
