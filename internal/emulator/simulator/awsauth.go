package simulator

import (
	"context"
	"fmt"
	"slices"

	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/yaml"

	served "github.com/drydock/drydock/internal/emulator/gateway/eks"
)

type roleRow struct {
	Role     string   `json:"rolearn"`
	Username string   `json:"username"`
	Groups   []string `json:"groups"`
}

// mapNodeRole does what EKS does for a managed group in a cluster that reads aws-auth: it adds the role's row, and makes the map if need be.
func (s *Simulator) mapNodeRole(ctx context.Context, cluster *ekstypes.Cluster, role string) error {
	if cluster.AccessConfig.AuthenticationMode == ekstypes.AuthenticationModeApi {
		return nil
	}
	api, role := s.Kubernetes.CoreV1().ConfigMaps(metav1.NamespaceSystem), served.WithoutPath(role)
	raced := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	return retry.OnError(retry.DefaultRetry, raced, func() error {
		awsAuth, err := api.Get(ctx, "aws-auth", metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			awsAuth, err = api.Create(ctx, &core.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "aws-auth"}}, metav1.CreateOptions{})
		}
		if err != nil {
			return err
		}
		var rows []roleRow
		if err := yaml.Unmarshal([]byte(awsAuth.Data["mapRoles"]), &rows); err != nil {
			return fmt.Errorf("EKS cannot add the nodes' role to aws-auth, whose mapRoles cannot be read: %w", err)
		}
		if slices.ContainsFunc(rows, func(row roleRow) bool { return row.Role == role }) {
			return nil
		}
		text, _ := yaml.Marshal(append(rows, roleRow{role, "system:node:{{EC2PrivateDNSName}}", []string{"system:bootstrappers", "system:nodes"}})) // text always encodes
		awsAuth.Data = labels.Merge(awsAuth.Data, labels.Set{"mapRoles": string(text)})
		_, err = api.Update(ctx, awsAuth, metav1.UpdateOptions{})
		return err
	})
}
