// Command bindgen remakes the provider bindings from their lists of types: all
// of them, or those in the folders that its arguments name. Run it from the module's root, with terraform, node and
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
	"slices"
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
	if err := writeArguments(all); err != nil || slices.Equal(os.Args[1:], []string{argumentsDir}) {
		return err
	}
	fmt.Println("installing the generator")
	if err := installGenerator(ctx, work); err != nil {
		return err
	}
	for _, t := range targets {
		if len(os.Args) > 1 && !slices.Contains(os.Args[1:], t.dir) {
			continue
		}
		if err := remake(ctx, work, t, all); err != nil {
			return err
		}
	}
	return nil
}

func remake(ctx context.Context, work string, t target, all schemas) error {
	list, err := os.ReadFile(filepath.Join(t.dir, "types.txt"))
	if err != nil {
		return fmt.Errorf("%w; run this from the module's root", err)
	}
	types, err := parseTypes(string(list))
	if err != nil {
		return err
	}
	used := slices.DeleteFunc(slices.Clone(providers), func(p provider) bool {
		return !slices.ContainsFunc(types, func(b blockType) bool { return b.provider == p.name })
	})
	staged := filepath.Join(work, "out", t.dir)
	for _, p := range used {
		fmt.Println("generating", p.name, "in", t.dir)
		selected, err := all.only(p, types)
		if err != nil {
			return err
		}
		if err := generate(ctx, work, staged, t, p, selected); err != nil {
			return err
		}
	}

	// The old bindings go only now, so that a failure above leaves a module that builds.
	for _, p := range used {
		if err := replace(filepath.Join(t.dir, p.name), filepath.Join(staged, p.name)); err != nil {
			return err
		}
	}
	return nil
}
