package rehearsal

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	ssmtypes "github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
)

// standInSecret is easy to look for, and has the signs that break careless quoting.
const standInSecret = `rehearsed "secret", \ ${1}: #`

// eachSecret visits what a configuration reads from AWS, and keeps the visitor's changes.
func eachSecret(p *config.Platform, visit func(*constructs.SecretOptions)) {
	for _, name := range slices.Sorted(maps.Keys(p.Charts)) {
		for at, secret := range p.Charts[name].SecretValues {
			visit(&secret)
			p.Charts[name].SecretValues[at] = secret
		}
	}
	for _, registry := range p.Registries {
		if registry.Password != nil {
			visit(registry.Password)
		}
	}
}

// seedSecrets makes each secret and parameter, with every key that either configuration reads of it.
func (r *Session) seedSecrets(ctx context.Context) (err error) {
	keys := map[constructs.SecretOptions]map[string]string{}
	for _, p := range r.platforms() {
		eachSecret(p, func(o *constructs.SecretOptions) {
			// An ARN may be of another account, and ends in letters that AWS has chosen. So may a name that AWS has given.
			for _, name := range []*string{&o.Secret, &o.Parameter} {
				if strings.ContainsAny(*name, ":!") {
					own := path.Join("/given", strings.NewReplacer(":", "-", "!", "-", "+", "-", "=", "-", "@", "-").Replace(*name))
					r.given[*name], *name = own, own
				}
			}
			source := constructs.SecretOptions{Secret: o.Secret, Parameter: o.Parameter}
			if keys[source] == nil {
				keys[source] = map[string]string{}
			}
			if o.Key != "" {
				keys[source][o.Key] = standInSecret
			}
		})
	}
	delete(keys, constructs.SecretOptions{}) // which a module makes
	for source, entries := range keys {
		if !r.isNew("secret " + source.Secret + " " + source.Parameter) {
			continue
		}
		text := standInSecret
		if encoded, _ := json.Marshal(entries); len(entries) > 0 { // text always encodes
			text = string(encoded)
		}
		if source.Secret != "" {
			_, err = r.Stage.AWS.Secrets.CreateSecret(ctx, &secretsmanager.CreateSecretInput{Name: &source.Secret, SecretString: &text})
		} else {
			_, err = r.Stage.AWS.SSM.PutParameter(ctx, &ssm.PutParameterInput{Name: &source.Parameter, Value: &text, Type: ssmtypes.ParameterTypeSecureString})
		}
		if err != nil {
			return err
		}
	}
	if len(keys) > 0 {
		r.standIn("your secrets and parameters, by made-up ones")
	}
	return nil
}
