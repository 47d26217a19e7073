package app

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/drydock/drydock/config"
)

// refuseOtherPlatform stops Terraform from offering -migrate-state, which
// would copy one platform's state over another's.
func refuseOtherPlatform(outDir string, p *config.Platform) error {
	// The pattern is fixed, and Glob fails only for a malformed one.
	initialised, _ := fs.Glob(os.DirFS(outDir), "stacks/*/.terraform/terraform.tfstate")
	for _, file := range initialised {
		var record struct {
			Backend struct {
				Config struct{ Path, Key string }
			}
		}
		content, err := os.ReadFile(filepath.Join(outDir, file))
		if err != nil || json.Unmarshal(content, &record) != nil {
			continue // Terraform has its own words for a damaged record
		}
		state := cmp.Or(record.Backend.Config.Key, record.Backend.Config.Path)
		if folder := "/" + path.Dir(state); state != "" && !strings.HasSuffix(folder, "/"+p.Name+"/"+p.Region) {
			return fmt.Errorf("%s is initialised for %s in %s, not for %s in %s; use `make deploy`, which gives each platform its own folder, "+
				"or pass cdktf another --output. If you renamed a deployed platform, its resources still exist under the old name",
				outDir, path.Base(path.Dir(folder)), path.Base(folder), p.Name, p.Region)
		}
	}
	return nil
}

func makeStaging(outDir string) (string, error) {
	if err := os.MkdirAll(outDir, 0o755); err != nil {
		return "", err
	}
	return os.MkdirTemp(outDir, ".synth-")
}

// install moves what synthesis writes into the output folder, and drops that of
// stacks which are gone. Terraform's own files there stay.
func install(staging, outDir string) error {
	for _, name := range config.StackNames() {
		for _, product := range []string{"assets", "cdk.tf.json"} {
			from, to := filepath.Join(staging, "stacks", name, product), filepath.Join(outDir, "stacks", name, product)
			if err := os.RemoveAll(to); err != nil {
				return err
			}
			if _, err := os.Stat(from); errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.Rename(from, to)); err != nil {
				return err
			}
		}
	}
	return os.Rename(filepath.Join(staging, "manifest.json"), filepath.Join(outDir, "manifest.json"))
}
