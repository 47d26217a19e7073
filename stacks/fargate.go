package stacks

import (
	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/platform"
)

var (
	fargateProfilesOutput = output{"fargate_profile_names", "Fargate profiles by their keys"}
	fargateRolesOutput    = output{"fargate_role_arns", "The pod execution roles by Fargate profile"}
	fargateGroupOutput    = output{"fargate_security_group_id", "The security group of pods on Fargate, which EKS made for the cluster"}
)

func (s *stack) hasFargate() bool {
	return len(platform.ComputeOf[platform.Fargate](s.Resolved).Profiles) > 0
}

// fargateProfiles returns their ids.
func (s *stack) fargateProfiles(cluster constructs.Cluster, vpc constructs.Vpc, awsAuth *constructs.AwsAuth) (ids []string, _ error) {
	if !s.hasFargate() {
		return nil, nil
	}
	fargate := platform.ComputeOf[platform.Fargate](s.Resolved)
	props := constructs.FargateProfileProps{Cluster: cluster, Vpc: vpc, AwsAuth: awsAuth}
	if fargate.Logs {
		gate, err := s.nodesGate(cluster, awsAuth)
		if err != nil {
			return nil, err
		}
		props.Logs, err = constructs.NewFargateLogs(s.scope, "fargate-logs", constructs.FargateLogsProps{Cluster: cluster, DependsOn: gate})
		if err != nil {
			return nil, err
		}
	}
	parent, names, roles := cdk.NewConstruct(s.scope, new("fargate")), map[string]string{}, map[string]string{}
	for _, name := range fargate.Names() {
		props.FargateProfileOptions = fargate.Profiles[name]
		profile, err := constructs.NewFargateProfile(parent, name, props)
		if err != nil {
			return nil, err
		}
		names[name], roles[name] = *profile.Resource.GetStringAttribute(new("fargate_profile_name")), profile.RoleArn
		ids = append(ids, *profile.Resource.GetStringAttribute(new("id")))
	}
	publish(s, fargateProfilesOutput, names)
	publish(s, fargateRolesOutput, roles)
	return ids, nil
}

// nodesGate returns what shows that the API answers. A stack has one gate, and aws-auth has waited for it.
func (s *stack) nodesGate(cluster constructs.Cluster, awsAuth *constructs.AwsAuth) ([]cdktf.ITerraformDependable, error) {
	if awsAuth != nil {
		return []cdktf.ITerraformDependable{awsAuth.Resource}, nil
	}
	return s.gate(cluster)
}
