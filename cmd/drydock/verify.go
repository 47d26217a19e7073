package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/ops/smoke"
	"github.com/drydock/drydock/internal/ops/verify"
)

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Compare the deployed platform with its configuration, and try it with short-lived pods and jobs",
		Long: "Read the deployed platform back as a rehearsal does, and run smoke tests that remove what they make.\n" +
			"The report holds no account id, name or address, so it can be attached to an issue.",
		Example: "  drydock verify\n  drydock verify --json --image 123456789012.dkr.ecr.us-west-2.amazonaws.com/aws-cli:2",
		Args:    cobra.NoArgs,
	}
	var subject smoke.Subject
	file := configFlag(cmd)
	reportFile := cmd.Flags().String("report", "drydock-verify.json", "write the report to `FILE`")
	cmd.Flags().StringVar(&subject.Image, "image", smoke.DefaultImage, "the `IMAGE` of the tests' pods, with a shell and the AWS CLI")
	cmd.Flags().DurationVar(&subject.Patience, "timeout", 5*time.Minute, "how long each test may wait, from 1s to 10m")
	reported(cmd, func([]string) (_ *verifyReport, err error) {
		if subject.Patience < time.Second || subject.Patience > 10*time.Minute { // a token must outlast a test, and clean up after it
			return nil, fmt.Errorf("--timeout is %s; give from 1s to 10m", subject.Patience)
		}
		if subject.Platform, err = openDeployed(cmd, *file); err != nil {
			return nil, err
		}
		report, err := verify.Run(cmd.Context(), subject, progress(cmd))
		if err != nil {
			return nil, err
		}
		var text bytes.Buffer
		report.Drydock = version()
		if err := errors.Join(printJSON(&text, report), os.WriteFile(*reportFile, text.Bytes(), 0o644)); err != nil {
			return nil, fmt.Errorf("cannot write the report: %w; give --report another file", err)
		}
		if !report.Passed {
			err = errors.New("the platform is not as it should be")
		}
		return &verifyReport{report, *reportFile}, err
	})
	return cmd
}

type verifyReport struct {
	verify.Report
	file string
}

func (r verifyReport) String() string {
	return "The report, which holds no account id, name or address, is in " + r.file + ".\n"
}
