package adopt

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/drydock/drydock/config"
)

const configName, importsName = "drydock.yaml", "imports.yaml"

// CheckFree refuses a folder that holds either of the files that Write makes.
func CheckFree(dir string) error {
	for _, name := range []string{configName, importsName} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s exists; choose another folder with --out, or pass --force to replace it", filepath.Join(dir, name))
		}
	}
	return nil
}

// Write puts the two files in a folder, once they are known to load, and returns the configuration's path.
func (a *Adoption) Write(dir string, replace bool) (string, error) {
	configText, configErr := a.renderConfig()
	importsText, importsErr := a.renderImports()
	if err := errors.Join(configErr, importsErr); err != nil {
		return "", err
	}
	staging, err := stage(dir, map[string]string{configName: configText, importsName: importsText})
	defer os.RemoveAll(staging)
	if err != nil {
		return "", fmt.Errorf("cannot write to %s: %w; choose another folder with --out", dir, err)
	}
	if _, faults := config.Load(filepath.Join(staging, configName)); faults.Err() != nil {
		return "", fmt.Errorf("nothing was written, as Drydock cannot read its own description of this cluster; please report this:\n%w", faults.Err())
	}
	if err := CheckFree(dir); err != nil && !replace {
		return "", err
	}
	for _, name := range []string{importsName, configName} {
		if err := os.Rename(filepath.Join(staging, name), filepath.Join(dir, name)); err != nil {
			return "", fmt.Errorf("cannot write %s: %w; choose another folder with --out", name, err)
		}
	}
	return filepath.Join(dir, configName), nil
}

// stage writes files into a new folder inside dir, from which they can be renamed into place.
func stage(dir string, files map[string]string) (staging string, err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	if staging, err = os.MkdirTemp(dir, ".adopt-"); err != nil {
		return "", err
	}
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(staging, name), []byte(text), 0o644))
	}
	return staging, err
}
