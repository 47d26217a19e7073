package constructs

import (
	"github.com/drydock/drydock/internal/providers/aws/launchtemplate"
	"github.com/drydock/drydock/internal/providers/aws/placementgroup"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// templateConfig returns what the launch templates of both kinds of group share.
func (g nodeBuilder) templateConfig() *launchtemplate.LaunchTemplateConfig {
	config := g.privateTemplate(g.fullName(), g.tagsOver(g.Tags))
	if g.PodsUseNodeRole {
		config.MetadataOptions.HttpPutResponseHopLimit = number(2)
	}
	config.ImageId, config.KeyName = tftext.Ptr(g.ImageID), g.keyName()
	config.UserData, config.BlockDeviceMappings = g.userData(), g.disks()
	config.NetworkInterfaces, config.Placement = g.interfaces(), g.placement()
	if g.CapacityReservationID != "" {
		config.CapacityReservationSpecification = &launchtemplate.LaunchTemplateCapacityReservationSpecification{
			CapacityReservationTarget: &launchtemplate.LaunchTemplateCapacityReservationSpecificationCapacityReservationTarget{
				CapacityReservationId: &g.CapacityReservationID,
			},
		}
	}
	if g.CapacityBlock {
		config.InstanceType = &g.InstanceTypes[0]
		config.InstanceMarketOptions = &launchtemplate.LaunchTemplateInstanceMarketOptions{MarketType: new("capacity-block")}
	}
	return config
}

// interfaces name the security groups, which keeps EKS from adding its own:
// two groups with the cluster's tag would break load balancers.
func (g nodeBuilder) interfaces() []*launchtemplate.LaunchTemplateNetworkInterfaces {
	groups := g.securityGroupIDs()
	onCard := func(card, device int) *launchtemplate.LaunchTemplateNetworkInterfaces {
		return &launchtemplate.LaunchTemplateNetworkInterfaces{
			NetworkCardIndex: number(card), DeviceIndex: number(device),
			SecurityGroups: tftext.List(groups), DeleteOnTermination: new("true"),
		}
	}
	primary := onCard(0, 0)
	if g.Subnets == PublicSubnets {
		primary.AssociatePublicIpAddress = new("true")
	}
	interfaces := []*launchtemplate.LaunchTemplateNetworkInterfaces{primary}
	if !g.Efa {
		return interfaces
	}
	hardware, lastCard := g.Hardware(), g.Hardware().EfaInterfaces-1
	if hardware.EfaInterfaces > 1 && hardware.NetworkCards > hardware.EfaInterfaces {
		lastCard++ // such a type, like p6-b300, keeps its first card for IP traffic
	} else {
		primary.InterfaceType = new("efa")
	}
	for card := 1; card <= lastCard; card++ {
		adapter := onCard(card, 1)
		adapter.InterfaceType = new("efa-only") // takes no address
		interfaces = append(interfaces, adapter)
	}
	return interfaces
}

// placement packs EFA nodes together, unless a reservation has decided where they go.
func (g nodeBuilder) placement() *launchtemplate.LaunchTemplatePlacement {
	if !g.Efa || g.CapacityReservationID != "" {
		return nil
	}
	kind := "managed"
	if g.selfManaged {
		kind = "self-managed"
	}
	group := placementgroup.NewPlacementGroup(g.scope, new("placement"), &placementgroup.PlacementGroupConfig{
		Provider: g.provider, DependsOn: g.after(),
		// A placement group is tied to a zone, and its successor exists before it goes.
		Name:     new(g.fullName() + "-" + kind + "-" + g.Zones[0]),
		Strategy: new("cluster"),
	})
	return &launchtemplate.LaunchTemplatePlacement{GroupName: group.Name()}
}

// latestVersion is a number, since $Latest would show as a change in every plan.
func latestVersion(template launchtemplate.LaunchTemplate) *string {
	return template.GetStringAttribute(new("latest_version"))
}
