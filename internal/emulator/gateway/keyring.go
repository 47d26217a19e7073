package gateway

import (
	"context"
	"path"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/beevik/etree"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

// key is a set of credentials that moto has issued, and whose they are.
type key struct {
	credentials aws.Credentials
	// principal is the ARN of a user or a role.
	principal string
	// recastFrom names the user that the key was issued to, if it now stands for another principal.
	recastFrom string
}

// callerARN is how STS names the holder of a recast key: a role by a session of it.
func (k key) callerARN() string {
	account, role, isRole := strings.Cut(k.principal, ":role/")
	if !isRole {
		return k.principal
	}
	return strings.Replace(account, ":iam:", ":sts:", 1) + ":assumed-role/" + path.Base(role) + "/" + k.recastFrom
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
		{"sts", "GetCallerIdentity"}: func(ctx context.Context, c *call) (*reply, error) {
			return m.edited(func(root *etree.Element) {
				if holder, _ := k.find(c.keyID); holder.recastFrom != "" {
					root.FindElement("//Arn").SetText(holder.callerARN())
				}
			})(ctx, c)
		},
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

// Recast has STS and the clusters take a user's keys for those of another principal.
func (g *Gateway) Recast(user, principal string) {
	g.keys.mu.Lock()
	defer g.keys.mu.Unlock()
	for id, issued := range g.keys.keys {
		if issued.recastFrom == user || strings.HasSuffix(issued.principal, ":user/"+user) {
			g.keys.keys[id] = key{credentials: issued.credentials, principal: principal, recastFrom: user}
		}
	}
}
