package live

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// UpgradeBlockers returns EKS's upgrade insights that are errors. It draws them from the audit log, and so knows of clients outside the cluster too.
func (a *account) UpgradeBlockers(ctx context.Context, cluster, kubernetes string) (blockers []string, _ error) {
	insights, err := awsclient.All(ctx, eks.NewListInsightsPaginator(a.EKS, &eks.ListInsightsInput{ClusterName: &cluster, Filter: &types.InsightsFilter{
		Categories: []types.Category{types.CategoryUpgradeReadiness}, KubernetesVersions: []string{kubernetes},
		Statuses: []types.InsightStatusValue{types.InsightStatusValueError},
	}}), func(page *eks.ListInsightsOutput) []types.InsightSummary { return page.Insights })
	for _, insight := range insights {
		blockers = append(blockers, aws.ToString(insight.Name))
	}
	return blockers, err
}

func (c *cluster) Nodes(ctx context.Context) (nodes []guard.Node, _ error) {
	listed, err := c.api.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, node := range listed.Items {
		if kubelet, err := version.ParseGeneric(node.Status.NodeInfo.KubeletVersion); err == nil {
			_, launched := node.Labels["karpenter.k8s.aws/ec2nodeclass"]
			nodes = append(nodes, guard.Node{Name: node.Name, Minor: int(kubelet.Minor()), OfKarpenter: launched})
		}
	}
	return nodes, nil
}
