package main

import (
	"maps"

	drydock "github.com/drydock/drydock/constructs"
)

func init() {
	maps.Copy(constructsAlone, map[string]func(host) error{
		"FargateProfile": func(h host) error {
			return errorOf(drydock.NewFargateProfile(h.TerraformStack, "apps", drydock.FargateProfileProps{
				Cluster: ownCluster, Vpc: ownVpc, Provider: h.aws, DependsOn: h.first,
				FargateProfileOptions: drydock.FargateProfileOptions{
					Selectors: []drydock.FargateSelector{{Namespace: "team-*", Labels: map[string]string{"app": "web"}}},
					Tags:      map[string]string{"team": "web"},
				},
			}))
		},
		"FargateLogs": func(h host) error {
			return errorOf(drydock.NewFargateLogs(h.TerraformStack, "logs", drydock.FargateLogsProps{
				Cluster: ownCluster, Provider: h.aws, KubernetesProvider: h.kubernetes, DependsOn: h.first,
			}))
		},
		"NodeTerminationHandler": func(h host) error {
			props := drydock.NodeTerminationHandlerProps{Provider: h.helm, DependsOn: h.first}
			props.ImageRegistry = "registry.example/mirror"
			return errorOf(drydock.NewNodeTerminationHandler(h.TerraformStack, "spot", props))
		},
	})
}
