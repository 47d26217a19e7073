package rights

import (
	"net/url"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/emulator/unjudged"
)

const allowed, notJudged = "", "not judged"

// outcome is the refusal, or tells a verdict from a guess.
func outcome(role Role, check func(Role) error) string {
	role.ledger = &unjudged.Ledger{}
	if err := check(role); err != nil {
		return err.Error()
	}
	if len(role.ledger.Entries()) > 0 {
		return notJudged
	}
	return allowed
}

func wantOutcome(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || want == allowed && got != allowed {
		t.Errorf("%s gives %q, not %q", what, got, want)
	}
}

func statements(t *testing.T, text string) []statement {
	parsed, err := parse(url.PathEscape(`{"Statement": ` + text + `}`))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func createVolume(role Role) error {
	return role.Check("here", Request{
		Action: "ec2:CreateVolume", Resource: "arn:aws:ec2:us-west-2:1:volume/" + Unknown,
		Context: Context{
			"aws:RequestTag/ebs.csi.aws.com/cluster": {"true"}, "aws:RequestTag/team": {"web"}, "aws:PrincipalTag/team": {"web"},
			"aws:RequestTag/none": nil, "aws:TagKeys": {"team", "Name"}, "ec2:VolumeSize": {"20"},
		},
	})
}

func TestWhatAPolicyAllows(t *testing.T) {
	const ec2 = `{"Effect": "Allow", "Action": ["s3:Get*", "EC2:*"], "Resource": "*"}`
	on := func(key, resource string) string {
		return `{"Effect": "Allow", "Action": "*", "` + key + `": "` + resource + `"}`
	}
	denied := func(more string) string {
		return `[` + ec2 + `, {"Effect": "Deny", "Action": "ec2:Create*", ` + more + `}]`
	}
	for text, want := range map[string]string{
		ec2: allowed,
		`{"Effect": "Allow", "Action": "ec2:Describe*", "Resource": "*"}`: "not allowed ec2:CreateVolume, needed here",
		`{"Effect": "Allow", "NotAction": "iam:*", "Resource": "*"}`:      allowed,
		`{"Effect": "Allow", "NotAction": "ec2:*", "Resource": "*"}`:      "not allowed",

		on("Resource", "arn:aws:ec2:us-????-2:*:volume/*"):         allowed,
		on("Resource", "arn:aws:ec2:*:*:snapshot/*"):               "only for other resources",
		on("Resource", "arn:aws-cn:ec2:*:*:volume/*"):              "only for other resources",
		on("Resource", "arn:aws:ec2:*:*:volume/vol-1*"):            notJudged,
		on("Resource", "arn:aws:ec2:*:${aws:SourceAccount}:*"):     notJudged,
		on("NotResource", "arn:aws:ec2:*:*:volume/*"):              "not allowed",
		on("NotResource", "arn:aws:s3:::*"):                        allowed,
		denied(`"Resource": "*"`):                                  "a statement denies it",
		denied(`"Resource": "arn:aws:ec2:eu-*"`):                   allowed,
		denied(`"NotResource": "arn:aws:ec2:eu-*"`):                "a statement denies it",
		denied(`"Resource": "*", "Condition": {"Bool": {"a": 1}}`): notJudged,
	} {
		wantOutcome(t, text, outcome(Role{statements: statements(t, text)}, createVolume), want)
	}
	bounded := Role{statements: statements(t, ec2), boundary: statements(t, on("Resource", "arn:aws:s3:::*"))}
	wantOutcome(t, "a boundary", outcome(bounded, createVolume), "permissions boundary")
}

func TestConditions(t *testing.T) {
	const fails = "does not hold"
	for condition, want := range map[string]string{
		`"StringEquals": {"AWS:requesttag/team": ["db", "web"]}`:              allowed,
		`"StringEquals": {"aws:RequestTag/team": "w*"}`:                       "the condition on aws:RequestTag/team",
		`"StringEquals": {"aws:RequestTag/team": "${aws:PrincipalTag/team}"}`: allowed,
		`"StringEquals": {"aws:RequestTag/team": "${aws:RequestTag/none}"}`:   fails,
		`"StringEquals": {"aws:RequestTag/team": "web", "ec2:VolumeSize": 1}`: fails,
		`"StringEquals": {"aws:RequestTag/none": "a"}`:                        fails,
		`"StringEquals": {"aws:SourceVpc": "vpc-1"}`:                          notJudged,
		`"StringEqualsIfExists": {"aws:RequestTag/none": "a"}`:                allowed,
		`"StringEqualsIgnoreCase": {"aws:RequestTag/team": "WEB"}`:            allowed,
		`"StringNotEquals": {"aws:RequestTag/team": ["db", "web"]}`:           fails,
		`"StringNotEquals": {"aws:RequestTag/none": "a"}`:                     allowed,
		`"StringLike": {"aws:RequestTag/team": "w*"}`:                         allowed,
		`"StringNotLike": {"aws:RequestTag/team": "w*"}`:                      fails,
		`"Bool": {"aws:RequestTag/ebs.csi.aws.com/cluster": true}`:            allowed,
		`"Null": {"aws:RequestTag/none": "false"}`:                            fails,
		`"Null": {"aws:RequestTag/none": true}`:                               allowed,
		`"NumericLessThan": {"ec2:VolumeSize": 20}`:                           fails,
		`"NumericLessThanEquals": {"ec2:VolumeSize": "20"}`:                   allowed,
		`"ForAllValues:StringEquals": {"aws:TagKeys": "team"}`:                fails,
		`"ForAllValues:StringEquals": {"aws:RequestTag/none": "a"}`:           allowed,
		`"ForAnyValue:StringEquals": {"aws:TagKeys": "team"}`:                 allowed,
		`"DateLessThan": {"ec2:VolumeSize": "2020-01-01"}`:                    notJudged,
	} {
		role := Role{statements: statements(t, `{"Effect": "Allow", "Action": "*", "Resource": "*", "Condition": {`+condition+`}}`)}
		wantOutcome(t, condition, outcome(role, createVolume), want)
	}
}

func TestAPolicyNewerThanMotoAllowsOnlyWhatItSays(t *testing.T) {
	var role Role
	var err error
	if role.statements, err = role.managed(t.Context(), nil, new("arn:aws:iam::aws:policy/AmazonEBSCSIDriverPolicyV2")); err != nil {
		t.Fatal(err)
	}
	may := func(action string) func(Role) error {
		return func(r Role) error { return r.Check("here", Request{Action: action, Resource: "*"}) }
	}
	wantOutcome(t, "a volume", outcome(role, createVolume), allowed)
	wantOutcome(t, "an image", outcome(role, may("ecr:GetAuthorizationToken")), "not allowed")
	inChina := inPartitionOf("arn:aws-cn:iam::aws:policy/AmazonEBSCSIDriverPolicyV2", role.statements)
	wantOutcome(t, "a volume outside China", outcome(Role{statements: inChina}, createVolume), "only for other resources")
	wantOutcome(t, "a service that the table leaves out", outcome(role, may("kms:ListKeys")), notJudged)
}

func TestWhomARoleTrusts(t *testing.T) {
	role := Role{trust: statements(t, `[
		{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com.cn"}},
		{"Effect": "Allow", "Action": "sts:*", "Principal": {"Federated": "arn:issuer"}, "Condition": {"StringEquals": {"issuer:sub": "web"}}}]`)}
	for want, p := range map[string]Principal{
		allowed:                                 {Service: "ec2"},
		"does not trust pods.eks.amazonaws.com": {Service: "pods.eks"},
		"the condition on issuer:sub":           {Federated: "arn:issuer", Context: Context{"issuer:sub": {"db"}}},
		notJudged:                               {Federated: "arn:issuer"},
	} {
		wantOutcome(t, p.String(), outcome(role, func(r Role) error { return r.CheckTrust(p, "sts:AssumeRole") }), want)
	}
}
