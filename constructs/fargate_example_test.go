package constructs_test

import drydock "github.com/drydock/drydock/constructs"

func ExampleNewFargateProfile() {
	profile := must(drydock.NewFargateProfile(newStack(), "apps", drydock.FargateProfileProps{
		Cluster: cluster, Vpc: vpc,
		FargateProfileOptions: drydock.FargateProfileOptions{Selectors: []drydock.FargateSelector{{Namespace: "apps"}}},
	}))
	show(profile.Role, "name_prefix")
	// Output: aws_iam_role.name_prefix = "demo-fargate-apps-"
}

func ExampleNewFargateLogs() {
	stack := newStack()
	logs := must(drydock.NewFargateLogs(stack, "logs", drydock.FargateLogsProps{Cluster: cluster}))
	profile := must(drydock.NewFargateProfile(stack, "system", drydock.FargateProfileProps{
		Cluster: cluster, Vpc: vpc, Logs: logs,
		FargateProfileOptions: drydock.FargateProfileOptions{Selectors: []drydock.FargateSelector{{Namespace: "kube-system"}}},
	}))
	show(profile.Resource, "cluster_name")
	// Output: aws_eks_fargate_profile.cluster_name = "demo"
}

func ExampleNewNodeTerminationHandler() {
	handler := must(drydock.NewNodeTerminationHandler(newStack(), "spot", drydock.NodeTerminationHandlerProps{}))
	show(handler.Resource, "chart")
	// Output: helm_release.chart = "aws-node-termination-handler"
}
