package gateway

import (
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/beevik/etree"
)

// key is a set of credentials that moto has issued, and whose they are.
type key struct {
	credentials aws.Credentials
	// principal is a user's name or an assumed role's ARN.
	principal string
}

// keyring notes credentials as they are issued, since moto checks no signatures and a token's must be checked.
type keyring struct {
	mu   sync.Mutex
	keys map[string]key
}

func (k *keyring) patches(m moto) patches {
	note := func(principalPath string) patch {
		return m.edited(func(root *etree.Element) {
			issued := aws.Credentials{
				AccessKeyID:     textAt(root, "//AccessKeyId"),
				SecretAccessKey: textAt(root, "//SecretAccessKey"),
				SessionToken:    textAt(root, "//SessionToken"),
			}
			k.mu.Lock()
			defer k.mu.Unlock()
			k.keys[issued.AccessKeyID] = key{credentials: issued, principal: textAt(root, principalPath)}
		})
	}
	return patches{
		{"iam", "CreateAccessKey"}: note("//UserName"),
		{"sts", "AssumeRole"}:      note("//AssumedRoleUser/Arn"),
	}
}

func (k *keyring) find(id string) (key, bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	found, ok := k.keys[id]
	return found, ok
}
