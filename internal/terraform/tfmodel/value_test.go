package tfmodel

import (
	"strconv"
	"testing"
)

// evaluateAll gives the values of templates, in a stack that has something of each kind to refer to.
func evaluateAll(t *testing.T, templates ...string) []Value {
	t.Helper()
	list := ""
	for _, template := range templates {
		list += strconv.Quote(template) + ","
	}
	return loadStack(t, `{
		"locals": {"zones": ["a", "b"], "loop": "${local.loop}"},
		"data": {"aws_vpc": {"found": {}}},
		"resource": {
			"aws_vpc": {"main": {"cidr_block": "10.0.0.0/16"}, "many": {"count": 2, "cidr_block": "10.1.0.0/16"}},
			"terraform_data": {"held": {"input": {"size": 3}}},
			"x": {"test": {"values": [`+list+` null]}}}}`).Block("x.test").Get("values").Items()[:len(templates)]
}

func TestKnownValues(t *testing.T) {
	for template, want := range map[string]string{
		"$${escaped}":                          "${escaped}",
		"in ${aws_vpc.main.cidr_block}":        "in 10.0.0.0/16",
		"${local.zones[1]}":                    "b",
		"${element(tolist(local.zones), 0)}":   "a",
		`${concat(local.zones, ["c"])[2]}`:     "c",
		`${lookup({k = "v"}, "k")}`:            "v",
		"${terraform_data.held.output.size}":   "3",
		"${jsonencode({zones = local.zones})}": `{"zones":["a","b"]}`,
		`${base64encode("a")}`:                 "YQ==",
	} {
		if got := evaluateAll(t, template)[0]; !got.Is(want) {
			t.Errorf("%s is %s, want %s", template, got, want)
		}
	}
}

func TestUnknownValues(t *testing.T) {
	type traits struct{ whole, unresolved, unevaluated bool }
	for template, want := range map[string]traits{
		"${aws_vpc.main.id}":            {whole: true},
		"in ${aws_vpc.main.id}":         {},
		"${data.aws_vpc.found.id}":      {whole: true, unresolved: true},
		"in ${var.vpc}":                 {unevaluated: true},
		"${var.vpc}":                    {true, true, true},
		`${upper("a")}`:                 {true, true, true},
		"${aws_vpc.many[0].cidr_block}": {true, true, true},
		"${local.loop}":                 {true, true, true},
		"${not closed":                  {true, true, true},
	} {
		value := evaluateAll(t, template)[0]
		if got := (traits{value.WhollyUnknown(), value.Unresolved(), value.HasUnevaluated()}); got != want || value.Known() {
			t.Errorf("%s is %+v and known: %t, want %+v", template, got, value.Known(), want)
		}
	}
}

func TestAnUnknownValueHasAnIdentity(t *testing.T) {
	values := evaluateAll(t, "${aws_vpc.main.id}", "${tostring(aws_vpc.main.id)}", "${aws_vpc.main.arn}")
	if values[0].Text() != values[1].Text() || values[0].Text() == values[2].Text() {
		t.Errorf("only the first two of %v are equal", values)
	}
	if block, attribute := values[2].Ref(); block == nil || block.Address() != "aws_vpc.main" || attribute != "arn" {
		t.Errorf("it refers to %s of %v", attribute, block)
	}
}

func TestADocumentKeepsItsKnownParts(t *testing.T) {
	texts := evaluateAll(t,
		`{"port": 443, "vpc": "in ${aws_vpc.main.id}"}`,
		"port: 443\nvpc: in ${aws_vpc.main.id}",
		"port = 443\nvpc = \"in ${aws_vpc.main.id}\"",
		"{ neither",
	)
	for format, document := range map[string]Value{"JSON": texts[0].Document(), "YAML": texts[1].Document(), "TOML": texts[2].TOML()} {
		filled := document.Get("vpc").Fill(func(block *Block, attribute string) string { return block.Name + "'s " + attribute })
		if port, _ := document.Get("port").Int(); port != 443 || filled != "in main's id" {
			t.Errorf("%s gave %d and %q", format, port, filled)
		}
	}
	if port := texts[3].Document().Get("port"); !port.WhollyUnknown() {
		t.Errorf("a text that does not parse has the port %q", port)
	}
}

func TestNestedBlocks(t *testing.T) {
	block := loadStack(t, `{"resource": {"x": {"test": {"bare": {"a": 1}, "listed": [{"a": 1}], "dynamic": {"rule": {}}}}}}`).Block("x.test")
	for _, name := range []string{"bare", "listed"} {
		if !block.Get(name, "a").Is("1") || !block.Get(name, "0", "a").Is("1") || !block.Get(name, "b").Absent() {
			t.Errorf("%s does not read as one block", name)
		}
	}
	if !block.Get("rule", "port").WhollyUnknown() {
		t.Error("the inside of a dynamic block is not unknown")
	}
}
