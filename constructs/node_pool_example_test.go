package constructs_test

import drydock "github.com/drydock/drydock/constructs"

func ExampleNewKarpenter() {
	karpenter := must(drydock.NewKarpenter(newStack(), "karpenter", drydock.KarpenterProps{Cluster: cluster, RemoveNodes: true}))
	show(karpenter.Definitions, "chart", "namespace")
	// Output:
	// helm_release.chart = "karpenter-crd"
	// helm_release.namespace = "kube-system"
}

func ExampleNewAutoMode() {
	auto := must(drydock.NewAutoMode(newStack(), "auto-mode", drydock.AutoModeProps{Cluster: cluster}))
	show(auto.StorageClass, "storage_provisioner")
	// Output: kubernetes_storage_class_v1.storage_provisioner = "ebs.csi.eks.amazonaws.com"
}

func ExampleNewNodePool() {
	stack := newStack()
	karpenter := must(drydock.NewKarpenter(stack, "karpenter", drydock.KarpenterProps{Cluster: cluster}))
	pool := must(drydock.NewNodePool(stack, "batch", drydock.NodePoolProps{
		Karpenter: karpenter, Cluster: cluster, Vpc: vpc,
		NodePoolOptions: drydock.NodePoolOptions{CapacityTypes: []string{"spot"}, Limits: drydock.NodePoolLimits{CPU: 100}},
	}))
	show(pool.Resource, "name")
	// Output: helm_release.name = "node-pool-batch"
}
