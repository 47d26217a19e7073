package stage

import (
	"context"

	rbac "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/emulator/gateway/eks"
)

// admitViewers gives their group what AmazonEKSAdminViewPolicy does: to read everything, Secrets too.
func (c *Cluster) admitViewers(ctx context.Context) error {
	api, named, all := c.Kubernetes.RbacV1(), metav1.ObjectMeta{Name: eks.AdminViewers}, []string{"*"}
	role := &rbac.ClusterRole{ObjectMeta: named, Rules: []rbac.PolicyRule{{APIGroups: all, Resources: all, Verbs: []string{"get", "list", "watch"}}}}
	if _, err := api.ClusterRoles().Create(ctx, role, metav1.CreateOptions{}); err != nil {
		return err
	}
	_, err := api.ClusterRoleBindings().Create(ctx, &rbac.ClusterRoleBinding{
		ObjectMeta: named, RoleRef: rbac.RoleRef{Kind: "ClusterRole", Name: role.Name}, Subjects: []rbac.Subject{{Kind: rbac.GroupKind, Name: eks.AdminViewers}},
	}, metav1.CreateOptions{})
	return err
}
