// Package model checks requests against botocore's models of AWS's APIs: required members, lengths, ranges, patterns and enums.
// Where AWS is known to take more than its model says, or may by now, a request passes and is counted as not judged.
package model

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/drydock/drydock/internal/emulator/unjudged"
)

// Models reads each service's model when it is first called.
type Models struct {
	data   fs.FS
	ledger *unjudged.Ledger
	// loaded holds a func() *service for each folder.
	loaded sync.Map
}

// New takes botocore's data folder.
func New(data fs.FS, ledger *unjudged.Ledger) *Models { return &Models{data: data, ledger: ledger} }

type service struct {
	Metadata   struct{ Protocol string }
	Operations map[string]operation
	Shapes     map[string]*shape
}

type operation struct {
	Name       string
	HTTP       struct{ Method, RequestURI string }
	Input      member
	Deprecated bool
}

type shape struct {
	Type               string
	Required, Enum     []string
	Members            map[string]member
	Member, Key, Value member
	Min, Max           *float64
	Pattern, Payload   string
	Flattened          bool
	Sensitive          bool
}

// member is a use of a shape, with its place on the wire.
type member struct {
	Shape, Location, LocationName, QueryName string
	Flattened, XMLAttribute                  bool
}

// Request is a call as it came.
type Request struct {
	// Service is the name that it is signed for.
	Service string
	HTTP    *http.Request
	Body    []byte
}

// Refusal is the error with which AWS answers a request that breaks its model.
type Refusal struct{ Code, Message string }

// Check returns nil for a request that may pass.
func (m *Models) Check(r Request) *Refusal {
	s := m.serviceOf(r)
	if s == nil {
		m.ledger.Add(unjudged.Request, "calls to %s, of which botocore has no model", cmp.Or(r.Service, "no named service"))
		return nil
	}
	name, input := s.decode(r)
	op, known := s.Operations[name]
	if !known || input == nil {
		m.ledger.Add(unjudged.Request, "%s %s, which botocore's model cannot read", r.Service, cmp.Or(name, r.HTTP.Method+" "+r.HTTP.URL.Path))
		return nil
	}
	c := checker{service: s}
	c.check(op.Input, input, "", true)
	for _, doubt := range c.doubts {
		m.ledger.Add(unjudged.Request, "%s %s: %s", r.Service, name, doubt)
	}
	if len(c.violations) == 0 {
		return nil
	}
	return &Refusal{s.errorCode(r.Service), summary(c.violations)}
}

// Operation returns the name of a request's, which a REST call does not carry, or "".
func (m *Models) Operation(r Request) (name string) {
	if s := m.serviceOf(r); s != nil {
		name, _ = s.decode(r)
	}
	return name
}

// folders holds the services whose folder is not their signing name.
var folders = map[string]string{
	"aps": "amp", "elasticfilesystem": "efs", "monitoring": "cloudwatch", "servicequotas": "service-quotas", "sso": "sso-admin", "tagging": "resourcegroupstaggingapi",
}

func (m *Models) serviceOf(r Request) *service {
	folder := cmp.Or(folders[r.Service], r.Service)
	switch {
	case folder == "s3" && strings.HasPrefix(r.HTTP.URL.Path, "/v20180820/"):
		folder = "s3control"
	case folder == "elasticloadbalancing" && r.form().Get("Version") == "2012-06-01":
		folder = "elb"
	case folder == "elasticloadbalancing":
		folder = "elbv2"
	}
	load, _ := m.loaded.LoadOrStore(folder, sync.OnceValue(func() (s *service) {
		versions, _ := fs.Glob(m.data, folder+"/*/service-2.json") // a name that is no pattern has no model
		if len(versions) == 0 {
			return nil
		}
		if text, err := fs.ReadFile(m.data, slices.Max(versions)); err != nil || json.Unmarshal(text, &s) != nil {
			return nil
		}
		return s
	}))
	return load.(func() *service)()
}

// errorCodes holds those of the services that do not use their protocol's.
var errorCodes = map[string]string{
	"eks": "InvalidParameterException", "elasticfilesystem": "BadRequest", "fsx": "BadRequest", "logs": "InvalidParameterException",
}

func (s *service) errorCode(name string) string {
	byProtocol := map[string]string{"ec2": "InvalidParameterValue", "query": "ValidationError", "rest-xml": "InvalidArgument"}
	return cmp.Or(errorCodes[name], byProtocol[s.Metadata.Protocol], "ValidationException")
}
