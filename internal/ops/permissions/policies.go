package permissions

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/ops/deployed"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// Document is an IAM policy.
type Document struct {
	Version   string
	Statement []iampolicy.Statement
}

// String is the JSON whose length IAM counts.
func (d Document) String() string {
	text, _ := json.Marshal(d) // text always encodes
	return string(text)
}

// LongestDocument is IAM's limit for a managed policy.
const LongestDocument = 6144

// Policies are each split into documents that IAM takes as managed policies.
type Policies struct {
	// Plan changes nothing. Deploy begins with its documents, and also serves a destroy and `drydock verify`.
	Plan   []Document `json:"plan"`
	Deploy []Document `json:"deploy"`
	// Lacking names the modules and the types of resources whose needs are not known, and so are left out.
	Lacking []string `json:"lacking"`
}

// ownReads are for `drydock cost --live`, and for what the guard asks about any stack with no state.
const ownReads = "pricing:GetProducts ec2:DescribeVpcs DescribeSubnets DescribeSecurityGroups DescribeLaunchTemplates DescribeLaunchTemplateVersions"

// Derive reads the stacks that a configuration has been synthesized to.
func Derive(p *config.Platform, model *tfmodel.Model) Policies {
	g := &grants{
		partition: awsclient.Place{Region: p.Region}.Partition(), region: p.Region, account: cmp.Or(p.Account, "*"),
		read: scoped{}, write: scoped{},
	}
	g.read.on(ownReads, "*")
	lacking := map[string]bool{}
	for _, b := range model.Blocks() {
		n, known := needs[b.Type]
		switch {
		case b.Type == tfmodel.Module:
			lacking["modules."+b.Stack.Name] = true
		case !known && strings.HasPrefix(strings.TrimPrefix(b.Type, "data."), "aws_"):
			lacking[b.Type] = true
		case n.narrow != nil:
			n.narrow(g, b)
		}
		g.add(n)
	}
	g.addState(p)
	for at, granted := range g.write {
		maps.DeleteFunc(granted, func(action string, _ bool) bool { return g.read[at][action] })
	}
	maps.DeleteFunc(g.write, func(_ scope, granted map[string]bool) bool { return len(granted) == 0 })
	plan := pack(g.read.statements())
	return Policies{
		Plan: plan, Deploy: slices.Concat(plan, pack(g.write.statements())), Lacking: append([]string{}, slices.Sorted(maps.Keys(lacking))...),
	}
}

// addState leaves out a bucket that has a role of its own, whose policy is its owner's.
func (g *grants) addState(p *config.Platform) {
	state := p.State.S3
	if state == nil || state.AssumeRole != "" {
		return
	}
	bucket := g.arn("s3", "", "", state.Bucket)
	own := bucket + "/" + deployed.Folder(p) + "/*"
	g.read.on("s3:ListBucket", bucket)
	g.read.on("s3:GetObject", own)
	g.write.on("s3:PutObject DeleteObject", own)
	if state.KmsKeyArn != "" {
		g.read.on("kms:Decrypt", state.KmsKeyArn)
		g.write.on("kms:Encrypt GenerateDataKey", state.KmsKeyArn)
	}
}

// pack fills one document after another, and halves a statement that fits in none.
func pack(statements []iampolicy.Statement) (documents []Document) {
	document := func(statements ...iampolicy.Statement) Document { return Document{"2012-10-17", statements} }
	fits := func(d Document) bool { return len(d.String()) <= LongestDocument }
	for len(statements) > 0 {
		next := statements[0]
		if statements = statements[1:]; !fits(document(next)) && len(next.Action)+len(next.Resource) > 2 {
			statements = append(halves(next), statements...)
			continue
		}
		room := slices.IndexFunc(documents, func(d Document) bool { return fits(document(append(slices.Clone(d.Statement), next)...)) })
		if room < 0 {
			documents = append(documents, document(next))
		} else {
			documents[room].Statement = append(documents[room].Statement, next)
		}
	}
	return documents
}

func halves(whole iampolicy.Statement) []iampolicy.Statement {
	first, second := whole, whole
	if middle := len(whole.Action) / 2; len(whole.Action) > len(whole.Resource) {
		first.Action, second.Action = whole.Action[:middle], whole.Action[middle:]
	} else {
		middle = len(whole.Resource) / 2
		first.Resource, second.Resource = whole.Resource[:middle], whole.Resource[middle:]
	}
	return []iampolicy.Statement{first, second}
}
