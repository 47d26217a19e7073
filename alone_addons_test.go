package main

import (
	"maps"

	drydock "github.com/drydock/drydock/constructs"
)

func init() {
	maps.Copy(constructsAlone, map[string]func(host) error{
		"CertManager": func(h host) error {
			return errorOf(drydock.NewCertManager(h.TerraformStack, "certificates", drydock.CertManagerProps{
				Cluster: ownCluster, Provider: h.aws, DependsOn: h.first, CertManagerOptions: drydock.CertManagerOptions{ZoneIDs: []string{"Z1"}},
			}))
		},
		"ExternalDNS": func(h host) error {
			return errorOf(drydock.NewExternalDNS(h.TerraformStack, "records", drydock.ExternalDNSProps{
				Cluster: ownCluster, Provider: h.aws, DependsOn: h.first,
				ExternalDNSOptions: drydock.ExternalDNSOptions{ZoneIDs: []string{"Z1", "Z2"}, Binding: drydock.Irsa},
			}))
		},
		"MountpointS3": func(h host) error {
			return errorOf(drydock.NewMountpointS3(h.TerraformStack, "buckets", drydock.MountpointS3Props{
				Cluster: ownCluster, Provider: h.aws, DependsOn: h.first,
				MountpointS3Options: drydock.MountpointS3Options{
					Buckets: []string{"models"}, Access: "delete", KmsKeyArns: []string{"arn:aws:kms:us-west-2:123456789012:key/11111111-2222-3333-4444-555555555555"},
				},
			}))
		},
		"ArgoCD": func(h host) error {
			props := drydock.ArgoCDProps{Cluster: ownCluster, Provider: h.helm, DependsOn: h.first}
			props.ImageRegistry = "registry.example/mirror"
			return errorOf(drydock.NewArgoCD(h.TerraformStack, "argo", props))
		},
		"GatewayAPI": func(h host) error {
			return errorOf(drydock.NewGatewayAPI(h.TerraformStack, "gateways", drydock.GatewayAPIProps{ChartsDir: "../../../.charts", Provider: h.helm, DependsOn: h.first}))
		},
		"ManagedPrometheus": func(h host) error {
			return errorOf(drydock.NewManagedPrometheus(h.TerraformStack, "metrics", drydock.ManagedPrometheusProps{
				Cluster: ownCluster, Vpc: ownVpc, Provider: h.aws, DependsOn: h.first,
			}))
		},
		"Efs": func(h host) error {
			return errorOf(drydock.NewEfs(h.TerraformStack, "efs", drydock.EfsProps{Name: "own", Vpc: ownVpc, Provider: h.aws, DependsOn: h.first}))
		},
		"EfsStorageClass": func(h host) error {
			return errorOf(drydock.NewEfsStorageClass(h.TerraformStack, "class", drydock.EfsStorageClassProps{
				FileSystem:           drydock.EfsFileSystem{ID: "fs-0123456789abcdef0", SecurityGroupID: "sg-00000000000000004"},
				ClientSecurityGroups: map[string]string{"nodes": ownCluster.NodeSecurityGroupID},
				Provider:             h.aws, KubernetesProvider: h.kubernetes, DependsOn: h.first,
			}))
		},
	})
}
