package constructs

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/providers/aws/autoscalinggroup"
	"github.com/drydock/drydock/internal/providers/aws/dataawsssmparameter"
	"github.com/drydock/drydock/internal/providers/aws/launchtemplate"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// privateTemplate starts the launch template of any machine. Containers with
// a network of their own are a hop too far from its metadata, and so from its role.
func (s resourceScope) privateTemplate(name string, tags map[string]string) *launchtemplate.LaunchTemplateConfig {
	var tagSpecifications []*launchtemplate.LaunchTemplateTagSpecifications
	for _, resourceType := range []string{"instance", "volume", "network-interface"} {
		tagSpecifications = append(tagSpecifications, &launchtemplate.LaunchTemplateTagSpecifications{
			ResourceType: &resourceType, Tags: tftext.Map(nameTag(name), tags),
		})
	}
	return &launchtemplate.LaunchTemplateConfig{
		Provider: s.provider, DependsOn: s.after(),
		NamePrefix:           namePrefix(name, 99),
		UpdateDefaultVersion: true,
		TagSpecifications:    tagSpecifications,
		MetadataOptions: &launchtemplate.LaunchTemplateMetadataOptions{
			HttpEndpoint: new("enabled"), HttpTokens: new("required"), HttpPutResponseHopLimit: number(1),
		},
	}
}

func encryptedDisk(device string, sizeGiB *float64, keyArn string) *launchtemplate.LaunchTemplateBlockDeviceMappings {
	return &launchtemplate.LaunchTemplateBlockDeviceMappings{DeviceName: &device, Ebs: &launchtemplate.LaunchTemplateBlockDeviceMappingsEbs{
		VolumeType: new("gp3"), VolumeSize: sizeGiB, Encrypted: new("true"), KmsKeyId: tftext.Ptr(keyArn), DeleteOnTermination: new("true"),
	}}
}

func (s resourceScope) encodeUserData(text string) *string {
	// As a function's argument, cdktf would escape the text by other, faulty rules.
	return cdktf.Fn_Base64encode(cdktf.NewTerraformLocal(s.scope, new("user-data"), tftext.Escape(text)).AsString())
}

// pinParameter reads an image's SSM parameter, and holds its value until its name or one of until changes.
func (s resourceScope) pinParameter(parameter string, until ...string) cdktf.TerraformResource {
	current := dataawsssmparameter.NewDataAwsSsmParameter(s.scope, new("current-image"),
		&dataawsssmparameter.DataAwsSsmParameterConfig{Provider: s.provider, Name: &parameter})
	return s.pin("image", current.InsecureValue(), append([]string{parameter}, until...)...)
}

func scalingGroupTags(tags map[string]string, forInstances bool) []*autoscalinggroup.AutoscalingGroupTag {
	var list []*autoscalinggroup.AutoscalingGroupTag
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, &autoscalinggroup.AutoscalingGroupTag{Key: tftext.Ptr(key), Value: new(tftext.Escape(tags[key])), PropagateAtLaunch: forInstances})
	}
	return list
}
