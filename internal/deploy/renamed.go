package deploy

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/app"
)

// originFile, in an output folder, names the configuration that was last deployed from it. Several
// platforms may share a folder, so only this tells a changed name or region from another platform.
const originFile = "deployed-from"

func (d *Driver) recordOrigin() error {
	if d.ConfigFile == "" {
		return nil
	}
	if err := os.WriteFile(filepath.Join(d.OutDir, originFile), []byte(filepath.Base(d.ConfigFile)), 0o644); err != nil {
		return fmt.Errorf("cannot write to the output folder: %w; check its permissions", err)
	}
	return nil
}

// checkRenamed looks in the output folders beside this one for a live platform that came from the same file.
func (d *Driver) checkRenamed(ctx context.Context) error {
	if d.ConfigFile == "" {
		return nil
	}
	parent := filepath.Dir(d.OutDir)
	// The patterns are fixed, and Glob fails only for a malformed one.
	records, _ := fs.Glob(os.DirFS(parent), "cdktf.out.*/"+originFile)
	for _, record := range records {
		folder := filepath.Join(parent, path.Dir(record))
		origin, _ := os.ReadFile(filepath.Join(parent, record)) // an unreadable one names nothing
		stacks, _ := fs.Glob(os.DirFS(folder), "stacks/*/cdk.tf.json")
		if folder == filepath.Clean(d.OutDir) || string(origin) != filepath.Base(d.ConfigFile) || len(stacks) == 0 {
			continue
		}
		beside := app.Stack{Name: path.Base(path.Dir(stacks[0])), Dir: filepath.Join(folder, path.Dir(stacks[0]))}
		live, err := d.holding(ctx, beside, config.StackNames())
		if err != nil {
			return fmt.Errorf("%w\nThat is of the platform that %s described before. If it is gone, delete %s", err, origin, folder)
		}
		if len(live) > 0 {
			name, region, _ := strings.Cut(strings.TrimPrefix(path.Dir(record), "cdktf.out."), ".")
			return fmt.Errorf("%s was deployed as %s in %s, whose stacks still hold resources that AWS bills: %s\n"+
				"A new name or region starts another platform. Change them back, and destroy that one or `retire` its stacks first. To keep both, delete %s",
				origin, name, region, strings.Join(live, ", "), filepath.Join(folder, originFile))
		}
	}
	return nil
}
