package gateway

import (
	"context"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/emulator/gateway/eks"
	"github.com/drydock/drydock/internal/sys/clientset"
)

// Identity is who a principal is to Kubernetes.
type Identity struct {
	Username string
	Groups   []string
}

// NotAdmittedError is the refusal of a principal that a cluster does not know.
type NotAdmittedError struct {
	Cluster, Principal string
	awsAuthRead        bool
}

func (e *NotAdmittedError) Error() string {
	if e.awsAuthRead {
		return fmt.Sprintf("%s has neither an access entry nor a row in aws-auth in the cluster %s", e.Principal, e.Cluster)
	}
	return fmt.Sprintf("%s has no access entry in the cluster %s", e.Principal, e.Cluster)
}

// Identify does what EKS's authenticator does: it looks for an access entry, and then in aws-auth.
func (g *Gateway) Identify(ctx context.Context, api clientset.Interface, cluster, principal string) (Identity, error) {
	admission := g.eks.Admit(cluster, principal)
	if admission.Admitted {
		return Identity{admission.Username, admission.Groups}, nil
	}
	refusal := &NotAdmittedError{cluster, principal, admission.ReadsAwsAuth}
	if !admission.ReadsAwsAuth {
		return Identity{}, refusal
	}
	awsAuth, err := api.CoreV1().ConfigMaps(metav1.NamespaceSystem).Get(ctx, "aws-auth", metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return Identity{}, refusal
	} else if err != nil {
		return Identity{}, err
	}
	for _, key := range []string{"mapRoles", "mapUsers"} {
		var rows []awsAuthRow
		if err := yaml.Unmarshal([]byte(awsAuth.Data[key]), &rows); err != nil {
			return Identity{}, fmt.Errorf("%w, whose %s cannot be read: %w", refusal, key, err)
		}
		// A row with a path in its ARN matches no one.
		if i := slices.IndexFunc(rows, func(row awsAuthRow) bool { return row.RoleARN+row.UserARN == eks.WithoutPath(principal) }); i >= 0 {
			return rows[i].Identity, nil
		}
	}
	return Identity{}, refusal
}

type awsAuthRow struct {
	RoleARN, UserARN string
	Identity         `yaml:",inline"`
}
