package model

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/beevik/etree"
)

// rest is the input of a REST call, whose members are spread over its path, query, headers and body.
type rest struct {
	value
	request *http.Request
	labels  map[string]string
	// payload names the member that is the whole body, if one is.
	payload string
}

func (r rest) member(name string, m member) value {
	var found texts
	switch wire := cmp.Or(m.LocationName, name); m.Location {
	case "uri":
		found = texts{r.labels[wire]}
	case "querystring":
		found = r.request.URL.Query()[wire]
	case "header":
		found = r.request.Header.Values(wire)
	case "":
		if name == r.payload {
			return r.value
		}
		return r.value.member(name, m)
	}
	if len(found) == 0 {
		return nil
	}
	return found
}

// texts is a value outside a body: one text, or those of a list.
type texts []string

func (texts) member(string, member) value             { return nil }
func (texts) entries(member, *shape) map[string]value { return nil }
func (t texts) text() string                          { return strings.Join(t, ",") }

func (t texts) items(member, *shape) (items []value) {
	for item := range strings.SplitSeq(t.text(), ",") {
		items = append(items, texts{strings.TrimSpace(item)})
	}
	return items
}

// decodeREST takes the operation that says the most about the request, since S3 has many on one path.
func (s *service) decodeREST(r Request) (name string, _ value) {
	input, best := rest{request: r.HTTP, value: texts{}}, -1
	for _, op := range s.Operations {
		labels, fit := s.fit(op, r.HTTP)
		if fit > best || fit == best && fit >= 0 && op.Name < name {
			name, input.labels, best = op.Name, labels, fit
		}
	}
	own := s.Shapes[s.Operations[name].Input.Shape]
	if own == nil || len(r.Body) == 0 {
		return name, input
	}
	if input.payload = own.Payload; own.Payload != "" && s.Shapes[own.Members[own.Payload].Shape].Type != "structure" {
		input.value = texts{string(r.Body)}
		return name, input
	}
	var tree any
	switch doc := etree.NewDocument(); {
	case s.Metadata.Protocol == "rest-json" && json.Unmarshal(r.Body, &tree) == nil:
		input.value = document{tree: tree, renames: true}
	case s.Metadata.Protocol == "rest-xml" && doc.ReadFromBytes(r.Body) == nil && doc.Root() != nil:
		input.value = elements{doc.Root()}
	default:
		return name, nil
	}
	return name, input
}

// fit counts the fixed parts of an operation's address that a request has. It is negative if it lacks one.
func (s *service) fit(op operation, r *http.Request) (labels map[string]string, fit int) {
	if op.HTTP.Method != r.Method || op.Deprecated {
		return nil, -1
	}
	template, query, _ := strings.Cut(op.HTTP.RequestURI, "?")
	labels, fit = matchPath(template, r.URL.EscapedPath())
	if fit < 0 {
		return nil, -1
	}
	fixed, _ := url.ParseQuery(query) // it is AWS's
	given := r.URL.Query()
	for key := range fixed {
		if fit += 2; !given.Has(key) || fixed.Get(key) != "" && fixed.Get(key) != given.Get(key) {
			return nil, -1
		}
	}
	if input := s.Shapes[op.Input.Shape]; input != nil && s.Metadata.Protocol == "rest-xml" {
		for _, name := range input.Required {
			if m := input.Members[name]; m.Location == "querystring" || m.Location == "header" {
				if fit++; (rest{request: r}).member(name, m) == nil {
					return nil, -1
				}
			}
		}
	}
	return labels, fit
}

func matchPath(template, path string) (labels map[string]string, fixed int) {
	wanted, given := strings.Split(strings.Trim(template, "/"), "/"), strings.Split(strings.Trim(path, "/"), "/")
	if last := len(wanted) - 1; strings.HasSuffix(wanted[last], "+}") && len(given) > last {
		given = append(given[:last], strings.Join(given[last:], "/"))
	}
	if len(wanted) != len(given) {
		return nil, -1
	}
	labels = map[string]string{}
	for i, step := range wanted {
		switch {
		case strings.HasPrefix(step, "{") && given[i] != "":
			labels[strings.Trim(step, "{+}")], _ = url.PathUnescape(given[i]) // the server has parsed it
		case step == given[i]:
			fixed++
		default:
			return nil, -1
		}
	}
	return labels, fixed
}
