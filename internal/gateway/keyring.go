package gateway

import (
	"path"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/beevik/etree"

	"github.com/drydock/drydock/internal/awsclient"
)

// key is a set of credentials that moto has issued, and whose they are.
type key struct {
	credentials aws.Credentials
	// principal is the ARN of a user or a role, with no path.
	principal string
}

// keyring notes credentials as they are issued, since moto checks no signatures and a token's must be checked.
type keyring struct {
	place awsclient.Place

	mu   sync.Mutex
	keys map[string]key
}

func (k *keyring) patches(m moto) patches {
	note := func(principal func(*etree.Element) string) patch {
		return m.edited(func(root *etree.Element) {
			issued := aws.Credentials{
				AccessKeyID:     textAt(root, "//AccessKeyId"),
				SecretAccessKey: textAt(root, "//SecretAccessKey"),
				SessionToken:    textAt(root, "//SessionToken"),
			}
			k.mu.Lock()
			defer k.mu.Unlock()
			k.keys[issued.AccessKeyID] = key{credentials: issued, principal: principal(root)}
		})
	}
	return patches{
		{"iam", "CreateAccessKey"}: note(func(root *etree.Element) string {
			return "arn:" + k.place.Partition() + ":iam::" + k.place.Account + ":user/" + textAt(root, "//UserName")
		}),
		{"sts", "AssumeRole"}: note(func(root *etree.Element) string {
			return strings.NewReplacer(":sts:", ":iam:", ":assumed-role/", ":role/").Replace(path.Dir(textAt(root, "//AssumedRoleUser/Arn")))
		}),
	}
}

func (k *keyring) find(id string) (key, bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	found, ok := k.keys[id]
	return found, ok
}

// Recast has a cluster take a user's keys for those of another principal.
func (g *Gateway) Recast(user, principal string) {
	g.keys.mu.Lock()
	defer g.keys.mu.Unlock()
	for id, issued := range g.keys.keys {
		if strings.HasSuffix(issued.principal, ":user/"+user) {
			g.keys.keys[id] = key{credentials: issued.credentials, principal: principal}
		}
	}
}
