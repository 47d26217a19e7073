package model_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fxamacker/cbor/v2"

	"github.com/drydock/drydock/internal/emulator/gateway/model"
	"github.com/drydock/drydock/internal/emulator/unjudged"
)

// made is a service in botocore's form, to be spoken in any protocol.
const made = `{"metadata": {"protocol": %q},
"operations": {
	"Put":  {"name": "Put", "http": {"method": "PUT", "requestUri": "/things/{Name}"}, "input": {"shape": "Put"}},
	"Ping": {"name": "Ping", "http": {"method": "PUT", "requestUri": "/things/{Name}?ping"}}},
"shapes": {
	"Put": {"type": "structure", "required": ["Name", "Size"], "members": {
		"Name": {"shape": "Name", "location": "uri"}, "Size": {"shape": "Size"}, "Mode": {"shape": "Mode"}, "Type": {"shape": "InstanceType"},
		"Aliases": {"shape": "Names"}, "Labels": {"shape": "Labels"}, "Text": {"shape": "Text"}, "Key": {"shape": "Key"}, "Secret": {"shape": "Secret"}}},
	"Name": {"type": "string", "min": 2, "max": 4, "pattern": "[a-zé]+"},
	"Size": {"type": "integer", "min": 1, "max": 9},
	"Mode": {"type": "string", "enum": ["ON", "OFF"]},
	"InstanceType": {"type": "string", "enum": ["m5.large"]},
	"Names": {"type": "list", "min": 1, "max": 2, "member": {"shape": "Name"}},
	"Labels": {"type": "map", "key": {"shape": "Name"}, "value": {"shape": "Name"}},
	"Text": {"type": "string", "pattern": "[\\u0020-\\uD7FF\\uD800\\uDC00-\\uDBFF\\uDFFF]*"},
	"Key": {"type": "string", "pattern": "^(?!aws:).*$"},
	"Secret": {"type": "string", "max": 1, "sensitive": true}}}`

const passes, notJudged = "passes", "not judged"

func outcome(protocol, target, header, body string) string {
	ledger := &unjudged.Ledger{}
	models := model.New(fstest.MapFS{"made/2020-01-01/service-2.json": {Data: fmt.Appendf(nil, made, protocol)}}, ledger)
	request := httptest.NewRequest(http.MethodPut, target, nil)
	if name, value, given := strings.Cut(header, ": "); given {
		request.Header.Set(name, value)
	}
	if refusal := models.Check(model.Request{Service: "made", HTTP: request, Body: []byte(body)}); refusal != nil {
		return refusal.Code + ": " + refusal.Message
	}
	if len(ledger.Entries()) > 0 {
		return notJudged
	}
	return passes
}

func TestConstraints(t *testing.T) {
	for members, want := range map[string]string{
		`"Name": "éééé"`:                "passes",
		`"Name": "abcde"`:               "ValidationException: 1 validation error detected: Value 'abcde' at 'Name' failed to satisfy constraint: Member must have length less than or equal to 4",
		`"Name": "ab!"`:                 "regular expression pattern: [a-zé]+",
		`"Name": ""`:                    "2 validation errors",
		`"Name": null`:                  "'Name' failed to satisfy constraint: Member must not be null",
		`"Size": 0`:                     "value greater than or equal to 1",
		`"Mode": "AUTO"`:                "enum value set: [ON, OFF]",
		`"Mode": "on"`:                  notJudged,
		`"Type": "m99.large"`:           notJudged,
		`"Mode": "", "Aliases": []`:     passes,
		`"Aliases": ["ab", "ab", "ab"]`: "'Aliases' failed",
		`"Labels": {"abcde": "ab"}`:     "'Labels.key' failed",
		`"Labels": {"ab": "a"}`:         "'Labels.ab' failed",
		`"Text": "a 🚢"`:                 passes,
		`"Text": "a\u0001"`:             "regular expression",
		`"Key": "aws:a"`:                notJudged,
		`"Secret": "hidden"`:            "Value at 'Secret'",
		`"Newer": 1`:                    passes,
	} {
		if got := outcome("json", "/", "X-Amz-Target: Made.Put", `{"Name": "ab", "Size": 1, `+members+`}`); !strings.Contains(got, want) {
			t.Errorf("%s gives %q, not %q", members, got, want)
		}
	}
}

func TestProtocols(t *testing.T) {
	binary, err := cbor.Marshal(map[string]any{"Name": "ab", "Size": 1, "Aliases": []string{"ab", "@@"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ protocol, target, header, body, want string }{
		{"query", "/", "", "Action=Put&Name=ab&Size=1&Aliases.member.1=ab&Aliases.member.2=@@", "ValidationError: 1 validation error detected: Value 'X1' at 'Aliases.2'"},
		{"query", "/", "", "Action=Put&Name=ab&Size=1&Labels.entry.1.key=ab&Labels.entry.1.value=@@", "'Labels.ab'"},
		{"ec2", "/", "", "Action=Put&Name=ab&Size=1&Aliases.1=ab&Aliases.2=@@", "InvalidParameterValue: 1 validation error detected: Value 'X1' at 'Aliases.2'"},
		{"rest-json", "/things/ab", "", `{"Size": 1, "Aliases": ["ab", "@@"]}`, "'Aliases.2'"},
		{"rest-json", "/things/@@", "", `{"Size": 1}`, "'Name'"},
		{"rest-xml", "/things/ab", "", "<Put><Size>1</Size><Aliases><member>ab</member><member>@@</member></Aliases></Put>", "'Aliases.2'"},
		{"smithy-rpc-v2-cbor", "/service/Made/operation/Put", "Content-Type: " + model.CBOR, string(binary), "'Aliases.2'"},
	} {
		with := func(name string) string {
			return outcome(c.protocol, strings.ReplaceAll(c.target, "@@", name), c.header, strings.ReplaceAll(c.body, "@@", name))
		}
		if good, bad := with("ok"), with("X1"); good != passes || !strings.Contains(bad, c.want) {
			t.Errorf("in %s a good request gives %q, and a bad one %q", c.protocol, good, bad)
		}
	}
}

func TestWhatIsLeftAlone(t *testing.T) {
	for what, c := range map[string]struct{ got, want string }{
		"a value that EC2's enum lacks":  {outcome("ec2", "/", "", "Action=Put&Name=ab&Size=1&Mode=AUTO"), notJudged},
		"an operation newer than ours":   {outcome("query", "/", "", "Action=Newer"), notJudged},
		"another operation on that path": {outcome("rest-xml", "/things/X1?ping", "", ""), passes},
	} {
		if c.got != c.want {
			t.Errorf("%s gives %q", what, c.got)
		}
	}
}
