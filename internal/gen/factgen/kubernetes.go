package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/drydock/drydock/internal/catalog/upstream"
)

// The oldest is read to learn what has been removed since, which old charts and old advice still use.
const oldestMinor, newestMinor = 15, 37

// history notes the first and the last minor version that has each name.
type history map[string][2]int

func (h history) see(name string, minor int) {
	seen, before := h[name]
	if !before {
		seen[0] = minor
	}
	h[name] = [2]int{seen[0], minor}
}

func (h history) spans() map[string]upstream.Span {
	spans := map[string]upstream.Span{}
	for name, seen := range h {
		var span upstream.Span
		if seen[0] > oldestMinor {
			span.Since = seen[0]
		}
		if seen[1] < newestMinor {
			span.Until = seen[1]
		}
		spans[name] = span
	}
	return spans
}

func kubernetes() (err error) {
	apis, gates, flags, flagValues := history{}, history{}, history{}, map[string]string{}
	var from source
	for minor := oldestMinor; minor <= newestMinor; minor++ {
		if from, err = goModule(fmt.Sprintf("k8s.io/kubernetes@v1.%d.0", minor)); err != nil {
			return err
		}
		if err := errors.Join(readAPIs(from, minor, apis), readGates(from, minor, gates), readFlags(from, minor, flags, flagValues)); err != nil {
			return err
		}
	}
	flagRows := map[string]upstream.KubeletFlag{}
	for name, span := range flags.spans() {
		flagRows[name] = upstream.KubeletFlag{Span: span, Value: flagValues[name]}
	}
	from.name = fmt.Sprintf("k8s.io/kubernetes v1.%d.0 to v1.%d.0", oldestMinor, newestMinor)
	return errors.Join(write("kubernetes-apis", from, apis.spans()), write("feature-gates", from, gates.spans()), write("kubelet-flags", from, flagRows))
}

// readAPIs takes the kinds that can be created.
func readAPIs(from source, minor int, apis history) error {
	spec, err := readJSON[struct {
		Paths map[string]struct {
			Post struct {
				Kind struct{ Group, Version, Kind string } `json:"x-kubernetes-group-version-kind"`
			}
		}
	}](from.path("api", "openapi-spec", "swagger.json"))
	for path, operations := range spec.Paths {
		if k := operations.Post.Kind; k.Kind != "" && !strings.Contains(path, "{name}") {
			apis.see(strings.TrimPrefix(k.Group+"/", "/")+k.Version+" "+k.Kind, minor)
		}
	}
	return err
}

// gate matches a declaration, a gate that is taken over from a library, and an entry of the generated lists.
var gate = regexp.MustCompile(`(?m)featuregate\.Feature = "(\w+)"|^\t\w+features\.(\w+): |^- name: (\w+)$`)

func readGates(from source, minor int, gates history) error {
	text, err := readAll(from.path("pkg", "features", "*kube_features.go"), from.path("test", "*", "*", "*versioned_feature_list.yaml"))
	for _, match := range gate.FindAllStringSubmatch(text, -1) {
		gates.see(match[1]+match[2]+match[3], minor)
	}
	return err
}

var (
	flagDeclaration = regexp.MustCompile(`(?m)^\s*(?:main)?fs\.(\w*)VarP?\(.*?, (?:"([a-z0-9-]+)"|(LogFlushFreqFlagName)),`)
	cadvisorFlag    = regexp.MustCompile(`(?m)^\s*register\w*\(global, local, (?:"(\w+)"|cadvisorflags\.(\w+))`)
)

func readFlags(from source, minor int, flags history, values map[string]string) error {
	options := from.path("cmd", "kubelet", "app", "options")
	// The flags of logging are those of today, since they have moved between libraries.
	logging, err := goModule(fmt.Sprintf("k8s.io/component-base@v0.%d.0", newestMinor))
	if err != nil {
		return err
	}
	text, err := readAll(options+"/options.go", options+"/container_runtime.go", options+"/globalflags_linux.go",
		from.path("pkg", "kubelet", "config", "flags.go"), logging.path("logs", "api", "v1", "options.go"))
	for _, match := range flagDeclaration.FindAllStringSubmatch(text, -1) {
		name := cmp.Or(match[2], "log-flush-frequency")
		flags.see(name, minor)
		values[name] = match[1]
	}
	for _, match := range cadvisorFlag.FindAllStringSubmatch(text, -1) {
		flags.see(strings.ReplaceAll(match[1], "_", "-")+kebab(match[2]), minor)
	}
	return err
}

var wordStart = regexp.MustCompile(`\B[A-Z]`)

func kebab(camel string) string { return strings.ToLower(wordStart.ReplaceAllString(camel, "-$0")) }
