// Command addonfacts remakes the emulator's table of the add-ons that EKS offers. Run it from the module's root:
//
//	go run ./internal/gen/addonfacts FOLDER SOURCE DATE
//
// FOLDER holds EKS's answers: <add-on>/addon.json is an item of DescribeAddonVersions, and
// <add-on>/configurations/<version>.json is the schema from DescribeAddonConfiguration.
// The repository plumdog/eks-addon-configuration records them so, in its folder data.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/internal/emulator/gateway/eks/offer"
)

const (
	output = "internal/emulator/gateway/eks/offer/offer.json"
	// oldestMinor is the oldest Kubernetes that the emulator takes. A version for older ones alone needs no schema.
	oldestMinor = 30
)

type described struct {
	AddonName, DefaultNamespace string
	AddonVersions               []struct {
		AddonVersion    string
		Compatibilities []struct {
			ClusterVersion string
			DefaultVersion bool
		}
	}
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "addonfacts:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 3 {
		return errors.New("give the folder of EKS's answers, where they are from, and their date")
	}
	files, _ := filepath.Glob(filepath.Join(args[0], "*", "addon.json")) // a folder that is no pattern has no match
	if len(files) == 0 {
		return fmt.Errorf("%s has no <add-on>/addon.json", args[0])
	}
	table, shapes := offer.Table{Generator: "internal/gen/addonfacts", Source: args[1], Date: args[2]}, newShapes()
	for _, file := range files {
		if strings.Contains(filepath.Base(filepath.Dir(file)), "_") { // the Marketplace's
			continue
		}
		addon, err := readAddon(file, shapes)
		if err != nil {
			return err
		}
		table.Addons = append(table.Addons, addon)
	}
	table.Shapes = shapes.all
	text, err := json.Marshal(table)
	if err != nil {
		return err
	}
	lines := strings.NewReplacer(`{"Name":`, "\n"+`{"Name":`, `},{`, "},\n{", `"Shapes":`, "\n"+`"Shapes":`)
	return os.WriteFile(output, []byte(lines.Replace(string(text))+"\n"), 0o644)
}

func readAddon(file string, shapes *shapes) (offer.Addon, error) {
	var in described
	if err := readJSON(file, &in); err != nil {
		return offer.Addon{}, err
	}
	addon := offer.Addon{Name: in.AddonName, Namespace: in.DefaultNamespace}
	for _, one := range in.AddonVersions {
		version := offer.Version{Name: one.AddonVersion}
		for _, cluster := range one.Compatibilities {
			minor, err := strconv.Atoi(strings.TrimPrefix(cluster.ClusterVersion, "1."))
			if err != nil {
				return addon, fmt.Errorf("%s: %w", file, err)
			}
			if version.Minors = append(version.Minors, minor); cluster.DefaultVersion {
				version.DefaultFor = append(version.DefaultFor, minor)
			}
		}
		if slices.ContainsFunc(version.Minors, func(minor int) bool { return minor >= oldestMinor }) {
			var schema json.RawMessage
			err := readJSON(filepath.Join(filepath.Dir(file), "configurations", version.Name+".json"), &schema)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return addon, err
			}
			version.Values = shapes.add(schema, schema, nil)
		}
		addon.Versions = append(addon.Versions, version)
	}
	return addon, nil
}

func readJSON[T any](file string, into *T) error {
	text, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", file, err)
	}
	return nil
}
