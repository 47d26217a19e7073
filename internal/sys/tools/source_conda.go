package tools

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// condaPackages is the folder that conda downloads to. It lasts for one round of installs, whose tools share files by hard links.
const condaPackages = "conda-packages"

// condaForge installs packages with the user's micromamba, mamba or conda.
type condaForge struct {
	platforms
	packages []string
	// alone is for programs that are one file each. It leaves out what the packages depend on, and their other programs.
	alone bool
	// pythonMain is the module that has the program's main, where the packaged launcher is broken.
	pythonMain string
}

// needless are the parts of a prefix that none of its programs needs: headers, manuals, tests, and the library for embedding Python.
var needless = []string{
	"include", "conda-meta", "etc/conda", "man", "share/man", "share/doc", "share/info", "lib/*.a", "lib/tcl*", "lib/tk*", "lib/libpython3*",
	"lib/python3.*/ensurepip", "lib/python3.*/idlelib", "lib/python3.*/config-*", "lib/python3.*/site-packages/pip",
	"lib/python3.*/site-packages/botocore/data/*/*/examples-1.json", "lib/python3.*/site-packages/awscli/data/ac.index",
	"lib/python3.*/site-packages/awscli/examples",
}

func (condaForge) String() string { return "conda-forge" }

func findConda() (string, bool) {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, true
		}
	}
	return "", false
}

func (c condaForge) install(ctx context.Context, in installation) error {
	conda, _ := findConda() // this source was chosen because there is one
	args := []string{"create", "--yes", "--prefix", in.prefix(), "--override-channels", "--channel", "conda-forge"}
	if c.alone {
		args = append(args, "--no-deps")
	}
	cmd := exec.Command(conda, append(args, c.packages...)...)
	// Python compiles what it imports, which is a small part of these packages.
	cmd.Env = append(os.Environ(), "CONDA_PKGS_DIRS="+filepath.Join(in.box.root, condaPackages), "MAMBA_COMPILE_PYC=false")
	if err := errors.Join(in.run(ctx, cmd), c.prune(in)); err != nil {
		return err
	}
	if c.pythonMain == "" {
		return nil
	}
	launcher := "#!/bin/sh\nexec \"$(dirname \"$0\")/../bin/python\" -I -c 'from " + c.pythonMain + " import main; main()' \"$@\"\n"
	file := in.path("bin", in.tool.programs[0])
	return errors.Join(os.RemoveAll(file), os.WriteFile(file, []byte(launcher), 0o755))
}

func (c condaForge) prune(in installation) (err error) {
	patterns := needless
	if c.alone {
		patterns = append(slices.Clone(patterns), "bin/*")
	}
	for _, pattern := range patterns {
		found, _ := fs.Glob(os.DirFS(in.prefix()), pattern) // the patterns are well formed
		for _, name := range found {
			if !slices.Contains(in.tool.programs, filepath.Base(name)) {
				err = errors.Join(err, os.RemoveAll(in.path(name)))
			}
		}
	}
	return err
}
