package foreign

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/drydock/drydock/internal/emulator/stage"
	"github.com/drydock/drydock/internal/rehearsal/charts"
	"github.com/drydock/drydock/internal/rehearsal/isolate"
	"github.com/drydock/drydock/internal/terraform/engine"
)

// StageOptions describes the services that the code needs. They share the last root module's AWS provider.
func (c *Code) StageOptions() stage.Options {
	options := stage.Options{Dir: c.workshop.Dir, Tools: c.workshop.Tools, Engine: c.workshop.Engine, Place: c.Place, KubernetesOnDemand: true}
	for _, root := range c.Roots {
		options.AWSProvider = cmp.Or(root.awsProvider(), options.AWSProvider)
	}
	return options
}

// Enter joins the code to running services, and to a supplier that serves charts until ctx ends. DRYDOCK_BIN must be set.
func (c *Code) Enter(ctx context.Context, running *stage.Stage, supplier *charts.Supplier) error {
	repository, err := supplier.Serve(ctx)
	if err != nil {
		return err
	}
	c.stage = running
	c.around = isolate.Surroundings{TokenProgram: filepath.Join(c.workshop.Dir, "get-token"), Chart: repository.Redirect}
	for _, root := range c.Roots {
		for _, folder := range root.Folders {
			running.Schema.Use(folder.Text())
			supplier.Expect(folder.Text())
		}
		err = errors.Join(err, root.eachManifest(supplier.Expect))
	}
	return errors.Join(err, os.WriteFile(c.around.TokenProgram, []byte(tokenScript), 0o700), c.WriteKubeconfig())
}

// eachManifest reads the files beside the code that may hold objects for Kubernetes.
func (r *Root) eachManifest(see func([]byte)) error {
	return filepath.WalkDir(r.Into, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !slices.Contains([]string{".yaml", ".yml", ".tpl", ".tftpl"}, filepath.Ext(path)) {
			return err
		}
		text, err := os.ReadFile(path)
		see(text)
		return err
	})
}

// Ready rewrites and initialises a root module, once those before it have been applied.
// It returns the engine for its Dir, and the flags that a plan or an apply needs.
func (c *Code) Ready(ctx context.Context, root *Root) (e engine.Engine, flags []string, err error) {
	earlier := c.Roots[:slices.Index(c.Roots, root)]
	known, err := outputsOf(earlier)
	if err != nil {
		return e, nil, err
	}
	around := c.around
	if around.State, err = root.remoteStates(earlier, known); err != nil {
		return e, nil, err
	}
	if root.Result, err = isolate.Rewrite(root.Copy, root.scope, around); err != nil {
		return e, nil, err
	}
	if flags, err = c.variableFlags(root, known); err != nil {
		return e, nil, err
	}
	kubeconfig := c.blankKubeconfig()
	if root.UsesKubeconfig {
		kubeconfig = c.Kubeconfig()
	}
	e = engine.Engine{Program: c.workshop.Engine, Env: c.stage.LeanEnv}.With(
		"TF_CLI_CONFIG_FILE="+root.cliConfig, "TF_WORKSPACE="+root.workspace,
		"KUBE_PROXY_URL="+c.stage.Proxy.URL, "KUBECONFIG="+c.Kubeconfig(), "KUBE_CONFIG_PATH="+kubeconfig,
	)
	if root.awsProvider() != c.stage.AWSProvider {
		e = e.With("TF_REATTACH_PROVIDERS=")
	}
	return e, flags, e.Init(ctx, root.Dir(), "-get=false")
}
