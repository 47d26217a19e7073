package tools

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// engineRegistry has the engine download a provider, which checks it against the signed checksums of its registry.
type engineRegistry struct{ platforms }

func (engineRegistry) String() string { return "the engine's registry" }

func (engineRegistry) install(ctx context.Context, in installation) error {
	scratch := in.path("download")
	defer os.RemoveAll(scratch)
	cmd, err := in.box.initCommand(in.box.Path(EngineName()), scratch, in.tool.provider, in.tool.version)
	if err != nil {
		return err
	}
	if err := in.run(ctx, cmd); err != nil {
		return err
	}
	binary := in.box.binariesIn(filepath.Join(scratch, ".terraform", "providers"), in.tool.provider)[in.tool.version]
	if binary == "" {
		return fmt.Errorf("the engine did not bring it; see %s", in.logFile())
	}
	// A copy, since what the engine installs may be a link into the user's cache.
	target := in.path(pluginsDir, terraformRegistry, in.tool.provider, in.tool.version, in.box.platform.String())
	return os.CopyFS(target, os.DirFS(filepath.Dir(binary)))
}
