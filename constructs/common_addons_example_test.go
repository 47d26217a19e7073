package constructs_test

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	drydock "github.com/drydock/drydock/constructs"
)

func ExampleNewCertManager() {
	certificates := must(drydock.NewCertManager(newStack(), "cert-manager", drydock.CertManagerProps{Cluster: cluster}))
	show(certificates.Resource, "addon_name")
	// Output: aws_eks_addon.addon_name = "cert-manager"
}

func ExampleNewExternalDNS() {
	records := must(drydock.NewExternalDNS(newStack(), "external-dns", drydock.ExternalDNSProps{
		Cluster: cluster, ExternalDNSOptions: drydock.ExternalDNSOptions{ZoneIDs: []string{"Z0123456789ABCDEFGHIJ"}},
	}))
	show(records.Role, "name_prefix")
	// Output: aws_iam_role.name_prefix = "demo-external-dns-"
}

func ExampleNewMountpointS3() {
	driver := must(drydock.NewMountpointS3(newStack(), "mountpoint", drydock.MountpointS3Props{
		Cluster: cluster, MountpointS3Options: drydock.MountpointS3Options{Buckets: []string{"models"}, Access: "read"},
	}))
	show(driver.Resource, "addon_name")
	// Output: aws_eks_addon.addon_name = "aws-mountpoint-s3-csi-driver"
}

func ExampleNewArgoCD() {
	argo := must(drydock.NewArgoCD(newStack(), "argo-cd", drydock.ArgoCDProps{Cluster: cluster}))
	show(argo.Resource, "chart", "namespace")
	// Output:
	// helm_release.chart = "argo-cd"
	// helm_release.namespace = "argocd"
}

func ExampleNewGatewayAPI() {
	definitions := must(drydock.NewGatewayAPI(newStack(), "gateway-api", drydock.GatewayAPIProps{ChartsDir: "../../../.charts"}))
	show(definitions.Resource, "chart")
	// Output: helm_release.chart = "../../../.charts/gateway-api-8bb74df00e56"
}

func ExampleNewManagedPrometheus() {
	metrics := must(drydock.NewManagedPrometheus(newStack(), "prometheus", drydock.ManagedPrometheusProps{Cluster: cluster, Vpc: vpc}))
	show(metrics.Workspace, "alias")
	// Output: aws_prometheus_workspace.alias = "demo"
}

func ExampleNewEfs() {
	stack := newStack()
	files := must(drydock.NewEfs(stack, "efs", drydock.EfsProps{Name: "shared", Vpc: vpc}))
	driver := must(drydock.NewEksAddon(stack, "aws-efs-csi-driver", drydock.EksAddonProps{Cluster: cluster}))
	class := must(drydock.NewEfsStorageClass(stack, "efs-class", drydock.EfsStorageClassProps{
		FileSystem: files.FileSystem, ClientSecurityGroups: map[string]string{"nodes": cluster.NodeSecurityGroupID},
		DependsOn: []cdktf.ITerraformDependable{driver.Resource},
	}))
	show(class.Resource, "storage_provisioner")
	// Output: kubernetes_storage_class_v1.storage_provisioner = "efs.csi.aws.com"
}
