package eks

import (
	"slices"
	"strings"
)

// catalogue names AWS's own add-ons and those of its community catalogue.
var catalogue = strings.Fields(`
	adot amazon-cloudwatch-observability amazon-sagemaker-hyperpod-observability amazon-sagemaker-hyperpod-taskgovernance
	amazon-sagemaker-hyperpod-training-operator aws-ebs-csi-driver aws-efs-csi-driver aws-fsx-csi-driver aws-guardduty-agent
	aws-mountpoint-s3-csi-driver aws-network-flow-monitoring-agent aws-privateca-connector-for-kubernetes
	aws-secrets-store-csi-driver-provider cert-manager coredns eks-node-monitoring-agent eks-pod-identity-agent external-dns
	fluent-bit kube-proxy kube-state-metrics metrics-server prometheus-node-exporter snapshot-controller vpc-cni`)

// offered also takes any name of the Marketplace's form, vendor_product, since that list cannot be had offline.
func offered(addon string) bool {
	return slices.Contains(catalogue, addon) || strings.Contains(addon, "_")
}
