package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/drydock/drydock/internal/catalog/shape"
)

// bottlerocket takes types from the Rust models of the aws-k8s variants, and adds the keys that only the manual has.
func bottlerocket(all sources) (*shape.Shape, []source, error) {
	variants, variantsErr := all.checkout("bottlerocket-os/bottlerocket")
	models, modelsErr := all.checkout("bottlerocket-os/bottlerocket-settings-sdk")
	manual, manualErr := all.checkout("bottlerocket-os/bottlerocket-project-website")
	if err := errors.Join(variantsErr, modelsErr, manualErr); err != nil {
		return nil, nil, err
	}
	text, err := readAll(variants.path("sources", "settings-plugins", "aws-k8s-nvidia", "src", "lib.rs"),
		models.path("bottlerocket-settings-models", "settings-extensions", "*", "src", "lib.rs"),
		models.path("bottlerocket-settings-models", "modeled-types", "src", "*.rs"))
	if err != nil {
		return nil, nil, err
	}
	settings := readRust(text).shapeOf("AwsK8sSettings")
	if len(settings.Fields) == 0 {
		return nil, nil, errors.New("the struct AwsK8sSettings was not found")
	}
	err = addDocumented(settings, manual)
	return &shape.Shape{Fields: map[string]*shape.Shape{"settings": settings}}, []source{variants, models, manual}, err
}

var (
	rustComment = regexp.MustCompile(`//.*`)
	rustStruct  = regexp.MustCompile(`(?ms)^((?:#\[[^\n]*\]\s*)*)(?:pub )?struct (\w+) \{(.*?)^\}`)
	rustField   = regexp.MustCompile(`(?m)(#\[serde\([^\]]*\)\]\s*)?^ +(?:pub )?(\w+): (.+),\s*$`)
	rustGeneric = regexp.MustCompile(`^(\w+)<(?:(\w+), )?(.*)>$`)
	rustAlias   = regexp.MustCompile(`alias = "([\w-]+)"`)
	rustEnum    = regexp.MustCompile(`(?ms)((?:^#\[[^\n]*\]\s*)*)^(?:pub )?enum (\w+) \{(.*?)^\}`)
	rustVariant = regexp.MustCompile(`(?m)(?:rename = "([^"]+)"\)\]\s*)?^ +(\w+),`)
)

// rustTypes holds the bodies of structs, and the spellings of plain enums.
type rustTypes struct {
	structs map[string]string
	enums   map[string][]string
}

func readRust(text string) rustTypes {
	text = rustComment.ReplaceAllString(text, "")
	types := rustTypes{map[string]string{}, map[string][]string{}}
	for _, match := range rustStruct.FindAllStringSubmatch(text, -1) {
		types.structs[match[2]] = match[3]
	}
	for _, match := range rustEnum.FindAllStringSubmatch(text, -1) {
		if strings.Contains(match[1], "untagged") || strings.Contains(match[3], "alias") {
			continue
		}
		for _, variant := range rustVariant.FindAllStringSubmatch(match[3], -1) {
			spelling := cmp.Or(variant[1], kebab(variant[2]))
			types.enums[match[2]] = append(types.enums[match[2]], spelling)
		}
	}
	return types
}

var rustFormats = map[string]shape.Format{
	"ValidBase64": shape.Base64, "PemCertificateString": shape.Base64, "IpAddr": shape.IPAddress,
	"KubernetesDurationValue": shape.Duration, "KubernetesQuantityValue": shape.Quantity,
}

// rustExceptions read themselves by code of their own.
var rustExceptions = map[string]*shape.Shape{
	"IntegerPercent": shape.Of(shape.Integer, shape.String), "MotdV1": shape.Of(shape.String), "ApiclientCommand": shape.Of(shape.Array),
	"EtcHostsEntries": shape.Of(shape.Array), "KubernetesClusterDnsIp": shape.Of(shape.String, shape.Array),
	"NvidiaDeviceListStrategy": shape.Of(shape.String, shape.Array), "BootSettingsV1": shape.Of(shape.Object),
}

func (types rustTypes) shapeOf(name string) *shape.Shape {
	name = strings.TrimPrefix(name, "bottlerocket_settings_models::")
	if generic := rustGeneric.FindStringSubmatch(name); generic != nil {
		return types.shapeOfGeneric(generic[1], generic[2], generic[3])
	}
	kind, basic := basicKinds[strings.TrimRight(name, "0123456789")]
	switch {
	case rustExceptions[name] != nil:
		return rustExceptions[name]
	case rustFormats[name] != "":
		return textOf(rustFormats[name])
	case basic:
		return shape.Of(kind)
	case types.enums[name] != nil:
		return &shape.Shape{Kinds: []shape.Kind{shape.String}, Choices: types.enums[name]}
	case types.structs[name] != "":
		return types.shapeOfStruct(types.structs[name])
	default:
		return &shape.Shape{}
	}
}

func (types rustTypes) shapeOfGeneric(container, key, element string) *shape.Shape {
	switch container {
	case "Option":
		return types.shapeOf(element)
	case "Vec":
		return &shape.Shape{Kinds: []shape.Kind{shape.Array}, Items: types.shapeOf(element)}
	case "BoundedI32":
		return shape.Of(shape.Integer)
	}
	s := &shape.Shape{Kinds: []shape.Kind{shape.Object}, Others: types.shapeOf(element)}
	if keys := types.enums[key]; keys != nil {
		s.Fields, s.Closed = map[string]*shape.Shape{}, true
		for _, known := range keys {
			s.Fields[known] = s.Others
		}
		s.Others = nil
	}
	return s
}

func (types rustTypes) shapeOfStruct(body string) *shape.Shape {
	fields := rustField.FindAllStringSubmatch(body, -1)
	if len(fields) == 1 && (fields[0][2] == "inner" || strings.Contains(body, "pub ")) { // a wrapper
		return types.shapeOf(fields[0][3])
	}
	s := &shape.Shape{Kinds: []shape.Kind{shape.Object}, Fields: map[string]*shape.Shape{}, Closed: true}
	for _, field := range fields {
		attribute, key, value := field[1], strings.ReplaceAll(field[2], "_", "-"), types.shapeOf(field[3])
		switch {
		case strings.Contains(attribute, "flatten"):
			s.Closed = false
		case strings.Contains(attribute, "deserialize_with"): // it takes older forms too
			s.Fields[key] = &shape.Shape{Items: value.Items}
		default:
			s.Fields[key] = value
		}
		if alias := rustAlias.FindStringSubmatch(attribute); alias != nil {
			s.Fields[alias[1]] = value
		}
	}
	return s
}

// documented is the manual's data for one section of one release.
type documented struct {
	Docs struct {
		Ref map[string][]struct {
			NameOverride   string `toml:"name_override"`
			AcceptedValues []any  `toml:"accepted_values"`
		}
	}
}

var quotedChoice = regexp.MustCompile("^`\"?([\\w-]+)\"?`")

func addDocumented(settings *shape.Shape, manual source) error {
	files, _ := filepath.Glob(manual.path("data", "settings", "*", "*.toml"))
	for _, file := range files {
		section := strings.TrimSuffix(filepath.Base(file), ".toml")
		if section == "ecs" || section == "motd" { // one is of other variants, and the other has no keys
			continue
		}
		var page documented
		text, err := os.ReadFile(file)
		if err == nil {
			err = toml.Unmarshal(text, &page)
		}
		if err != nil {
			return err
		}
		for name, entries := range page.Docs.Ref {
			leaf := addKey(settings, strings.Split(section+"."+cmp.Or(entries[0].NameOverride, name), "."))
			addAccepted(leaf, entries[0].AcceptedValues)
		}
	}
	return nil
}

// addKey returns the shape at a path, or nil where the manual stands for names that users choose.
func addKey(s *shape.Shape, path []string) *shape.Shape {
	for i, key := range path {
		if s.Fields[key] == nil && (!s.Closed || strings.ContainsAny(key, "<* ")) {
			return nil
		}
		if s.Fields[key] == nil {
			s.Fields[key] = &shape.Shape{}
		}
		if s = s.Fields[key]; i < len(path)-1 && len(s.Kinds) == 0 && s.Items == nil {
			*s = shape.Shape{Kinds: []shape.Kind{shape.Object}, Fields: map[string]*shape.Shape{}, Closed: true}
		}
	}
	return s
}

func addAccepted(s *shape.Shape, accepted []any) {
	var choices []string
	for _, value := range accepted {
		text, _ := value.(string)
		if match := quotedChoice.FindStringSubmatch(text); match != nil {
			choices = append(choices, match[1])
		}
	}
	switch choices = sortedSet(choices); {
	case s == nil:
	case len(s.Choices) > 0:
		s.Choices = sortedSet(append(s.Choices, choices...))
	case len(s.Kinds) == 0 && strings.Join(choices, " ") == "false true":
		s.Kinds = []shape.Kind{shape.Boolean}
	}
}
