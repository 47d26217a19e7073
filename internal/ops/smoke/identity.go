package smoke

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"

	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/sys/anonymous"
	"github.com/drydock/drydock/internal/sys/clientset"
)

func (s Subject) identityTests() (tests []Test) {
	if !s.Config.Resolve().HasNodes() {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.Config.Resolve().Identities)) {
		tests = append(tests, s.inCluster("an identity gets its role", name, func(ctx context.Context, api clientset.Interface) error {
			return s.getsRole(ctx, api, name)
		}))
	}
	return tests
}

// getsRole asks who the pod is, which needs no right and changes nothing.
func (s Subject) getsRole(ctx context.Context, api clientset.Interface, name string) error {
	identity := s.Config.Resolve().Identities[name].WithDefaults(name)
	role := cmp.Or(identity.TargetRoleArn, s.outputs(stackgraph.Addons, "identity_role_arns")[name])
	if role == "" {
		return anonymous.Errorf("the state has no role for it")
	}
	_, err := api.CoreV1().ServiceAccounts(identity.Namespace).Get(ctx, identity.ServiceAccount, metav1.GetOptions{})
	if apierrors.IsNotFound(err) && identity.Existing { // whose making is left to the user
		return ErrNothingToTry
	} else if err != nil {
		return err
	}
	pod := s.newPod(identity.Namespace, `who=$(aws sts get-caller-identity --query Arn --output text); echo "it is $who"; `+
		`case $who in *":assumed-role/$ROLE/"*) ;; *) exit 1 ;; esac`, core.EnvVar{Name: "ROLE", Value: path.Base(role)})
	pod.Spec.ServiceAccountName = identity.ServiceAccount
	return s.runPod(ctx, api, pod)
}

// outputs returns an output that is a map, or none.
func (s Subject) outputs(stack, name string) (values map[string]string) {
	_ = json.Unmarshal(s.States[stack].Outputs[name], &values)
	return values
}
