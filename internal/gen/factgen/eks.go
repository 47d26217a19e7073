package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/catalog/shape"
	"github.com/drydock/drydock/internal/catalog/upstream"
)

// describedAddon is an answer of DescribeAddonVersions.
type describedAddon struct {
	AddonName     string
	AddonVersions []struct {
		AddonVersion    string
		Compatibilities []struct {
			ClusterVersion string
			DefaultVersion bool
		}
	}
}

// eksAddons reads a public record of the answers of DescribeAddonVersions and DescribeAddonConfiguration.
func eksAddons(all sources) error {
	from, err := all.checkout("plumdog/eks-addon-configuration")
	if err != nil {
		return err
	}
	files, _ := filepath.Glob(from.path("data", "*", "addon.json"))
	versions, values := map[string][]upstream.AddonVersion{}, map[string]*shape.Shape{}
	for _, file := range files {
		described, err := readJSON[describedAddon](file)
		if err != nil {
			return err
		}
		name := described.AddonName
		if strings.Contains(name, "_") { // from the Marketplace
			continue
		}
		versions[name] = described.versions()
		if err := readSchemas(from, name, versions[name], values); err != nil {
			return err
		}
	}
	return errors.Join(write("eks-addons", from, versions), write("eks-addon-values", from, values))
}

func (d describedAddon) versions() (versions []upstream.AddonVersion) {
	for _, described := range d.AddonVersions {
		version := upstream.AddonVersion{Version: described.AddonVersion}
		for _, c := range described.Compatibilities {
			if minor, _ := eksfacts.Minor(c.ClusterVersion); minor >= eksfacts.OldestMinor {
				version.Minors = append(version.Minors, minor)
				if c.DefaultVersion {
					version.DefaultFor = append(version.DefaultFor, minor)
				}
			}
		}
		if slices.Sort(version.Minors); len(version.Minors) > 0 {
			versions = append(versions, version)
		}
	}
	slices.SortFunc(versions, func(a, b upstream.AddonVersion) int { return semver.Compare(b.Version, a.Version) })
	return versions
}

// readSchemas keeps each distinct schema once, under the first version that has it.
func readSchemas(from source, name string, versions []upstream.AddonVersion, values map[string]*shape.Shape) error {
	firstWith := map[string]string{}
	for i, version := range slices.Backward(versions) {
		text, err := os.ReadFile(from.path("data", name, "configurations", version.Version+".json"))
		if err != nil {
			return err
		}
		if !bytes.Contains(text, []byte(`"type"`)) { // AWS answers "No configuration support"
			continue
		}
		s, err := shape.FromJSONSchema(text)
		if err != nil {
			return err
		}
		encoded, _ := json.Marshal(s) // a shape is plain data
		if firstWith[string(encoded)] == "" {
			firstWith[string(encoded)], values[name+" "+version.Version] = version.Version, s
		}
		versions[i].Schema = firstWith[string(encoded)]
	}
	return nil
}
