package rehearsal

import (
	"slices"
	"testing"
)

func TestTranscriptProgressAndSummary(t *testing.T) {
	text := "network  \x1b[1maws_vpc.v (network/vpc): Creating...\x1b[0m\r\n" +
		"network  aws_eip.e: Creating...\n" +
		"network  aws_vpc.v (network/vpc): Creation complete after 1s [id=vpc-1]\n"
	if got, want := newTranscript(text).progress(), "1 done, waiting for aws_eip.e"; got != want {
		t.Errorf("the progress is %q, not %q", got, want)
	}
	text += "network  Apply complete! Resources: 2 added, 0 changed, 0 destroyed.\n"
	if got, want := newTranscript(text).summary(), "2 added, 0 changed, 0 destroyed"; got != want {
		t.Errorf("the summary is %q, not %q", got, want)
	}
}

func TestTranscriptProblems(t *testing.T) {
	for text, want := range map[string][]string{
		`addons    # helm_release.a will be created
addons  Error: Helm release error

          with helm_release.a (charts/a/release),
          on cdk.tf.json line 9, in resource.helm_release.a:
           9:       }

        Invalid value:
        70000: out of range
        Error: No value

0 Stacks deploying     1 Stack done     0 Stacks waiting
Invoking Terraform CLI failed with exit code 1`: {"helm_release.a: Helm release error Invalid value: 70000: out of range", "No value"},

		"  # aws_vpc.v will be updated in-place\n    # (9 unchanged attributes hidden)\n  # aws_eip.e must be replaced\n": {
			"aws_vpc.v will be updated in-place", "aws_eip.e must be replaced",
		},
		"Killed\n": {"Killed"},
	} {
		if got := newTranscript(text).problems(); !slices.Equal(got, want) {
			t.Errorf("the problems are %q, not %q", got, want)
		}
	}
}
