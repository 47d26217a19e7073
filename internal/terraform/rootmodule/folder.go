package rootmodule

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Folder is the code of a module, which several calls may share.
type Folder struct {
	// Dir is in the copy, and Shown is the user's name for it.
	Dir, Shown string

	files []*file
	// overrides is the code that Set has added.
	overrides string
}

// Blocks returns the top-level blocks of a type that has so many labels, those of override files last.
func (f *Folder) Blocks(name string, labels int) (blocks []*Block) {
	for _, body := range f.Files() {
		blocks = append(blocks, body.Blocks(name, labels)...)
	}
	return blocks
}

// Files returns the top level of each file.
func (f *Folder) Files() (bodies []*Block) {
	for _, file := range f.files {
		bodies = append(bodies, file.top)
	}
	return bodies
}

// Text returns all the code, as it was last saved.
func (f *Folder) Text() []byte {
	var all []byte
	for _, file := range f.files {
		all = append(append(all, file.text...), '\n')
	}
	return all
}

// Resources returns the blocks that have a provider: resources, data sources, ephemeral resources and actions.
func (f *Folder) Resources() []*Block {
	blocks := slices.Concat(f.Blocks("resource", 2), f.Blocks("data", 2), f.Blocks("ephemeral", 2), f.Blocks("action", 2))
	for _, check := range f.Blocks("check", 1) {
		blocks = append(blocks, check.Blocks("data", 2)...)
	}
	return blocks
}

// Settings returns the blocks of a type, such as backend, that are inside terraform blocks.
func (f *Folder) Settings(name string, labels int) (blocks []*Block) {
	for _, settings := range f.Blocks("terraform", 0) {
		blocks = append(blocks, settings.Blocks(name, labels)...)
	}
	return blocks
}

// codeFiles names the files in a folder that the engine reads, in its order, and those that only the other engine would.
func codeFiles(dir string, tofu bool) (read, ignored []string, err error) {
	entries, err := os.ReadDir(dir)
	var overrides []string
	for _, entry := range entries {
		name := entry.Name()
		plain := strings.TrimSuffix(name, ".json")
		extension := filepath.Ext(plain)
		stem := strings.TrimSuffix(plain, extension)
		_, twinErr := os.Stat(filepath.Join(dir, stem+".tofu"+strings.TrimPrefix(name, plain)))
		switch {
		case entry.IsDir(), strings.HasPrefix(name, "."), extension != ".tf" && extension != ".tofu":
		case extension == ".tofu" && !tofu, extension == ".tf" && tofu && twinErr == nil:
			ignored = append(ignored, name)
		case stem == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, name)
		default:
			read = append(read, name)
		}
	}
	return append(read, overrides...), ignored, err
}
