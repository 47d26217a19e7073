package evaluate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/drydock/drydock/internal/terraform/standin"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// state is what an apply against the stand-ins leaves.
type state struct {
	Outputs   map[string]output
	Resources []struct {
		Module, Mode, Type, Name, Provider string
		Instances                          []struct {
			Key        json.RawMessage `json:"index_key"`
			Attributes struct {
				// Serial is nil for the engine's own resources.
				Serial *int `json:"drydock_serial"`
			}
			Dependencies []string
		}
	}
}

func readState(file string) (*state, error) {
	var s state
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) { // code with no resource leaves none
		return &s, nil
	}
	if err = errors.Join(err, json.Unmarshal(content, &s)); err != nil {
		return nil, fmt.Errorf("cannot read what the engine evaluated: %w", err)
	}
	return &s, nil
}

var (
	providerAddress = regexp.MustCompile(`^(.*)provider\["([^"]+)"\]([^\[]*)`)
	instanceKey     = regexp.MustCompile(`\[(\d+|"([^"\\]|\\.)*")\]`)
)

// withoutKeys returns the address of the resource that an instance belongs to.
func withoutKeys(address string) string { return instanceKey.ReplaceAllString(address, "") }

// instances joins the state, which has the addresses, to the ledger, which has the arguments.
func (s *state) instances(ledger *standin.Ledger) (all []tfmodel.Instance) {
	providers := map[string]bool{}
	for _, resource := range s.Resources {
		kind := resource.Type
		if resource.Mode == "data" {
			kind = "data." + kind
		}
		for _, applied := range resource.Instances {
			instance := tfmodel.Instance{
				Address: strings.TrimPrefix(resource.Module+"."+kind+"."+resource.Name, "."), Type: kind, Name: resource.Name, Waits: applied.Dependencies,
			}
			if applied.Key != nil {
				var key string
				if json.Unmarshal(applied.Key, &key) == nil {
					instance.Address += fmt.Sprintf("[%q]", key)
				} else {
					instance.Address += "[" + string(applied.Key) + "]"
				}
			}
			if parts := providerAddress.FindStringSubmatch(resource.Provider); applied.Attributes.Serial != nil && parts != nil {
				record, name := ledger.Record(*applied.Attributes.Serial), path.Base(parts[2])+parts[3]
				instance.Arguments, instance.Computed, instance.Provider = record.Arguments(), record.Computed, parts[1]+tfmodel.Provider+"."+name
				if !providers[instance.Provider] {
					providers[instance.Provider] = true
					all = append(all, tfmodel.Instance{Address: instance.Provider, Type: tfmodel.Provider, Name: name, Arguments: record.Settings()})
				}
			}
			all = append(all, instance)
		}
	}
	waitForInstances(all)
	return all
}

// waitForInstances turns the resources in each Waits into all their instances, as the engine orders them.
func waitForInstances(all []tfmodel.Instance) {
	byResource := map[string][]string{}
	for _, instance := range all {
		resource := withoutKeys(instance.Address)
		byResource[resource] = append(byResource[resource], instance.Address)
	}
	for i, instance := range all {
		all[i].Waits = nil
		for _, resource := range instance.Waits {
			all[i].Waits = append(all[i].Waits, byResource[resource]...)
		}
	}
}
