package foreign

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// rootDirs puts the stacks of a cdktf app, each after those that it needs, in the place of its output folder.
func rootDirs(given []string) (dirs []string, _ error) {
	for _, dir := range given {
		var manifest struct {
			// Configuration is in the output of Drydock's own app, whose guard works only there.
			Configuration string
			Stacks        map[string]struct {
				WorkingDirectory string
				Dependencies     []string
			}
		}
		text, _ := os.ReadFile(filepath.Join(dir, "manifest.json")) // most folders have none
		if json.Unmarshal(text, &manifest) != nil || len(manifest.Stacks) == 0 {
			dirs = append(dirs, dir)
			continue
		}
		if manifest.Configuration != "" {
			return nil, fmt.Errorf("%s was synthesized from a drydock.yaml; leave out the folder, and pass --config %s", dir, filepath.Join(dir, manifest.Configuration))
		}
		var done []string
		for waiting := slices.Sorted(maps.Keys(manifest.Stacks)); len(waiting) > 0; {
			next := slices.IndexFunc(waiting, func(name string) bool {
				return !slices.ContainsFunc(manifest.Stacks[name].Dependencies, func(needed string) bool { return !slices.Contains(done, needed) })
			})
			if next < 0 {
				return nil, fmt.Errorf("in %s, the stacks %v need each other or one that is not there; synthesize them again", dir, waiting)
			}
			done, dirs = append(done, waiting[next]), append(dirs, filepath.Join(dir, manifest.Stacks[waiting[next]].WorkingDirectory))
			waiting = slices.Delete(waiting, next, next+1)
		}
	}
	return dirs, nil
}
