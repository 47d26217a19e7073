package model

import (
	"encoding/json"
	"net/url"
	"path"
	"reflect"
	"strings"

	"github.com/fxamacker/cbor/v2"
)

// value is a part of a request, in whichever protocol. Its shape says which of the methods apply.
type value interface {
	// member returns nil for one that is absent.
	member(name string, m member) value
	items(m member, list *shape) []value
	entries(m member, of *shape) map[string]value
	text() string
}

// CBOR is the content type of the protocol that CloudWatch speaks.
const CBOR = "application/cbor"

var cborMaps, _ = cbor.DecOptions{DefaultMapType: reflect.TypeFor[map[string]any]()}.DecMode() // the options are valid

func (r Request) form() url.Values {
	form, _ := url.ParseQuery(string(r.Body)) // the gateway has refused one that cannot be read
	return form
}

// decode finds a request's operation and its input, which is nil if it cannot be read. A service may speak several protocols.
func (s *service) decode(r Request) (operation string, input value) {
	var tree any
	switch target := r.HTTP.Header.Get("X-Amz-Target"); {
	case strings.HasPrefix(s.Metadata.Protocol, "rest-"):
		return s.decodeREST(r)
	case target != "":
		if json.Unmarshal(r.Body, &tree) == nil {
			input = document{tree: tree}
		}
		return target[strings.LastIndex(target, ".")+1:], input
	case r.HTTP.Header.Get("Content-Type") == CBOR:
		if cborMaps.Unmarshal(r.Body, &tree) == nil {
			input = document{tree: tree}
		}
		return path.Base(r.HTTP.URL.Path), input
	}
	form := r.form()
	return form.Get("Action"), parseQuery(form, s.Metadata.Protocol == "ec2")
}
