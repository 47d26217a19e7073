package gateway

import (
	"context"
	"net/http"
	"regexp"
)

// fileSystemID is left out of the names of EFS's operations, whose paths hold it.
var fileSystemID = regexp.MustCompile(`\bfs-[0-9a-f]+`)

// efsPatches add what moto lacks: setting a backup policy, and deleting a file system's policy.
func efsPatches(m moto) patches {
	const service, fileSystem = "elasticfilesystem", " /2015-02-01/file-systems/{id}/"
	backupPolicies := map[string][]byte{}
	return patches{
		{service, "PUT" + fileSystem + "backup-policy"}: func(_ context.Context, c *call) (*reply, error) {
			backupPolicies[c.request.URL.Path] = c.body
			return newReply(http.StatusOK, "application/json", c.body), nil
		},
		{service, "GET" + fileSystem + "backup-policy"}: func(ctx context.Context, c *call) (*reply, error) {
			if policy, set := backupPolicies[c.request.URL.Path]; set {
				return newReply(http.StatusOK, "application/json", policy), nil
			}
			return m.forward(ctx, c)
		},
		{service, "DELETE" + fileSystem + "policy"}: func(ctx context.Context, c *call) (*reply, error) {
			c.request.Method, c.body = http.MethodPut, []byte(`{"Policy": ""}`) // which moto takes for none
			return m.forward(ctx, c)
		},
	}
}
