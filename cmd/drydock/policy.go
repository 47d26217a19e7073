package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/input/textfile"
	"github.com/drydock/drydock/internal/ops/permissions"
	"github.com/drydock/drydock/internal/synth/app"
)

func policyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "policy",
		Short: "Print the IAM policy that deploying this configuration needs, or the read-only one for planning",
		Long: "Print the IAM policy that deploying and destroying this configuration needs, in as many documents as IAM's limit of size\n" +
			"makes necessary. It is a starting point: no AWS account has tried it.",
		Example: "  drydock policy\n  drydock policy --plan\n  drydock policy --out policies && drydock rehearse --policy policies",
		Args:    cobra.NoArgs,
	}
	file := configFlag(cmd)
	onlyPlan := cmd.Flags().Bool("plan", false, "give the read-only policy, which is enough for a plan")
	dir := cmd.Flags().String("out", "", "write each document to a file in the new or empty folder `DIR`")
	reported(cmd, func([]string) (*policyReport, error) {
		platform, err := app.Load(*file, cmd.ErrOrStderr())
		if err != nil {
			return nil, err
		}
		policies, err := derivePolicies(cmd, platform)
		if err != nil {
			return nil, err
		}
		report := &policyReport{Documents: policies.Deploy, Lacking: policies.Lacking}
		if *onlyPlan {
			report.Documents = policies.Plan
		}
		if *dir != "" {
			if err := report.writeTo(*dir); err != nil {
				return nil, err
			}
		}
		return report, nil
	})
	return cmd
}

func derivePolicies(cmd *cobra.Command, platform *config.Platform) (policies permissions.Policies, _ error) {
	model, err := modelOf(cmd, platform)
	if err != nil {
		return policies, err
	}
	if policies = permissions.Derive(platform, model); len(policies.Lacking) > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: the policy lacks what these need, so add that yourself: %s\n", strings.Join(policies.Lacking, ", "))
	}
	return policies, nil
}

type policyReport struct {
	Documents []permissions.Document `json:"documents"`
	Lacking   []string               `json:"lacking"`
	Files     []string               `json:"files,omitempty"`
}

func (r policyReport) String() string {
	if len(r.Files) > 0 {
		return "Wrote " + strings.Join(r.Files, ", ") + ".\n"
	}
	var text strings.Builder
	for _, document := range r.Documents {
		_ = printJSON(&text, document) // text always encodes
	}
	return text.String()
}

// writeTo takes no folder with files, since one left from a larger policy would grant too much.
func (r *policyReport) writeTo(dir string) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 { // a missing one is made
		return fmt.Errorf("%s is not empty; remove it, or name another folder", dir)
	}
	for i, document := range r.Documents {
		file, text := filepath.Join(dir, fmt.Sprintf("policy-%d.json", i+1)), policyReport{Documents: []permissions.Document{document}}.String()
		if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
			return fmt.Errorf("cannot write the policy: %w; name a folder that you can write to", err)
		}
		r.Files = append(r.Files, file)
	}
	return nil
}

// readPolicies reads the JSON files in a folder.
func readPolicies(dir string) (documents []string, _ error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		content, readErr := os.ReadFile(filepath.Join(dir, entry.Name()))
		text, decodeErr := textfile.Decode(content)
		if err := errors.Join(readErr, decodeErr); err != nil {
			return nil, fmt.Errorf("cannot read the policy %s: %w", entry.Name(), err)
		}
		documents = append(documents, text)
	}
	if err != nil || len(documents) == 0 {
		return nil, fmt.Errorf("--policy %s is no folder of .json files; `drydock policy --out DIR` writes one", dir)
	}
	return documents, nil
}
