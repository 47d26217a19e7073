package standin

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// opened notes a resource whose arguments are given as JSON.
func opened(t *testing.T, ledger *Ledger, kind, arguments string) *Record {
	t.Helper()
	var config ctyjson.SimpleJSONValue
	if err := config.UnmarshalJSON([]byte(arguments)); err != nil {
		t.Fatal(err)
	}
	return ledger.open(kind, config.Value, cty.ObjectVal(map[string]cty.Value{"region": cty.StringVal("cn-north-1")}))
}

func answered(t *testing.T, kind, arguments string) facts {
	t.Helper()
	return answers[kind](opened(t, &Ledger{}, kind, arguments))
}

func TestAPolicyDocumentIsMergedBySid(t *testing.T) {
	got := answered(t, "data.aws_iam_policy_document", `{
		"source_policy_documents": ["{\"Statement\": [{\"Sid\": \"A\", \"Action\": \"old\"}, {\"Sid\": \"B\", \"Action\": \"kept\"}]}"],
		"statement": [{"sid": "A", "actions": ["s3:GetObject"], "resources": ["a/&{aws:username}", "b"],
			"principals": [{"type": "Service", "identifiers": ["ec2.amazonaws.com"]}],
			"condition": [{"test": "StringLike", "variable": "k", "values": ["v"]}]}],
		"override_policy_documents": ["{\"Statement\": [{\"Sid\": \"B\", \"Effect\": \"Deny\"}]}"]}`)["json"].AsString()
	want := `{"Version":"2012-10-17","Statement":[{"Action":"s3:GetObject","Condition":{"StringLike":{"k":"v"}},"Effect":"Allow",` +
		`"Principal":{"Service":["ec2.amazonaws.com"]},"Resource":["a/${aws:username}","b"],"Sid":"A"},{"Effect":"Deny","Sid":"B"}]}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if unknown := answered(t, "data.aws_iam_policy_document", `{"source_policy_documents": ["zqx000001q"]}`); len(unknown) > 0 {
		t.Errorf("a document with an unknown source is answered: %v", unknown)
	}
}

func TestCloudInitIsReadUnlessItIsCompressed(t *testing.T) {
	const part = `"part": [{"content_type": "application/node.eks.aws", "content": "kind: NodeConfig"}]`
	message, err := base64.StdEncoding.DecodeString(answered(t, "data.cloudinit_config", `{"gzip": false, `+part+`}`)["rendered"].AsString())
	if err != nil || !strings.Contains(string(message), "application/node.eks.aws") || !strings.Contains(string(message), "\r\n\r\nkind: NodeConfig\r\n--MIMEBOUNDARY--") {
		t.Errorf("%v:\n%s", err, message)
	}
	if compressed := answered(t, "data.cloudinit_config", `{`+part+`}`); len(compressed) > 0 {
		t.Errorf("compressed user data is answered: %v", compressed)
	}
}

func TestThePlaceFollowsTheProvidersRegion(t *testing.T) {
	if partition := answered(t, "data.aws_partition", `{}`); partition["partition"].AsString() != "aws-cn" || partition["dns_suffix"].AsString() != "amazonaws.com.cn" {
		t.Errorf("%v", partition)
	}
	zones := answered(t, "data.aws_availability_zones", `{"exclude_names": ["cn-north-1b"]}`)["names"]
	if !zones.RawEquals(cty.TupleVal([]cty.Value{cty.StringVal("cn-north-1a"), cty.StringVal("cn-north-1d")})) {
		t.Errorf("%#v", zones)
	}
}

func TestALookUpPassesEveryFilter(t *testing.T) {
	ledger := &Ledger{}
	for _, made := range []string{
		`{"id": "a", "vpc_id": "v", "tags": {"Name": "quay-private-a"}}`, `{"id": "b", "vpc_id": "v", "tags": {"Name": "quay-public-a"}}`, `{"id": "c", "vpc_id": "w", "tags": {"Name": "quay-private-a"}}`,
	} {
		record := opened(t, ledger, "aws_subnet", made)
		record.applied = record.config
	}
	for filters, want := range map[string]string{
		`{"name": "vpc-id", "values": ["v"]}, {"name": "tag:Name", "values": ["*-private-*"]}`:   "a",
		`{"name": "vpc-id", "values": ["w"]}`:                                                    "c",
		`{"name": "vpc-id", "values": ["v"]}, {"name": "availability-zone-id", "values": ["x"]}`: "",
	} {
		found := answers["data.aws_subnets"](opened(t, ledger, "data.aws_subnets", `{"filter": [`+filters+`]}`))
		if got := strings.Join(texts(cty.ObjectVal(found), "ids"), " "); got != want {
			t.Errorf("%s finds %q, want %q", filters, got, want)
		}
	}
}

func TestWhatFollowsFromAMadeUpValueIsUnknown(t *testing.T) {
	arguments := opened(t, &Ledger{}, "aws_subnet", `{"cidr_block": "240.3.16.0/20", "port": 1021, "own": "10.0.0.0/16"}`).Arguments()
	if arguments["cidr_block"] != unknownText || arguments["port"] != unknownText || arguments["own"] != "10.0.0.0/16" {
		t.Errorf("%v", arguments)
	}
}
