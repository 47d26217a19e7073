package constructs

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/providers/aws/autoscalinggroup"
	"github.com/drydock/drydock/internal/providers/aws/launchtemplate"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/nomadscript"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// machineBuilder builds the servers or the clients.
type machineBuilder struct {
	resourceScope
	NomadMachineOptions
	cluster nomadBuilder
	// name and tag tell them from the other kind.
	name, tag string
	group     securityGroup
	role      *role
}

func (c nomadBuilder) serverMachines(group securityGroup) machineBuilder {
	m := machineBuilder{
		resourceScope: c.child("servers"), NomadMachineOptions: c.Servers, cluster: c, name: c.Name + "-nomad-server", tag: nomadscript.ServerTag, group: group,
	}
	m.createRole()
	c.grantServers(m.role)
	return m
}

func (m *machineBuilder) createRole() {
	m.role = m.newRole(m.name, m.trustService("ec2"))
	m.role.attach(m.Policies...)
	m.role.allow("boot",
		iampolicy.Statement{Action: []string{"ec2:DescribeInstances", "autoscaling:DescribeAutoScalingInstances"}, Resource: iampolicy.Everything()},
		iampolicy.Statement{
			Action: []string{"autoscaling:CompleteLifecycleAction"}, Resource: iampolicy.Everything(),
			Condition: iampolicy.If("StringEquals", "autoscaling:ResourceTag/"+m.tag, m.cluster.id),
		},
		iampolicy.Statement{Action: ssmAgentActions(), Resource: iampolicy.Everything()},
	)
}

func (m machineBuilder) boot() nomadscript.Machine {
	c, architecture := m.cluster, m.architecture()
	return nomadscript.Machine{
		Region: c.Region, ClusterID: c.id, ClientsSecret: c.secrets.clients, Proxy: c.proxy,
		Version: c.Version, SHA256: c.checksum(architecture), Architecture: map[Architecture]string{X86: "amd64", Arm64: "arm64"}[architecture],
	}
}

func (m machineBuilder) tags() map[string]string {
	tags := nameTag(m.name)
	maps.Copy(tags, m.cluster.Tags)
	tags[m.tag] = m.cluster.id
	return tags
}

func (m machineBuilder) template(userData string) launchtemplate.LaunchTemplate {
	image := "/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-" + string(m.architecture())
	config := m.privateTemplate(m.name, m.tags())
	config.ImageId = new(inputOf(m.pinParameter(image, m.cluster.Version, m.cluster.ImageRevision)))
	config.InstanceType = &m.InstanceType
	config.IamInstanceProfile = &launchtemplate.LaunchTemplateIamInstanceProfile{Arn: m.instanceProfile(m.name, m.role, nil)}
	config.UserData = m.encodeUserData(userData)
	config.BlockDeviceMappings = []*launchtemplate.LaunchTemplateBlockDeviceMappings{
		encryptedDisk("/dev/xvda", number(m.DiskGiB), m.kmsKey("")),
	}
	config.NetworkInterfaces = []*launchtemplate.LaunchTemplateNetworkInterfaces{{
		DeviceIndex: number(0), SecurityGroups: &[]*string{&m.group.id}, AssociatePublicIpAddress: new("false"), DeleteOnTermination: new("true"),
	}}
	return launchtemplate.NewLaunchTemplate(m.scope, new("template"), config)
}

// launch creates the group. A new template replaces its machines: a new one
// is launched first, and counts only once it has completed the join hook.
func (m machineBuilder) launch(userData string, after ...dependable) NomadMachines {
	template := m.template(userData)
	// Any share above 100 is rounded up to a machine, so even five servers are replaced one at a time.
	const keep, atMost = 100, 110
	config := &autoscalinggroup.AutoscalingGroupConfig{
		Provider: m.provider, DependsOn: m.after(slices.Concat(m.role.grants, after)...),
		NamePrefix:        namePrefix(m.name, 200),
		MinSize:           number(*m.Count),
		MaxSize:           number(*m.Count),
		DesiredCapacity:   number(*m.Count),
		VpcZoneIdentifier: tftext.List(m.cluster.Vpc.subnetIDs(PrivateSubnets, m.Zones)),
		LaunchTemplate:    &autoscalinggroup.AutoscalingGroupLaunchTemplate{Id: template.Id(), Version: latestVersion(template)},
		// An import does not read the hooks, and would replace the group for them.
		Lifecycle: ignoring("initial_lifecycle_hook"),
		InitialLifecycleHook: []*autoscalinggroup.AutoscalingGroupInitialLifecycleHook{
			{Name: new(nomadscript.JoinHook), LifecycleTransition: new("autoscaling:EC2_INSTANCE_LAUNCHING"), HeartbeatTimeout: number(1200), DefaultResult: new("ABANDON")},
			{Name: new(nomadscript.LeaveHook), LifecycleTransition: new("autoscaling:EC2_INSTANCE_TERMINATING"), HeartbeatTimeout: number(420), DefaultResult: new("CONTINUE")},
		},
		InstanceRefresh: &autoscalinggroup.AutoscalingGroupInstanceRefresh{
			Strategy: new("Rolling"),
			Preferences: &autoscalinggroup.AutoscalingGroupInstanceRefreshPreferences{
				MinHealthyPercentage: number(keep), MaxHealthyPercentage: number(atMost), InstanceWarmup: new("60"), SkipMatching: true,
			},
		},
		Tag:                    scalingGroupTags(m.tags(), true),
		WaitForCapacityTimeout: new("25m"),
		Timeouts:               &autoscalinggroup.AutoscalingGroupTimeouts{Delete: new("30m")},
		// Auto Scaling retries a launch that fails, as with a new profile or a full zone.
		IgnoreFailedScalingActivities: true,
	}
	if m.Spot { // with rebalancing, a machine that is at risk gets its successor before its notice
		config.MixedInstancesPolicy, config.LaunchTemplate, config.CapacityRebalance = spotPolicy(config.LaunchTemplate), nil, true
	}
	group := autoscalinggroup.NewAutoscalingGroup(m.scope, new("group"), config)
	return NomadMachines{
		RoleName: m.role.name, RoleArn: m.role.arn, SecurityGroupID: m.group.id, AutoScalingGroupName: *group.Name(),
		LaunchTemplate: template, Resource: group, Role: m.role.resource,
	}
}

// awaitServers returns what completes once the servers are on their newest template. Nomad wants them upgraded before the clients.
func (c nomadBuilder) awaitServers(servers NomadMachines) dependable {
	if !c.AwaitServers {
		return servers.Resource
	}
	input := hook.Refresh{Target: c.Credentials.target(c.Name, c.Region), Group: servers.AutoScalingGroupName}
	version := *cdktf.Token_AsString(servers.LaunchTemplate.GetNumberAttribute(new("latest_version")), nil)
	return hook.OnChange(c.scope, "servers-replaced", c.after(servers.Resource), input, version)
}

// ValidateNomad reports a proxy and certificates for which the user data of Nomad's machines has no room.
func (o LandingZoneOptions) ValidateNomad() fault.List {
	zone, _ := o.load() // Validate reports its faults
	return zone.checkNomadFits()
}

func (z landingZone) checkNomadFits() (faults fault.List) {
	filler := func(length int) string { return strings.Repeat("x", length) }
	const arnLength = 220
	machine := nomadscript.Machine{
		Region: filler(20), ClusterID: filler(20), Version: filler(12), Architecture: filler(5), SHA256: filler(64),
		ClientsSecret: filler(arnLength), Proxy: z.longestProxySettings(),
	}
	longest := max(len(machine.Server(1, filler(arnLength), filler(arnLength))), len(machine.Client(nomadscript.Client{CSI: true})))
	z.checkFits(&faults, longest, "Nomad's machines")
	return faults
}
