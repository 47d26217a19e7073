package pretend

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/test/synth"
)

// object is untyped because a state holds any provider's schema.
type object = map[string]any

// stateFile is version 4 of Terraform's format.
type stateFile struct {
	Version   int               `json:"version"`
	Outputs   map[string]object `json:"outputs"`
	Resources []resource        `json:"resources"`
}

type resource struct {
	Mode      string     `json:"mode"`
	Type      string     `json:"type"`
	Name      string     `json:"name"`
	Instances []instance `json:"instances"`
}

type instance struct {
	IndexKey     string   `json:"index_key,omitempty"`
	Attributes   object   `json:"attributes"`
	Dependencies []string `json:"dependencies,omitempty"`
}

var (
	metaArguments = []string{"//", "depends_on", "for_each", "lifecycle", "provider", "provisioner"}
	// mapArguments hold an object that is a value. Any other is a block, which a state has as a list.
	mapArguments = []string{"tags", "labels", "annotations", "parameters", "data", "capacity", "volume_attributes", "requests", "limits", "input"}
)

const certificate = "Q0E="

// fabricator stands in for the providers.
type fabricator struct {
	*Project
	// asked holds the computed attributes that others refer to.
	asked map[*tfmodel.Block]object
}

func (p *Project) fabricate() map[string]stateFile {
	model, err := tfmodel.Load(p.OutDir())
	synth.Must(p.t, err)
	f, files := fabricator{p, map[*tfmodel.Block]object{}}, map[string]stateFile{}
	blocks := map[*tfmodel.Block][]instance{}
	for _, stack := range model.Stacks {
		var source struct {
			Resource map[string]map[string]map[string]json.RawMessage
			Output   map[string]json.RawMessage
		}
		synth.Must(p.t, json.Unmarshal(p.Read("cdktf.out/"+stack.File), &source))
		file := stateFile{Version: 4, Outputs: map[string]object{}}
		for name := range source.Output {
			file.Outputs[name] = object{"value": f.value(stack.Block("output."+name).Get("value"), "")}
		}
		for _, b := range stack.Resources() {
			blocks[b] = f.instances(b, slices.Collect(maps.Keys(source.Resource[b.Type][b.Name])))
			file.Resources = append(file.Resources, resource{"managed", b.Type, b.Name, blocks[b]})
		}
		files[stack.Name] = file
	}
	for b, instances := range blocks {
		for _, i := range instances {
			maps.Copy(i.Attributes, f.asked[b])
		}
	}
	return files
}

func (f fabricator) instances(b *tfmodel.Block, arguments []string) (instances []instance) {
	var dependencies []string
	for _, other := range b.Stack.Resources() {
		if b.Waits(other) {
			dependencies = append(dependencies, other.Address())
		}
	}
	keys := []string{""}
	if slices.Contains(arguments, "for_each") {
		keys = b.Get("for_each").Keys()
	}
	for _, key := range keys {
		each, _ := f.value(b.Get("for_each", key), "").(string)
		attributes := object{"id": f.computed(b, "id")}
		for _, name := range arguments {
			if !slices.Contains(metaArguments, name) {
				attributes[name] = asState(name, f.value(b.Get(name), each))
			}
		}
		switch {
		case b.Type == "terraform_data":
			attributes["input"] = object{"value": f.value(b.Get("input"), each), "type": "dynamic"}
			attributes["triggers_replace"] = object{"value": f.value(b.Get("triggers_replace"), each), "type": "dynamic"}
		case b.Type == "aws_launch_template" && attributes["user_data"] != nil:
			attributes["user_data"] = fmt.Append(nil, f.value(b.Get("user_data").FromBase64(), each)) // which JSON has in base64 again
		case b.Type == "aws_eks_cluster":
			attributes["certificate_authority"] = []object{{"data": certificate}}
			fallthrough
		case strings.HasPrefix(b.Type, "aws_"):
			f.computed(b, "arn")
		}
		instances = append(instances, instance{key, attributes, dependencies})
	}
	return instances
}

// value returns an argument with all that only an apply can know made up.
func (f fabricator) value(v tfmodel.Value, each string) any {
	var tree any
	text, err := json.Marshal(v)
	synth.Must(f.t, err)
	synth.Must(f.t, json.Unmarshal(text, &tree))
	var fill func(any) any
	fill = func(tree any) any {
		switch tree := tree.(type) {
		case string:
			filled := v.WithText(tree).Fill(f.computed)
			if strings.HasPrefix(filled, "${each.value") {
				return each
			}
			return filled
		case []any:
			for i := range tree {
				tree[i] = fill(tree[i])
			}
		case object:
			for key := range tree {
				tree[key] = fill(tree[key])
			}
		}
		return tree
	}
	return fill(tree)
}

func asState(name string, tree any) any {
	block, isObject := tree.(object)
	if items, isList := tree.([]any); isList {
		for i, item := range items {
			if _, isBlock := item.(object); isBlock {
				items[i] = asState("", item).([]any)[0]
			}
		}
	}
	if !isObject || slices.Contains(mapArguments, name) {
		return tree
	}
	for key := range block {
		block[key] = asState(key, block[key])
	}
	return []any{block}
}

// computed makes up an attribute. A subnet or a VPC at another place has another id, as its replacement would.
func (f fabricator) computed(b *tfmodel.Block, attribute string) string {
	identity := []string{b.Stack.Name, b.Address(), attribute, b.Get("cidr_block").String(), b.Get("availability_zone").String(), b.Get("availability_zone_id").String()}
	value := fmt.Sprintf("%s-%.8x", b.Type[strings.LastIndex(b.Type, "_")+1:], sha256.Sum256([]byte(strings.Join(identity, " "))))
	switch namespace, name := b.Get("metadata", "namespace"), b.Get("metadata", "name"); {
	case attribute == "issuer_arn":
		value = strings.Replace(f.Account.SignedInAs, Session, Deployer, 1)
	case strings.HasPrefix(attribute, "certificate_authority."):
		value = certificate
	case b.Type == "data.aws_eks_addon_version" && f.Account.DefaultCni != "":
		value = f.Account.DefaultCni
	case attribute == "partition":
		value = "aws"
	case attribute == "account_id":
		value = AccountID
	case attribute == "endpoint":
		value = "https://127.0.0.1:1"
	case attribute == "arn":
		service := strings.Split(b.Type, "_")[1]
		if slices.Contains([]string{"vpc", "subnet", "security"}, service) {
			service = "ec2"
		}
		value = fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, f.Platform.Region, AccountID, value)
	case attribute == "id" && strings.HasPrefix(b.Type, "kubernetes_"):
		value = strings.TrimPrefix(namespace.String()+"/"+name.String(), "/")
	}
	if !strings.Contains(attribute, ".") {
		if f.asked[b] == nil {
			f.asked[b] = object{}
		}
		f.asked[b][attribute] = value
	}
	return value
}
