package main

import (
	"maps"

	drydock "github.com/drydock/drydock/constructs"
)

func init() {
	karpenter := func(h host, props drydock.KarpenterProps) (*drydock.Karpenter, error) {
		props.Cluster, props.Provider, props.HelmProvider, props.DependsOn = ownCluster, h.aws, h.helm, h.first
		return drydock.NewKarpenter(h.TerraformStack, "launcher", props)
	}
	maps.Copy(constructsAlone, map[string]func(host) error{
		"Karpenter": func(h host) error {
			props := drydock.KarpenterProps{OneReplica: true, NoInternet: true, BesideAutoMode: true}
			props.Binding, props.ImageRegistry, props.NodePolicies = drydock.Irsa, "registry.example/mirror", []string{"CloudWatchAgentServerPolicy"}
			return errorOf(karpenter(h, props))
		},
		"AutoMode": func(h host) error {
			return errorOf(drydock.NewAutoMode(h.TerraformStack, "auto", drydock.AutoModeProps{
				AutoModeOptions: drydock.AutoModeOptions{IngressScheme: "internet-facing", ReclaimPolicy: "Delete"}, OtherDefaultStorage: true,
				Cluster: ownCluster, Provider: h.aws, KubernetesProvider: h.kubernetes, HelmProvider: h.helm, DependsOn: h.first,
			}))
		},
		"NodePool": func(h host) error {
			launcher, err := karpenter(h, drydock.KarpenterProps{})
			if err != nil {
				return err
			}
			return errorOf(drydock.NewNodePool(h.TerraformStack, "training", drydock.NodePoolProps{
				Karpenter: launcher, Cluster: ownCluster, Vpc: ownVpc, Provider: h.aws, HelmProvider: h.helm, DependsOn: h.first,
				NodePoolOptions: drydock.NodePoolOptions{
					InstanceCategories: []string{"trn"}, Zones: ownVpc.Zones[:1], Limits: drydock.NodePoolLimits{MemoryGiB: 4096}, Weight: 5,
					UserData: "#!/bin/bash\necho ${HOME}\n", MaxPods: 50, Labels: map[string]string{"team": "ml"}, PoolTags: map[string]string{"team": "ml"},
					Consolidate: "never", ExpireAfter: "Never", MaxUnavailable: "1",
				},
			}))
		},
	})
}
