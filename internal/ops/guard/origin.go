package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/input/yamlfile"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// configFile returns the file that the output folder was synthesized from, or "" if there was none.
func (p *Platform) configFile() string {
	var manifest struct{ Configuration string }
	text, _ := os.ReadFile(filepath.Join(p.outDir, "manifest.json")) // Open has read it
	if json.Unmarshal(text, &manifest) != nil || manifest.Configuration == "" {
		return ""
	}
	return filepath.Join(p.outDir, manifest.Configuration)
}

// origin names the configuration alike in every clone: by its repository's name and its path there.
func (p *Platform) origin(ctx context.Context) string {
	file := p.configFile()
	if file == "" {
		return ""
	}
	git := func(args ...string) string {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir = filepath.Dir(file)
		out, _ := cmd.Output() // outside a repository the file's name is all there is
		return strings.TrimSpace(string(out))
	}
	repository := git("remote", "get-url", "origin")
	if repository == "" {
		repository = git("rev-parse", "--show-toplevel")
	}
	repository = strings.TrimSuffix(strings.TrimRight(repository, "/."), ".git")
	repository = strings.TrimRight(repository, "/")
	return path.Join(repository[strings.LastIndexAny(repository, "/:")+1:], git("rev-parse", "--show-prefix"), filepath.Base(file))
}

// checkNotRenamed, for a platform that has no state, looks for a live one that came from the same file.
func (p *Platform) checkNotRenamed(ctx context.Context) error {
	file := p.configFile()
	if file == "" {
		return nil
	}
	beside, origin := tfstate.Folder(filepath.Join(filepath.Dir(file), ".state")), p.origin(ctx)
	local := p.store == beside
	for _, store := range []tfstate.Store{p.store, beside} {
		keys, _ := store.List(ctx, "") // a shared bucket may hide other platforms, which then are not ours
		judged := []string{p.folder}
		for _, key := range keys {
			folder := path.Dir(key)
			name, region, _ := strings.Cut(folder, "/")
			separate := slices.Contains(p.settings.SeparateFrom, name) || slices.Contains(p.settings.SeparateFrom, folder)
			if separate || slices.Contains(judged, folder) || strings.Count(key, "/") != 2 {
				continue
			}
			other := &Stack{}
			if other.State, _ = store.Read(ctx, key); !other.State.Holds() { // as above
				continue
			}
			judged = append(judged, folder)
			sameFile := other.verdict().Origin == origin || other.verdict().Origin == "" && deployedFrom(file, name, region)
			if sameFile || local && store == p.store && !describedBeside(file, name, region) {
				return fmt.Errorf("%s was deployed as %s in %s, which still holds resources that AWS bills; its state is in %s\n"+
					"A new name or region starts another platform. Change them back, and destroy that one first. To keep both, add `separateFrom: [%s]`",
					filepath.Base(file), name, region, store.Where(folder), folder)
			}
		}
	}
	return nil
}

// deployedFrom reads the note that names the file of a platform whose state has no origin yet.
func deployedFrom(file, name, region string) bool {
	noted, _ := os.ReadFile(filepath.Join(filepath.Dir(file), "cdktf.out."+name+"."+region, "deployed-from")) // a missing one names nothing
	return string(noted) == filepath.Base(file)
}

// describedBeside reports whether another file in the folder is the configuration of a platform.
func describedBeside(file, name, region string) bool {
	type identity struct {
		Name   string `yaml:"name"`
		Region string `yaml:"region"`
	}
	entries, _ := os.ReadDir(filepath.Dir(file)) // an unreadable folder describes nothing
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(entry.Name())) {
			return false
		}
		described, _, _ := yamlfile.Read[identity](filepath.Join(filepath.Dir(file), entry.Name())) // its other keys are faults here
		return described == identity{name, region}
	})
}
