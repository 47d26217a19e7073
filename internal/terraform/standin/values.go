package standin

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

const (
	// account stands for the caller's.
	account = "990011223344"
	// number stands for any computed one. It is small enough for range and count.
	number = 1021
	// unknownText stands for a value that was worked out from a made-up one.
	unknownText = "zqx000000q"
	// listLength is that of a list which a data source looks up: enough for code that takes three zones' subnets.
	listLength = 3
)

// madeUpAddresses are reserved, so that no VPC has them.
var madeUpAddresses = netip.MustParsePrefix("240.0.0.0/8")

// standIn makes up a value for a computed attribute.
func (r *Record) standIn(at path, t cty.Type) cty.Value {
	switch {
	case t == cty.Number:
		return cty.NumberIntVal(number)
	case t == cty.Bool:
		return cty.False
	case t.IsMapType():
		return r.standInMap(at, t.ElementType())
	case t.IsObjectType():
		values := map[string]cty.Value{}
		for name, inner := range t.AttributeTypes() {
			values[name] = r.standIn(at.to(name), inner)
		}
		return cty.ObjectVal(values)
	case t.IsListType() || t.IsSetType():
		items := []cty.Value{r.standIn(at.to("0"), t.ElementType())}
		for len(items) < listLength && strings.HasPrefix(r.kind, dataPrefix) && t.ElementType() == cty.String {
			items = append(items, r.standIn(at.to(strconv.Itoa(len(items))), cty.String))
		}
		if t.IsSetType() {
			return cty.SetVal(items)
		}
		return cty.ListVal(items)
	default:
		return cty.StringVal(r.madeUpText(at))
	}
}

// standInMap has the keys that the code reads from an attribute of its name.
func (r *Record) standInMap(at path, element cty.Type) cty.Value {
	values := map[string]cty.Value{}
	for _, key := range r.ledger.keysRead(at.name()) {
		values[key] = r.standIn(at.to(key), element)
	}
	if len(values) == 0 {
		return cty.MapValEmpty(element)
	}
	return cty.MapVal(values)
}

// madeUpText has the form that the attribute's name promises, since code takes such texts apart.
func (r *Record) madeUpText(at path) string {
	token, name := r.ledger.Token(), strings.TrimSuffix(at.name(), "s")
	whole := token
	switch {
	case name == "account_id" || name == "owner_id":
		whole = account
	case name == "region":
		return r.region()
	case name == "arn" || strings.HasSuffix(name, "_arn"):
		whole = fmt.Sprintf("arn:%s:%s:%s:%s:%[2]s/%[5]s", r.partition(), unknownText, r.region(), account, token)
	case strings.Contains(name, "cidr") && strings.Contains(name, "ipv6"):
		whole = fmt.Sprintf("2001:db8:%x::/56", r.serial%(1<<16))
	case strings.Contains(name, "cidr"):
		whole = fmt.Sprintf("240.%d.0.0/16", r.serial%256)
	case name == "issuer":
		whole = "https://oidc.example/id/" + token
	case name == "endpoint" && strings.HasSuffix(r.kind, "aws_eks_cluster"):
		whole = "https://" + token + ".example"
	case strings.HasSuffix(at.String(), "certificate_authority.0.data") || strings.Contains(name, "base64"):
		whole = base64.StdEncoding.EncodeToString([]byte(token))
	case name == "repository_url":
		whole = fmt.Sprintf("%s.dkr.ecr.%s.amazonaws.com/%s", account, r.region(), token)
	}
	r.Computed[token] = "part of " + at.String()
	r.Computed[whole] = at.String()
	return whole
}

func (r *Record) region() string {
	return cmp.Or(text(r.config, "region"), text(r.settings, "region"), unknownText)
}

func plainObject(object cty.Value) map[string]any {
	fields := map[string]any{}
	for name, value := range object.AsValueMap() {
		if inner := plain(value); inner != nil {
			fields[name] = inner
		}
	}
	return fields
}

// plain returns a value in the types of encoding/json. A made-up number or range of addresses becomes an unknown text.
func plain(value cty.Value) any {
	switch t := value.Type(); {
	case value.IsNull():
		return nil
	case !value.IsKnown() || t == cty.Number && value.RawEquals(cty.NumberIntVal(number)):
		return unknownText
	case t == cty.String:
		if prefix, err := netip.ParsePrefix(value.AsString()); err == nil && madeUpAddresses.Contains(prefix.Addr()) {
			return unknownText
		}
		return value.AsString()
	case t == cty.Number:
		return json.Number(value.AsBigFloat().Text('f', -1))
	case t == cty.Bool:
		return value.True()
	case t.IsObjectType() || t.IsMapType():
		return plainObject(value)
	case value.LengthInt() == 0:
		return nil
	}
	items := []any{}
	for _, item := range value.AsValueSlice() {
		items = append(items, plain(item))
	}
	return items
}
