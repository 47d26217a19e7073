package standin

import (
	"fmt"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

const dataPrefix, ephemeralPrefix = "data.", "ephemeral."

// Ledger holds what the stand-ins were given and what they made up. Its zero value is ready.
type Ledger struct {
	mu      sync.Mutex
	records []*Record
	keys    map[string][]string
	results sync.Map
	tokens  atomic.Int64
}

// Record is one resource that was applied, or one data source that was read.
type Record struct {
	// Computed gives, for each text that was made up, the attribute that it stands for.
	Computed map[string]string

	ledger           *Ledger
	serial           int
	kind             string
	config, settings cty.Value
	// applied is its state, once it has one.
	applied cty.Value
}

func (l *Ledger) open(kind string, config, settings cty.Value) *Record {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := &Record{Computed: map[string]string{}, ledger: l, serial: len(l.records), kind: kind, config: config, settings: settings}
	l.records = append(l.records, r)
	return r
}

var keyRead = regexp.MustCompile(`\.(\w+)\[\\?"([^"\\]+)\\?"\]|\.(outputs|data|result|labels|annotations|tags)\.(\w+)`)

// Expect notes the keys that some code reads from maps, so that a computed map has them.
func (l *Ledger) Expect(code []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.keys == nil {
		l.keys = map[string][]string{}
	}
	for _, match := range keyRead.FindAllStringSubmatch(string(code), -1) {
		if name, key := match[1]+match[3], match[2]+match[4]; !slices.Contains(l.keys[name], key) {
			l.keys[name] = append(l.keys[name], key)
		}
	}
}

func (l *Ledger) keysRead(attribute string) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.keys[attribute])
}

// Mark returns a function that forgets the records made since, for an apply that is to be tried again.
func (l *Ledger) Mark() (forget func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	count := len(l.records)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.records = l.records[:count]
	}
}

// Record returns the record of a serial number, or nil.
func (l *Ledger) Record(serial int) *Record {
	l.mu.Lock()
	defer l.mu.Unlock()
	if serial < 0 || serial >= len(l.records) {
		return nil
	}
	return l.records[serial]
}

// made returns the applied resources of a type.
func (l *Ledger) made(kind string) []*Record {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(l.records), func(r *Record) bool { return r.kind != kind || r.applied.IsNull() })
}

func (l *Ledger) once(function string, arguments []*tfprotov6.DynamicValue, call func() cty.Value) cty.Value {
	for _, argument := range arguments {
		function += "\x00" + string(argument.MsgPack)
	}
	first, _ := l.results.LoadOrStore(function, call())
	result, _ := first.(cty.Value)
	return result
}

// Token returns a new word that no configuration holds. Changing case is all that would spoil it.
func (l *Ledger) Token() string { return fmt.Sprintf("zqx%06dq", l.tokens.Add(1)) }

// Unknowns matches the texts that stand for something unknown, whether or not a Record lists them.
var Unknowns = regexp.MustCompile(`(?i)zqx\d{6}q|` + account)

// Arguments returns what the configuration gives the resource, in the types of encoding/json.
func (r *Record) Arguments() map[string]any { return plainObject(r.config) }

// Settings returns the arguments of the resource's provider.
func (r *Record) Settings() map[string]any { return plainObject(r.settings) }

// state answers what can be known with no cloud, and makes up the rest.
func (r *Record) state(block *tfjson.SchemaBlock) cty.Value {
	known := facts{}
	if answer := answers[r.kind]; answer != nil {
		known = answer(r)
	}
	known[SerialAttribute] = cty.NumberIntVal(int64(r.serial))
	state := complete(r.config, block, nil, func(at path, t cty.Type) cty.Value {
		if value, given := known[at.String()]; given {
			if converted, err := convert.Convert(value, t); err == nil {
				return converted
			}
		}
		return r.standIn(at, t)
	})
	r.ledger.mu.Lock()
	defer r.ledger.mu.Unlock()
	r.applied = state
	return state
}

// facts are computed attributes that follow from the arguments.
type facts map[string]cty.Value

// answers holds, by type, how to work out facts. Each file of answers adds its own.
var answers = map[string]func(*Record) facts{}

// text returns an argument of an object, or "" if it is not given.
func text(object cty.Value, name string) string {
	if value := member(object, name); !value.IsNull() && value.Type() == cty.String {
		return value.AsString()
	}
	return ""
}

// member is null where the version of the provider lacks the argument.
func member(object cty.Value, name string) cty.Value {
	if !object.Type().IsObjectType() || !object.Type().HasAttribute(name) || !object.GetAttr(name).IsKnown() {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return object.GetAttr(name)
}

func members(object cty.Value, name string) []cty.Value {
	if value := member(object, name); !value.IsNull() {
		return value.AsValueSlice()
	}
	return nil
}

func texts(object cty.Value, name string) (found []string) {
	for _, value := range members(object, name) {
		if !value.IsNull() && value.IsKnown() {
			found = append(found, value.AsString())
		}
	}
	return found
}
