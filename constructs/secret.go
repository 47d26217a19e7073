package constructs

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// SecretOptions name a text that Terraform reads from AWS in each plan. It is in the state, and in no other output.
type SecretOptions struct {
	// Secret is the name or ARN of a secret in Secrets Manager.
	Secret string `yaml:"secret"`
	// SecretFrom takes that name or ARN from a stack's output, such as database.secret_arn. Only a chart in drydock.yaml can.
	SecretFrom string `yaml:"secretFrom"`
	// Parameter is the name or ARN of a parameter in SSM Parameter Store.
	Parameter string `yaml:"parameter"`
	// Key is the one key to take from a secret that is a JSON object. No tokens. Default: the whole text.
	Key string `yaml:"key"`
}

var (
	secretName    = check.NewFormat(`[\w/+=.@-]{1,512}|arn:[\w-]+:secretsmanager:[\w-]+:\d{12}:secret:[\w/+=.@!-]+|\w+![\w/+=.@!-]+`, "the name or ARN of a secret", "write it like prod/database")
	parameterName = check.NewFormat(`[\w/.-]+(:[\w.-]+)?|arn:[\w-]+:ssm:[\w-]+:\d{12}:parameter/[\w/.:-]+`, "the name or ARN of a parameter", "write it like /prod/token")
	secretKey     = check.NewFormat(`[\w .:/@+=-]+`, "a key that can be read", "use letters, digits, spaces and . : / @ + = _ -")
)

func (o SecretOptions) validate() (faults fault.List) {
	switch {
	case o.SecretFrom != "":
		faults.Add(fault.At("secretFrom"), o.SecretFrom, "is read only for a chart in drydock.yaml, with no secret beside it", "give secret alone; in Go it may be a token")
	case (o.Secret == "") == (o.Parameter == ""):
		faults.Add(nil, "", "does not name one place to read from", "give either secret or parameter")
	}
	secretName.Check(&faults, fault.At("secret"), o.Secret)
	parameterName.Check(&faults, fault.At("parameter"), o.Parameter)
	secretKey.Check(&faults, fault.At("key"), o.Key)
	return faults
}

// readSecret returns a token of the text. The name is what it is for.
func (s resourceScope) readSecret(name string, o SecretOptions) string {
	kind, argument, attribute := "aws_secretsmanager_secret_version", "secret_id", "secret_string"
	if o.Parameter != "" {
		kind, argument, attribute = "aws_ssm_parameter", "name", "value"
	}
	// Names that differ only in their signs must not meet in one address.
	id := fmt.Sprintf("secret-%.4x", sha256.Sum256([]byte(name)))
	source := s.lookUp(id, kind)
	source.AddOverride(&argument, tftext.Escape(cmp.Or(o.Secret, o.Parameter)))
	text := "data." + kind + "." + *source.FriendlyUniqueId() + "." + attribute
	if o.Key != "" {
		text = "jsondecode(" + text + ")[" + strconv.Quote(o.Key) + "]"
	}
	return *cdktf.NewTerraformLocal(s.scope, new(id+"-text"), "${"+text+"}").AsString()
}

// lookUp makes a data source that has no bindings. It waits for nothing, and so is read in the plan.
func (s resourceScope) lookUp(id, kind string) cdktf.TerraformDataSource {
	return cdktf.NewTerraformDataSource(s.scope, &id, &cdktf.TerraformResourceConfig{TerraformResourceType: &kind, Provider: s.provider})
}

func checkSecrets(faults *fault.List, path fault.Path, secrets map[string]SecretOptions) {
	for _, name := range sortedKeys(secrets) {
		faults.Nest(append(slices.Clip(path), name), secrets[name].validate())
	}
}
