package main

import (
	"context"
	"embed"
	"encoding/json"
	"os"
	"path/filepath"
)

//go:embed js/.npmrc js/package.json js/package-lock.json js/generate.js
var generator embed.FS

// installGenerator puts generate.js and its locked packages in work/js.
func installGenerator(ctx context.Context, work string) error {
	if err := os.CopyFS(work, generator); err != nil {
		return err
	}
	_, err := command(ctx, filepath.Join(work, "js"), "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	return err
}

// job is the Job of generate.js.
type job struct {
	Name       string  `json:"name"`
	Source     string  `json:"source"`
	Constraint string  `json:"constraint"`
	Assembly   string  `json:"assembly"`
	ImportPath string  `json:"importPath"`
	OutDir     string  `json:"outDir"`
	Schema     schemas `json:"schema"`
}

// generate writes a provider's bindings to a folder of its name in outDir.
func generate(ctx context.Context, work, outDir string, t target, p provider, schema schemas) error {
	text, err := json.Marshal(job{
		Name:       p.name,
		Source:     p.source(),
		Constraint: p.constraint,
		Assembly:   t.assembly + p.name,
		ImportPath: t.importPath,
		OutDir:     outDir,
		Schema:     schema,
	})
	if err != nil {
		return err
	}
	file := filepath.Join(work, p.name+".json")
	if err := os.WriteFile(file, text, 0o600); err != nil {
		return err
	}
	_, err = command(ctx, filepath.Join(work, "js"), "node", "generate.js", file)
	return err
}
