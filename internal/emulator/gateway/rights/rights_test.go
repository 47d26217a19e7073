package rights

import (
	"net/url"
	"testing"
)

func TestWhatAPolicyAllows(t *testing.T) {
	const ec2 = `{"Effect": "Allow", "Action": ["s3:Get*", "EC2:*"], "Resource": "*"}`
	for statements, want := range map[string]bool{
		ec2: true,
		`{"Effect": "Allow", "Action": "ec2:Describe*"}`:                                            false,
		`{"Effect": "Allow", "NotAction": "iam:*"}`:                                                 true,
		`[` + ec2 + `, {"Effect": "Deny", "Action": "ec2:Create*", "Resource": "*"}]`:               false,
		`[` + ec2 + `, {"Effect": "Deny", "Action": "*", "Resource": "*", "Condition": {"a": {}}}]`: true,
	} {
		parsed, err := parse(new(url.PathEscape(`{"Statement": ` + statements + `}`)))
		if err != nil {
			t.Fatal(err)
		}
		if err := (Role{statements: parsed}).Check("here", "ec2:CreateVolume"); (err == nil) != want {
			t.Errorf("%s gives %v", statements, err)
		}
	}
}
