// Package scan runs Trivy and Checkov, offline, over a folder of synthesized stacks. They must be on PATH.
package scan

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Finding is a failed check.
type Finding struct {
	// File is relative to the scanned folder.
	File, Check, Resource, Title string
	// Severity is empty for Checkov, which has severities only with an account.
	Severity string
}

func run[T any](t testing.TB, program string, args ...string) (report T) {
	t.Helper()
	cmd := exec.Command(program, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	// Nothing listens at the proxy, so neither can fetch newer checks or report its use.
	cmd.Env = append(os.Environ(), "HOME="+t.TempDir(), "HTTPS_PROXY=http://127.0.0.1:1", "HTTP_PROXY=http://127.0.0.1:1", "NO_PROXY=", "no_proxy=",
		"https_proxy=http://127.0.0.1:1", "http_proxy=http://127.0.0.1:1", "CKV_SKIP_PACKAGE_UPDATE_CHECK=true", "AWS_EC2_METADATA_DISABLED=true")
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &report)
	}
	if err != nil {
		t.Fatalf("%s: %v; run these tests with `make test`\n%s%.500s", program, err, stderr.String(), output)
	}
	return report
}

// Trivy returns what Trivy's built-in checks find.
func Trivy(t testing.TB, dir string) (findings []Finding) {
	t.Helper()
	report := run[struct {
		Results []struct {
			Target            string
			Misconfigurations []struct {
				ID, Title, Severity string
				CauseMetadata       struct{ Resource string }
			}
		}
	}](t, "trivy", "config", "--skip-check-update", "--skip-version-check", "--disable-telemetry", "--quiet", "--timeout", "30m",
		"--misconfig-scanners", "terraform", "--format", "json", dir)
	for _, result := range report.Results {
		for _, m := range result.Misconfigurations {
			findings = append(findings, Finding{result.Target, m.ID, m.CauseMetadata.Resource, m.Title, m.Severity})
		}
	}
	return findings
}

// Checkov returns what Checkov's built-in checks find.
func Checkov(t testing.TB, dir string) (findings []Finding) {
	t.Helper()
	report := run[struct {
		Results struct {
			Failed []struct {
				ID       string `json:"check_id"`
				Name     string `json:"check_name"`
				File     string `json:"file_abs_path"`
				Resource string
			} `json:"failed_checks"`
		}
	}](t, "checkov", "--directory", dir, "--framework", "terraform", "--skip-download", "--soft-fail", "--quiet", "--compact", "--output", "json")
	for _, failed := range report.Results.Failed {
		findings = append(findings, Finding{File: strings.TrimPrefix(failed.File, dir+string(filepath.Separator)), Check: failed.ID, Resource: failed.Resource, Title: failed.Name})
	}
	return findings
}
