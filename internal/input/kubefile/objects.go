package kubefile

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
)

// ObjectsKey holds the objects in the values of a release that applies plain manifests.
const ObjectsKey = "drydockObjects"

// Object is a Kubernetes object in a file.
type Object struct {
	Document
	APIVersion, Kind, Namespace, Name string
}

// String is like ConfigMap/settings.
func (o Object) String() string { return o.Kind + "/" + o.Name }

// Text returns the text at a path of keys, or "".
func (d Document) Text(keys ...string) string {
	var value any = d.Content
	for _, key := range keys {
		entries, _ := value.(map[string]any)
		value = entries[key]
	}
	text, _ := value.(string)
	return text
}

// Objects returns those in a file, or in the YAML and JSON files below a folder.
func Objects(root string) (objects []Object, faults fault.List) {
	files, err := filesIn(root)
	if err != nil {
		faults.Add(nil, root, "cannot be read ("+err.Error()+")", "check its permissions")
	}
	for _, file := range files {
		documents, ofFile := Documents(file)
		faults = append(faults, ofFile...)
		for _, document := range documents {
			objects = append(objects, objectsOf(document)...)
		}
	}
	for _, object := range objects {
		faults = append(faults, object.check()...)
	}
	if len(objects) == 0 && len(faults) == 0 {
		faults.Add(nil, root, "holds no object", "give a file of Kubernetes objects, or a folder of .yaml, .yml or .json files")
	}
	return objects, faults
}

func filesIn(root string) (files []string, _ error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []string{root}, nil //nolint:nilerr // reading it names the cause
	}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
			files = append(files, filepath.Join(root, name))
		}
		return nil
	})
	return files, err
}

// objectsOf opens a List, as `kubectl get` prints one.
func objectsOf(d Document) (objects []Object) {
	items, isList := d.Content["items"].([]any)
	if !isList || !strings.HasSuffix(d.Text("kind"), "List") {
		return []Object{{d, d.Text("apiVersion"), d.Text("kind"), d.Text("metadata", "namespace"), d.Text("metadata", "name")}}
	}
	for _, item := range items {
		d.Content, _ = item.(map[string]any)
		objects = append(objects, objectsOf(d)...)
	}
	return objects
}

func (o Object) check() (faults fault.List) {
	if strings.HasPrefix(o.APIVersion, "kustomize.config.k8s.io/") || strings.EqualFold(strings.Split(filepath.Base(o.File), ".")[0], "kustomization") {
		return fault.List{o.Fault("", "is for Kustomize, which is not run", "save what `kubectl kustomize` prints, and name that file")}
	}
	for _, field := range [][2]string{{"apiVersion", o.APIVersion}, {"kind", o.Kind}, {"metadata.name", o.Name}} {
		if field[1] == "" {
			return fault.List{o.Fault("", fmt.Sprintf("has an object with no %s", field[0]), "give it one, as text, or move the file away if it is no manifest")}
		}
	}
	if o.Text("metadata", "annotations", "helm.sh/hook") != "" {
		faults = append(faults, o.Fault(o.String(), "is marked as a hook of Helm, and would never be removed", "remove the annotation helm.sh/hook"))
	}
	return faults
}

// Repeated reports each object that is there twice, given the namespace of those that name none.
func Repeated(objects []Object, namespace string) (faults fault.List) {
	first := map[string]Object{}
	for _, o := range objects {
		identity := strings.Join([]string{path.Dir(o.APIVersion), cmp.Or(o.Namespace, namespace), o.String()}, " ")
		if earlier, seen := first[identity]; seen {
			faults = append(faults, o.Fault(o.String(), fmt.Sprintf("is also in %s, on line %d", earlier.File, earlier.Line), "remove one of the two"))
		} else {
			first[identity] = o
		}
	}
	return faults
}
