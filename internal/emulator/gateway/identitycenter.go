package gateway

import (
	"context"
	"regexp"
)

var identityStoreID = regexp.MustCompile(`("IdentityStoreId":\s*"d-)\w+`)

// identityCenterPatches mend the id of the instance's identity store. moto's is not hexadecimal, so no request could name it.
func identityCenterPatches(m moto, account string) patches {
	return patches{{"sso", "ListInstances"}: func(ctx context.Context, c *call) (*reply, error) {
		answer, err := m.forward(ctx, c)
		if err == nil {
			answer.body = identityStoreID.ReplaceAll(answer.body, []byte("${1}"+digest(account)[:10]))
		}
		return answer, err
	}}
}
