package constructs

import "github.com/drydock/drydock/internal/synth/iampolicy"

// karpenterPolicy lets the controller make and remove only what has its cluster's tags. It manages no instance profile.
func (s resourceScope) karpenterPolicy(cluster Cluster, nodeRoleArn, queueArn, diskKey string) []iampolicy.Statement {
	account := *s.caller().AccountId()
	clusterArn := s.arn("eks:" + cluster.Region + ":" + account + ":cluster/" + cluster.Name)
	ofEc2 := func(owner string, kinds ...string) (arns []string) {
		for _, kind := range kinds {
			arns = append(arns, s.arn("ec2:"+cluster.Region+":"+owner+":"+kind+"/*"))
		}
		return arns
	}
	marked := func(source string) iampolicy.Condition {
		return iampolicy.Condition{
			"StringEquals": {source + clusterTag(cluster.Name): {"owned"}}, "StringLike": {source + "karpenter.sh/nodepool": {"*"}},
		}
	}
	const existing, requested, nameTag = "aws:ResourceTag/", "aws:RequestTag/", "eks:eks-cluster-name"
	creates, tagsNew, tagsOwn := marked(requested), marked(requested), marked(existing)
	creates["StringEquals"][requested+nameTag] = []string{cluster.Name}
	tagsNew["StringEquals"][requested+nameTag] = []string{cluster.Name}
	tagsNew["StringEquals"]["ec2:CreateAction"] = []string{"CreateFleet", "CreateLaunchTemplate", "RunInstances"}
	tagsOwn["StringEqualsIfExists"] = map[string][]string{requested + nameTag: {cluster.Name}}
	tagsOwn["ForAllValues:StringEquals"] = map[string][]string{"aws:TagKeys": {nameTag, "karpenter.sh/nodeclaim", "Name"}}

	launch, tag := iampolicy.Actions("ec2:", "CreateFleet RunInstances"), []string{"ec2:CreateTags"}
	made := ofEc2("*", "fleet", "instance", "launch-template", "network-interface", "spot-instances-request", "volume")
	used := append(ofEc2("", "image", "snapshot"), ofEc2("*", "capacity-reservation", "placement-group", "security-group", "subnet")...)
	return append([]iampolicy.Statement{
		{Action: launch, Resource: used},
		{Action: launch, Resource: ofEc2("*", "launch-template"), Condition: marked(existing)},
		{Action: iampolicy.Actions("ec2:", "CreateFleet CreateLaunchTemplate RunInstances"), Resource: made, Condition: creates},
		{Action: tag, Resource: made, Condition: tagsNew},
		{Action: tag, Resource: ofEc2("*", "instance"), Condition: tagsOwn},
		{
			Action:   iampolicy.Actions("ec2:", "DeleteLaunchTemplate TerminateInstances"),
			Resource: ofEc2("*", "instance", "launch-template"), Condition: marked(existing),
		},
		{
			Action: iampolicy.Actions("ec2:Describe", "CapacityReservations Images Instances InstanceStatus InstanceTypeOfferings "+
				"InstanceTypes LaunchTemplates PlacementGroups SecurityGroups SpotPriceHistory Subnets"),
			Resource: iampolicy.Everything(), Condition: iampolicy.If("StringEquals", "aws:RequestedRegion", cluster.Region),
		},
		{Action: []string{"ssm:GetParameter"}, Resource: []string{s.arn("ssm:" + cluster.Region + "::parameter/aws/service/*")}},
		{Action: []string{"iam:ListInstanceProfiles", "pricing:GetProducts"}, Resource: iampolicy.Everything()},
		// It looks for profiles of its own before it lets a node class go.
		{Action: []string{"iam:GetInstanceProfile"}, Resource: []string{s.arn("iam::" + account + ":instance-profile/*")}},
		{
			Action: []string{"iam:PassRole"}, Resource: []string{nodeRoleArn},
			Condition: iampolicy.If("StringEquals", "iam:PassedToService", "ec2.amazonaws.com", "ec2.amazonaws.com.cn"),
		},
		// EC2 makes this role at an account's first Spot launch, if the caller may. As a resource it would clash with every other platform's.
		{
			Action:    []string{"iam:CreateServiceLinkedRole"},
			Resource:  []string{s.arn("iam::" + account + ":role/aws-service-role/spot.amazonaws.com/AWSServiceRoleForEC2Spot")},
			Condition: iampolicy.If("StringEquals", "iam:AWSServiceName", "spot.amazonaws.com"),
		},
		{Action: []string{"eks:DescribeCluster"}, Resource: []string{clusterArn}},
		{
			Action: []string{"arc-zonal-shift:GetManagedResource"}, Resource: iampolicy.Everything(),
			Condition: iampolicy.If("StringEquals", "arc-zonal-shift:ResourceIdentifier", clusterArn),
		},
		{Action: iampolicy.Actions("sqs:", "DeleteMessage GetQueueUrl ReceiveMessage"), Resource: []string{queueArn}},
	}, encryptsDisks(diskKey, cluster.Region)...)
}

// encryptsDisks is what it takes to make volumes with a key of the user's, if there is one.
func encryptsDisks(key, region string) []iampolicy.Statement {
	if key == "" {
		return nil
	}
	return []iampolicy.Statement{
		{
			Action: iampolicy.Actions("kms:", "Decrypt Encrypt GenerateDataKey* ReEncrypt*"), Resource: []string{key},
			Condition: viaService("ec2", region),
		},
		{Action: []string{"kms:DescribeKey"}, Resource: []string{key}},
		{
			Action: iampolicy.Actions("kms:", "CreateGrant ListGrants RevokeGrant"), Resource: []string{key},
			Condition: iampolicy.If("Bool", "kms:GrantIsForAWSResource", "true"),
		},
	}
}
