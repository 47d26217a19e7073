package helmrender

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chartutil"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/drydock/drydock/internal/catalog/upstream"
	"github.com/drydock/drydock/internal/input/suggest"
)

// header is what every object has, and the group that a definition defines.
type header struct {
	metav1.TypeMeta
	Metadata struct {
		Name, Namespace any
		Annotations     map[string]any
	}
	Spec any
}

func (h header) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s %v", h.Kind, h.Metadata.Name), " <nil>")
}

func (r *reading) readFile(name, text string) {
	_, name, _ = strings.Cut(name, "/") // the chart's name
	for documents := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(text))); ; {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return
		}
		var h header
		if err == nil {
			document, err = yaml.YAMLToJSON(document)
		}
		if err == nil {
			err = json.Unmarshal(document, &h)
		}
		if err != nil {
			r.Templates.Add(nil, name, "renders what is not YAML: "+oneLine(err), "correct the template; `helm template --debug` shows its text")
			r.Templates[len(r.Templates)-1].Warning = r.Guessed
			return
		}
		// A test's pods are not installed.
		if hook, _ := h.Metadata.Annotations["helm.sh/hook"].(string); h.Kind != "" && !strings.HasPrefix(hook, "test") {
			r.readObject(name, h, document)
		}
	}
}

var strictDecoder = serializer.NewCodecFactory(scheme.Scheme, serializer.EnableStrict).UniversalDeserializer()

func (r *reading) readObject(file string, h header, document []byte) {
	group := h.GroupVersionKind().Group
	if spec, _ := h.Spec.(map[string]any); h.Kind == "CustomResourceDefinition" {
		r.Defines = append(r.Defines, fmt.Sprint(spec["group"]))
	}
	if !isBuiltIn(group) {
		r.Custom[group] = h.Kind
		return
	}
	if !r.checkServed(file, h) {
		return
	}
	object, _, err := strictDecoder.Decode(document, nil, nil)
	switch {
	case err == nil, runtime.IsNotRegisteredError(err):
	case runtime.IsStrictDecodingError(err):
		r.Templates.Warn(nil, file, fmt.Sprintf("renders a %s with what Kubernetes drops: %s", h, strings.TrimPrefix(oneLine(err), "strict decoding error: ")), "check its spelling and its indentation")
	default:
		r.Templates.Add(nil, file, fmt.Sprintf("renders a %s that Kubernetes cannot read: %s", h, oneLine(err)), "quote what must be text, and check the indentation")
		r.Templates[len(r.Templates)-1].Warning = r.Guessed
		return
	}
	r.readTyped(h, object)
}

func groupOf(api string) string {
	group, _, grouped := strings.Cut(api, "/")
	if !grouped {
		return ""
	}
	return group
}

// isBuiltIn counts a group with no dot, which no definition may have.
func isBuiltIn(group string) bool {
	return !strings.Contains(group, ".") || slices.ContainsFunc(upstream.KubernetesAPIs(), func(api string) bool { return groupOf(api) == group })
}

// Betas that are newer than this are off unless the control plane's owner switches them on.
const betasOffSince = 24

func isServed(api string, minor int) bool {
	span, known := upstream.KubernetesAPI(api)
	return known && span.Has(minor) && !strings.Contains(api, "alpha")
}

func servedAPIs(minor int) (served chartutil.VersionSet) {
	for _, api := range upstream.KubernetesAPIs() {
		if version, kind, _ := strings.Cut(api, " "); isServed(api, minor) && !isOptional(api) {
			served = append(served, version, version+"/"+kind)
		}
	}
	return served
}

func isOptional(api string) bool {
	span, _ := upstream.KubernetesAPI(api)
	return strings.Contains(api, "beta") && span.Since >= betasOffSince
}

func (r *reading) checkServed(file string, h header) bool {
	api := h.APIVersion + " " + h.Kind
	if h.Kind == "List" || isServed(api, r.Minor) && !isOptional(api) {
		return true
	}
	remedy := "switch that part of the chart off, or use a newer release of it"
	for _, other := range upstream.KubernetesAPIs() {
		if version, kind, _ := strings.Cut(other, " "); strings.EqualFold(kind, h.Kind) && isServed(other, r.Minor) && !isOptional(other) {
			remedy = "use " + version + " " + kind + ", or a release of the chart that does"
		}
	}
	problem := fmt.Sprintf("renders a %s of %s, which Kubernetes 1.%d does not have", h, h.APIVersion, r.Minor)
	switch span, known := upstream.KubernetesAPI(api); {
	case isServed(api, r.Minor):
		r.APIs.Warn(nil, file, fmt.Sprintf("renders a %s of %s, a beta that EKS may leave off", h, h.APIVersion), remedy)
	case !known && r.Minor > upstream.NewestKubernetes():
		r.APIs.Warn(nil, file, problem, remedy)
	case known && span.Has(r.Minor):
		r.APIs.Add(nil, file, fmt.Sprintf("renders a %s of %s, and EKS serves no alpha", h, h.APIVersion), remedy)
	case known && r.Minor > span.Until && span.Until > 0:
		r.APIs.Add(nil, file, fmt.Sprintf("renders a %s of %s, which Kubernetes last had in 1.%d", h, h.APIVersion, span.Until), remedy)
	default:
		r.APIs.Add(nil, file, problem, remedy)
	}
	return false
}

func didYouMean(key string, known []string) string {
	if closest, found := suggest.Closest(key, known); found {
		return "did you mean " + closest + "?"
	}
	return "remove it, or compare it with the chart's values.yaml"
}
