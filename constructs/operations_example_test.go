package constructs_test

import drydock "github.com/drydock/drydock/constructs"

func ExampleNewHyperPodTrainingOperator() {
	operator := must(drydock.NewHyperPodTrainingOperator(newStack(), "operator", drydock.HyperPodTrainingOperatorProps{Cluster: cluster}))
	show(operator.Resource, "addon_name")
	// Output: aws_eks_addon.addon_name = "amazon-sagemaker-hyperpod-training-operator"
}

func ExampleNewHyperPodObservability() {
	metrics := must(drydock.NewHyperPodObservability(newStack(), "metrics", drydock.HyperPodObservabilityProps{Cluster: cluster}))
	show(metrics.Workspace, "alias")
	// Output: aws_prometheus_workspace.alias = "demo-hyperpod"
}

func ExampleNewHyperPodTeams() {
	teams := must(drydock.NewHyperPodTeams(newStack(), "teams", drydock.HyperPodTeamsProps{
		Cluster: cluster, Name: "demo", HyperPodArn: "arn:aws:sagemaker:us-west-2:123456789012:cluster/abcdefghijkl",
		HyperPodTeamsOptions: drydock.HyperPodTeamsOptions{
			Teams: map[string]drydock.TeamOptions{"vision": {Quota: map[string]int{"ml.p5.48xlarge": 2}, BorrowLimit: new(100)}},
		},
	}))
	show(teams.Resource, "name")
	// Output: aws_cloudformation_stack.name = "hyperpod-teams-demo"
}

func ExampleNewHyperPodSample() {
	sample := must(drydock.NewHyperPodSample(newStack(), "sample", drydock.HyperPodSampleProps{
		Group: "workers", InstanceGroup: drydock.InstanceGroupOptions{InstanceType: "ml.g5.8xlarge"}, Claim: "research/data",
	}))
	show(sample.Resource, "namespace")
	// Output: helm_release.namespace = "research"
}

func ExampleNewNomadBackups() {
	stack := newStack()
	backups := must(drydock.NewNomadBackups(stack, "backups", drydock.NomadBackupsProps{Name: "demo"}))
	nomad := must(drydock.NewNomadCluster(stack, "nomad", drydock.NomadClusterProps{
		Name: "demo", Region: "us-west-2", Vpc: vpc, Backups: &backups.Target, DependsOn: backups.Ready,
		NomadClusterOptions: drydock.NomadClusterOptions{
			NodePools: map[string]drydock.NomadMachineOptions{"batch": {Spot: true}},
			Ingress:   &drydock.NomadIngressOptions{Cidrs: []string{"10.0.0.0/8"}},
		},
	}))
	show(nomad.Ingress.Resource, "internal")
	// Output: aws_lb.internal = true
}
