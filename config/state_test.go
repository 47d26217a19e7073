package config_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/test/synth"
)

func TestTheStatesKeyIsAKeyInTheBucketsRegion(t *testing.T) {
	const ohio = "arn:aws:kms:us-east-2:123456789012:key/1"
	for settings, want := range map[string]string{
		"kmsKeyArn: alias/state":                       "not an alias",
		"kmsKeyArn: '" + ohio + "'":                    "use a key in us-west-2",
		"kmsKeyArn: '" + ohio + "', region: us-east-2": "",
	} {
		_, faults := config.Load(synth.Project(t, "name: demo\nregion: us-west-2\nnetwork: {zones: [us-west-2a]}\nstate: {s3: {bucket: state, "+settings+"}}"))
		if err := faults.Err(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v; want %q", settings, err, want)
		}
	}
}
