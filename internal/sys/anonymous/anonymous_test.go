package anonymous_test

import (
	"errors"
	"fmt"
	"testing"

	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/smithy-go"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/drydock/drydock/internal/sys/anonymous"
)

func TestOnlyWhatIsHarmlessStays(t *testing.T) {
	got := anonymous.Sprintf("%s %q %v %v %s %d %t %s %s", "123456789012", "1.2.3.4", []string{"acme"}, types.UID("id"), "v1.35.2-eks-7c9b", 3, true, "1.35",
		ekstypes.AddonStatusDegraded)
	if want := "… … … … v1.35.2-eks-7c9b 3 true 1.35 DEGRADED"; got != want {
		t.Errorf("got %s", got)
	}
	refusal := &smithy.GenericAPIError{Code: "AccessDenied", Message: "acme may not"}
	for want, err := range map[string]error{
		"IAM GetRole: AccessDenied":       fmt.Errorf("role acme: %w", &smithy.OperationError{ServiceID: "IAM", OperationName: "GetRole", Err: refusal}),
		"Kubernetes answers NotFound":     apierrors.NewNotFound(schema.GroupResource{Resource: "pods"}, "acme"),
		"an error whose text is left out": errors.New("dial tcp 10.0.0.1"),
		"2 of …":                          errors.Join(anonymous.Errorf("%d of %s", 2, "acme"), errors.New("acme")),
	} {
		if got := anonymous.Error(err); got != want {
			t.Errorf("%v gives %q", err, got)
		}
	}
}
