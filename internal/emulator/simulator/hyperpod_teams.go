package simulator

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/emulator/gateway/sagemaker"
)

// Govern says why SageMaker would refuse a cluster's policy and quotas, and otherwise makes the teams' namespaces. No queue runs.
func (s *Simulator) Govern(ctx context.Context, cluster sagemaker.Cluster, wanted sagemaker.Governance) error {
	const addon = "amazon-sagemaker-hyperpod-taskgovernance"
	if !strings.HasSuffix(cluster.Orchestrator.Eks.ClusterArn, ":cluster/"+s.Cluster) {
		return nil
	}
	if _, err := s.AWS.EKS.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: &s.Cluster, AddonName: new(addon)}); err != nil {
		return fmt.Errorf("the add-on %s must be ready first: %w", addon, err)
	}
	if wanted.Policies > 1 {
		return errors.New("a cluster has only one scheduler config")
	}
	for _, quota := range wanted.Quotas {
		namespace := &core.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "hyperpod-ns-" + quota.ComputeQuotaTarget.TeamName}}
		if _, err := s.Kubernetes.CoreV1().Namespaces().Create(ctx, namespace, metav1.CreateOptions{}); err != nil && !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	return nil
}
