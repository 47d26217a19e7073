package constructs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/kubefile"
)

// ManifestsProps configure Manifests.
type ManifestsProps struct {
	ManifestsOptions
	// Name is the name of the Helm release that holds the objects. Default: the construct's id.
	Name string
	// ValuesFrom puts tokens, of any type, into objects: by Kind/name, and then by a path such as data.host.
	ValuesFrom map[string]map[string]string
	// Guard lets the releases be taken over from another stack. Default: the install would fail.
	Guard *Guard

	// Provider is a Helm provider.
	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// Manifests are plain Kubernetes objects. Helm applies them, since it needs no kind to exist before the plan, and removes what a change drops.
type Manifests struct {
	Construct cdk.Construct
	// Definitions is the helm_release of the namespaces and CustomResourceDefinitions, which go first. It is nil if there are none.
	Definitions cdktf.TerraformResource
	// Resource is the helm_release of all other objects. It is nil if there are none.
	Resource cdktf.TerraformResource
}

const definitionsSuffix = "-definitions"

// NewManifests reads files of objects, and applies them as they are. They are no templates.
func NewManifests(scope cdk.Construct, id string, props ManifestsProps) (*Manifests, error) {
	name := cmp.Or(props.Name, id)
	objects, faults := props.read(name, props.ValuesFrom)
	var tokens []string
	for _, target := range sortedKeys(props.ValuesFrom) {
		checkTokens(&faults, fault.At("ValuesFrom", target), props.ValuesFrom[target])
		tokens = slices.AppendSeq(tokens, maps.Values(props.ValuesFrom[target]))
	}
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *Manifests {
		definitions, others := partDefinitions(objects)
		m, options := &Manifests{Construct: s.scope}, props.releaseOptions()
		if len(definitions) > 0 {
			// Its own namespace may be among them.
			m.Definitions = s.objectsRelease("definitions", name+definitionsSuffix, ChartOptions{Namespace: "kube-system"}, definitions, tokens...)
			props.Guard.takeOverRelease(m.Definitions)
			s = s.waitingFor(m.Definitions)
		}
		if len(others) > 0 {
			m.Resource = s.objectsRelease("release", name, options, others, tokens...)
			props.Guard.takeOverRelease(m.Resource)
		}
		return m
	})
}

func partDefinitions(objects []kubefile.Object) (definitions, others []Values) {
	for _, object := range objects {
		if isDefinition(object) {
			definitions = append(definitions, object.Content)
		} else {
			others = append(others, object.Content)
		}
	}
	return definitions, others
}

// objectsRelease makes a release of a chart that gives out its values as they are.
func (s resourceScope) objectsRelease(id, name string, options ChartOptions, objects []Values, tokens ...string) cdktf.TerraformResource {
	config := s.releaseConfig(name, options)
	config.Chart, config.Values = new("./"+s.objectsChart()), Values{kubefile.ObjectsKey: objects}.template(tokens...)
	return s.newRelease(id, config)
}

var objectsChartFiles = map[string]string{
	"Chart.yaml":             "apiVersion: v2\nname: drydock-objects\nversion: 1.0.0\n",
	"templates/objects.yaml": "{{- range .Values." + kubefile.ObjectsKey + " }}\n---\n{{ toJson . }}\n{{- end }}\n",
}

// objectsChart returns the path of the stack's one copy. cdktf copies assets only from the disk.
func (s resourceScope) objectsChart() string {
	const id = "drydock-objects"
	stack := cdktf.TerraformStack_Of(s.scope)
	if asset, made := stack.Node().TryFindChild(new(id)).(cdktf.TerraformAsset); made {
		return *asset.Path()
	}
	dir, err := filepath.Abs(filepath.Join(*cdktf.App_Of(s.scope).Outdir(), "."+id))
	for name, text := range objectsChartFiles {
		file := filepath.Join(dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644))
	}
	if err != nil {
		panic(fmt.Errorf("cannot write to the output folder: %w", err)) // which build returns
	}
	return *cdktf.NewTerraformAsset(stack, new(id), &cdktf.TerraformAssetConfig{Path: &dir, AssetHash: new("1")}).Path()
}
