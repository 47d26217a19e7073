package gateway

import (
	"context"
	"fmt"
	"strings"

	"github.com/drydock/drydock/internal/emulator/gateway/rights"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// policyPartitionPatches refuse a policy that names a resource in another partition. moto takes any partition that exists.
func policyPartitionPatches(m moto, place awsclient.Place) patches {
	put := func(ctx context.Context, c *call) (*reply, error) {
		resources, _ := rights.Resources(c.form.Get("PolicyDocument")) // moto refuses one that cannot be read
		for _, resource := range resources {
			parts := strings.SplitN(resource, ":", 3)
			if len(parts) == 3 && parts[0] == "arn" && parts[1] != place.Partition() && !strings.ContainsAny(parts[1], "*?") {
				return c.refuse("MalformedPolicyDocument", fmt.Sprintf("Partition %q is not valid for resource %q.", parts[1], resource)), nil
			}
		}
		return m.forward(ctx, c)
	}
	return patches{{"iam", "CreatePolicy"}: put, {"iam", "CreatePolicyVersion"}: put, {"iam", "PutRolePolicy"}: put}
}
