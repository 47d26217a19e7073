package yamlfile

import "github.com/drydock/drydock/fault"

// The types in this file have one field of each kind that the reader supports.

type platform struct {
	Name    string            `yaml:"name"`
	Protect *bool             `yaml:"protect"`
	Tags    map[string]string `yaml:"tags"`
	Network struct {
		Zones []string `yaml:"zones"`
		Ports []int    `yaml:"ports"`
	} `yaml:"network"`
	Cluster *cluster            `yaml:"cluster"`
	Groups  map[string]group    `yaml:"groups"`
	Extras  map[string]*cluster `yaml:"extras"`
	Values  values              `yaml:"values"`
	Hidden  string              `yaml:"-"`
}

type (
	version string
	values  map[string]any
)

type cluster struct {
	Version version `yaml:"version"`
}

type size struct {
	Min int  `yaml:"min"`
	Max *int `yaml:"max"`
}

type group struct {
	size `yaml:",inline"`
	Spot bool `yaml:"spot"`
}

const file = "f.yaml"

func read[T any](path string, content []byte) (T, *Document, fault.List) {
	return readContent[T](&reader{file: path}, content)
}
