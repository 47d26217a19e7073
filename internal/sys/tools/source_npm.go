package tools

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

// npmPackage installs the package of the tool's name, with the Node.js that comes before it in its set.
type npmPackage struct{ platforms }

func (npmPackage) String() string { return "npm" }

func (npmPackage) install(ctx context.Context, in installation) error {
	cmd := exec.Command(in.box.Path("npm"), "install", "--no-audit", "--no-fund", "--prefix", in.prefix(), in.tool.name+"@"+in.tool.version)
	// npm picks native modules for the Node.js that it runs on.
	cmd.Env = append(os.Environ(), "PATH="+in.box.searchPath(os.Getenv("PATH")))
	if err := in.run(ctx, cmd); err != nil {
		return err
	}
	return os.Symlink(filepath.Join("node_modules", ".bin"), in.path("bin"))
}
