package gateway

import (
	"encoding/base64"
	"time"
)

// publicRegistryPatches give the token with which Helm signs in to ECR Public, a service that moto lacks. It opens nothing.
func publicRegistryPatches() patches {
	type authorization struct {
		Token     string `json:"authorizationToken"`
		ExpiresAt int64  `json:"expiresAt"`
	}
	return patches{{"ecr-public", "GetAuthorizationToken"}: typed(func(*struct{}) (map[string]authorization, *refusal) {
		token := base64.StdEncoding.EncodeToString([]byte("AWS:rehearsal"))
		return map[string]authorization{"authorizationData": {token, time.Now().Add(12 * time.Hour).Unix()}}, nil
	})}
}
