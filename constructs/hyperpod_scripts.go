package constructs

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/input/shellscript"
	"github.com/drydock/drydock/internal/input/textfile"
	"github.com/drydock/drydock/internal/synth/tftext"
)

const onCreateKey = "on_create.sh"

// The scripts are kept in Terraform's state, and so must be small.
const mostScripts, mostScriptMiB = 200, 1

// lifecycleScripts returns the files that a new node gets, by their paths.
func (o HyperPodClusterOptions) lifecycleScripts() (map[string]string, error) {
	if o.OnCreate == "" {
		return map[string]string{onCreateKey: hyperpod.OnCreate}, nil
	}
	if !isFolder(o.OnCreate) {
		script, err := readEntryScript(o.OnCreate)
		return map[string]string{onCreateKey: script}, err
	}
	script, err := readEntryScript(filepath.Join(o.OnCreate, onCreateKey))
	if err != nil {
		return nil, fmt.Errorf("is a folder whose %s %w", onCreateKey, err)
	}
	files, err := readScriptFolder(o.OnCreate)
	files[onCreateKey] = script
	return files, err
}

func (o HyperPodClusterOptions) checkLifecycleScripts(faults *fault.List) {
	files, err := o.lifecycleScripts()
	switch path := fault.At("onCreate"); {
	case err != nil:
		faults.Add(path, o.OnCreate, err.Error(),
			"give the path of a script in UTF-8 that starts with a line such as #!/bin/bash, or of a small folder that has one as "+onCreateKey)
	case o.OnCreate == "":
	case !isFolder(o.OnCreate):
		shellscript.Script{Text: files[onCreateKey], Name: onCreateKey, Dir: filepath.Dir(o.OnCreate)}.Check(faults, path, o.OnCreate)
	default:
		for _, name := range sortedKeys(files) {
			script := shellscript.Script{Text: files[name], Name: name, Dir: o.OnCreate, WithDir: true, SyntaxOnly: name != onCreateKey}
			script.Check(faults, path, filepath.Join(o.OnCreate, name))
		}
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func readSmallFile(file string) ([]byte, error) {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > mostScriptMiB<<20 {
		return nil, fmt.Errorf("is not a file of up to %d MiB", mostScriptMiB)
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("cannot be read (%w)", err)
	}
	return content, nil
}

// asScript returns a script with Unix line ends, since CRLF fails the node.
func asScript(content []byte) (string, error) {
	text, err := textfile.Decode(content)
	return strings.ReplaceAll(text, "\r\n", "\n"), err
}

func readEntryScript(file string) (string, error) {
	content, err := readSmallFile(file)
	if err != nil {
		return "", err
	}
	switch script, err := asScript(content); {
	case err != nil:
		return "", fmt.Errorf("cannot be read (%w)", err)
	case !strings.HasPrefix(script, "#!") || tftext.IsToken(script):
		return "", errors.New("is not a script")
	default:
		return script, nil
	}
}

// readScriptFolder leaves out hidden files, such as .git and .env. Any other file that is no script goes as it is.
func readScriptFolder(dir string) (map[string]string, error) {
	files, size := map[string]string{}, 0
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(path.Base(name), "."); {
		case err != nil:
			return fmt.Errorf("cannot be read (%w)", err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
			return nil
		}
		content, err := readSmallFile(filepath.Join(dir, name))
		if err != nil {
			return fmt.Errorf("is a folder whose %s %w", name, err)
		}
		files[name], size = string(content), size+len(content)
		if script, err := asScript(content); err == nil && (strings.HasPrefix(script, "#!") || path.Ext(name) == ".sh") {
			files[name] = script
		}
		if len(files) > mostScripts || size > 4*mostScriptMiB<<20 {
			return fmt.Errorf("is a folder of more than %d files or %d MiB", mostScripts, 4*mostScriptMiB)
		}
		return nil
	})
	return files, err
}

// upload puts the lifecycle scripts in their bucket.
func (h hyperPodBuilder) upload(scripts bucket) (objects []dependable) {
	files, _ := h.lifecycleScripts() // Validate has read them
	proxy, entry := h.machineProxy(&h.Vpc, &h.Cluster), files[onCreateKey]
	if len(files) > 1 && !proxy.IsZero() { // Wrap would run it away from its files
		const own = "drydock_" + onCreateKey
		files[own], entry = entry, "#!/bin/bash\nchmod +x "+own+"\nexec ./"+own+" \"$@\"\n"
	}
	objects = append(objects, h.put("on-create", scripts, onCreateKey, proxy.Wrap(entry, "containerd", "kubelet")))
	delete(files, onCreateKey)
	for _, name := range sortedKeys(files) {
		objects = append(objects, h.put("script-"+url.PathEscape(name), scripts, name, files[name]))
	}
	return objects
}
