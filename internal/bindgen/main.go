// Command bindgen remakes the provider bindings in internal/providers from the
// list of types there. Run it from the module's root, with terraform, node and
// npm on PATH and TF_CLI_CONFIG_FILE naming the mirror of the pinned providers:
// `make bindings` does so.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
)

const (
	providersDir        = "internal/providers"
	providersImportPath = "github.com/drydock/drydock/" + providersDir
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bindgen:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	// Without the mirror Terraform would fetch the newest providers, and the output would drift.
	if os.Getenv("TF_CLI_CONFIG_FILE") == "" {
		return errors.New("TF_CLI_CONFIG_FILE does not name the mirror of the pinned providers; run `make bindings`")
	}
	list, err := os.ReadFile(filepath.Join(providersDir, "types.txt"))
	if err != nil {
		return fmt.Errorf("%w; run this from the module's root", err)
	}
	types, err := parseTypes(string(list))
	if err != nil {
		return err
	}

	work, err := os.MkdirTemp("", "drydock-bindgen-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)

	fmt.Println("reading the providers' schemas")
	all, err := readSchemas(ctx, work)
	if err != nil {
		return err
	}
	selected := make([]schemas, len(providers))
	for i, p := range providers {
		if selected[i], err = all.only(p, types); err != nil {
			return err
		}
	}

	fmt.Println("installing the generator")
	if err := installGenerator(ctx, work); err != nil {
		return err
	}
	staged := filepath.Join(work, "out")
	for i, p := range providers {
		fmt.Println("generating", p.name)
		if err := generate(ctx, work, staged, p, selected[i]); err != nil {
			return err
		}
	}

	// The old bindings go only now, so that a failure above leaves a module that builds.
	for _, p := range providers {
		if err := replace(filepath.Join(providersDir, p.name), filepath.Join(staged, p.name)); err != nil {
			return err
		}
	}
	return nil
}
