package foreign

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/zclconf/go-cty/cty"

	"github.com/drydock/drydock/internal/rehearsal/isolate"
	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// Identity is who deploys, and where. A rehearsal has one account and one deployer.
type Identity struct {
	// Place has the region of a provider that names none.
	Place awsclient.Place
	// Regions are that one and those that the providers plainly name.
	Regions []string
	// Deployer is empty if neither the user nor the code says who that is.
	Deployer arn.ARN
}

var principalARN = regexp.MustCompile(`arn:aws[\w-]*:iam::(\d{12}):(role|user)/`)

func (c *Code) identify() (id Identity, _ error) {
	if c.request.As != "" && !principalARN.MatchString(c.request.As) {
		return id, fmt.Errorf("--as %s is not the ARN of a role or a user; write one like arn:aws:iam::111122223333:role/deploy", c.request.As)
	}
	deployer, account, needsDefault := c.request.As, "", false
	for _, root := range c.Roots {
		for _, provider := range root.awsBlocks() {
			region, named := provider.Attribute("region").TextIn(root.scope)
			if needsDefault = needsDefault || !named; named {
				id.Regions = append(id.Regions, region)
			}
			for _, assumed := range provider.Blocks("assume_role", 0) {
				if role, _ := assumed.Attribute("role_arn").TextIn(root.scope); principalARN.MatchString(role) {
					deployer = cmp.Or(deployer, role)
				}
			}
			account = cmp.Or(account, root.allowedAccount(provider))
		}
	}
	if own := cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")); needsDefault && own != "" || len(id.Regions) == 0 {
		id.Regions = slices.Insert(id.Regions, 0, cmp.Or(own, "us-west-2"))
	}
	id.Deployer, _ = arn.Parse(deployer) // it is empty, or has been matched
	id.Place = awsclient.Place{Account: cmp.Or(id.Deployer.AccountID, account, c.accountNamed(), awsclient.ExampleAccount), Region: id.Regions[0]}
	slices.Sort(id.Regions)
	id.Regions = slices.Compact(id.Regions)
	return id, nil
}

// awsBlocks returns the root module's own configurations of the AWS provider, the default one first.
func (r *Root) awsBlocks() (blocks []*rootmodule.Block) {
	for _, provider := range r.Root.Folder.Blocks("provider", 1) {
		if isAWS := r.Root.Folder.SourceOf(provider) == isolate.AWS; isAWS && provider.Has("alias") {
			blocks = append(blocks, provider)
		} else if isAWS {
			blocks = slices.Insert(blocks, 0, provider)
		}
	}
	return blocks
}

var accountID = regexp.MustCompile(`\b\d{12}\b`)

func (r *Root) allowedAccount(provider *rootmodule.Block) string {
	allowed := provider.Attribute("allowed_account_ids")
	if allowed == nil {
		return ""
	}
	ids, _ := allowed.Expr.Value(r.scope) // what is not known holds no text
	return accountID.FindString(textsIn(ids))
}

// accountNamed returns that of the first role or user in the root modules or their variables, so that a folder applied first can make it.
func (c *Code) accountNamed() string {
	for _, root := range c.Roots {
		if match := principalARN.FindStringSubmatch(textsIn(root.scope.Variables["var"]) + string(root.Root.Folder.Text())); match != nil {
			return match[1]
		}
	}
	return ""
}

func textsIn(value cty.Value) string {
	var texts strings.Builder
	_ = cty.Walk(value, func(_ cty.Path, part cty.Value) (bool, error) { // which fails only if this does
		if part.Type() == cty.String && part.IsKnown() && !part.IsNull() {
			texts.WriteString(part.AsString() + "\n")
		}
		return true, nil
	})
	return texts.String()
}
