package constructs

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/kubefile"
)

// ManifestsOptions are an entry of `manifests` in drydock.yaml.
type ManifestsOptions struct {
	// Path is a file of Kubernetes objects, or a folder whose .yaml, .yml and .json files are read at any depth. No tokens. Required.
	Path string `yaml:"path" read:"path"`
	// Namespace is the namespace of the objects that name none. It must exist. Default: default.
	Namespace string `yaml:"namespace"`
	// Wait makes the deploy wait until the objects' pods are ready. Default: true.
	Wait *bool `yaml:"wait"`
	// TimeoutSeconds is the longest that one wait may take. Default: 600.
	TimeoutSeconds int `yaml:"timeoutSeconds"`
}

// The name leaves room for definitionsSuffix.
var manifestsName = check.NewFormat(`[a-z0-9]([a-z0-9-]{0,39}[a-z0-9])?`, "a valid name for manifests", "use up to 41 lower-case letters, digits and -")

// Validate reports what is wrong with the options and the files, given what is put into
// the objects from elsewhere. It reads Path, relative to the working directory.
func (o ManifestsOptions) Validate(name string, valuesFrom map[string]map[string]string) fault.List {
	_, faults := o.read(name, valuesFrom)
	return faults
}

// read returns the objects, with what comes from elsewhere in them.
func (o ManifestsOptions) read(name string, valuesFrom map[string]map[string]string) (objects []kubefile.Object, faults fault.List) {
	manifestsName.Require(&faults, nil, name)
	release := o.releaseOptions()
	check.Namespace.Check(&faults, fault.At("namespace"), release.Namespace)
	check.Between(&faults, fault.At("timeoutSeconds"), release.TimeoutSeconds, 1, 24*3600)
	if o.Path == "" {
		check.Required(&faults, fault.At("path"), "", "give a file of Kubernetes objects, or a folder of them")
		return nil, faults
	}
	objects, ofFiles := kubefile.Objects(o.Path)
	if faults.Nest(fault.At("path"), ofFiles); len(ofFiles) > 0 {
		return nil, faults
	}
	faults.Nest(fault.At("path"), slices.Concat(kubefile.Repeated(objects, release.Namespace), checkReleaseSize(objects)))
	for _, target := range sortedKeys(valuesFrom) {
		faults.Nest(fault.At("valuesFrom", target), putInto(objects, target, valuesFrom[target]))
	}
	return objects, faults
}

func (o ManifestsOptions) releaseOptions() ChartOptions {
	return ChartOptions{Namespace: o.Namespace, Wait: o.Wait, TimeoutSeconds: o.TimeoutSeconds}.WithDefaults()
}

// putInto changes the objects of a kind and a name, in whatever namespace.
func putInto(objects []kubefile.Object, target string, texts map[string]string) (faults fault.List) {
	var known []string
	for i, object := range objects {
		if known = append(known, object.String()); object.String() == target && len(faults) == 0 {
			objects[i].Content, faults = Values(object.Content).withAt(texts)
		}
	}
	if !slices.Contains(known, target) {
		faults.Add(nil, target, "is not the Kind/name of an object in these files", check.Choose(target, known))
	}
	return faults
}

// checkReleaseSize allows for Helm, which keeps the objects twice, compressed and in base64, in a Secret of at most 1 MiB.
func checkReleaseSize(objects []kubefile.Object) (faults fault.List) {
	const mostKiB = 350
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	for _, object := range objects {
		_ = json.NewEncoder(writer).Encode(object.Content) // it came from JSON, and a buffer takes everything
	}
	if _ = writer.Close(); compressed.Len() > mostKiB<<10 {
		faults.Add(nil, "", fmt.Sprintf("holds %d KiB once compressed, and the limit is %d", compressed.Len()>>10, mostKiB), "divide the files among several entries")
	}
	return faults
}

// isDefinition finds what other objects cannot be made without.
func isDefinition(o kubefile.Object) bool {
	return o.Kind == "Namespace" && o.APIVersion == "v1" || o.Kind == "CustomResourceDefinition" && strings.HasPrefix(o.APIVersion, "apiextensions.k8s.io/")
}
