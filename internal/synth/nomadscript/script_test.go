package nomadscript

import (
	"regexp"
	"strings"
	"testing"
)

// longest has the longest values that the constructs accept or AWS gives.
var (
	longestArn = strings.Repeat("x", 256)
	longest    = Machine{Region: "us-isof-south-1", ClusterID: "sg-0123456789abcdef0", Version: "10.100.100", Architecture: "arm64", SHA256: strings.Repeat("0", 64), ClientsSecret: longestArn}
)

// Nothing of the user's but short names goes into user data, so no option can make it too long.
func TestUserDataFitsEC2(t *testing.T) {
	for kind, text := range map[string]string{"server": longest.Server(5, longestArn, longestArn), "client": longest.Client(Client{CSI: true})} {
		if len(text) > 16*1024 {
			t.Errorf("a %s's user data has %d bytes", kind, len(text))
		}
	}
}

func TestSSMFindsOnlyItsOwnPlaceholder(t *testing.T) {
	setup := Setup{PluginJob: PluginJob("a", 512), Volumes: map[string]string{"a": VolumeSpec("a", "b", "c")}, SampleVolume: "a", Jobs: []Job{{Text: []byte("{{ key }}")}}}
	if count := strings.Count(setup.Script(), "{{"); count != 1 {
		t.Errorf("the script has {{ %d times", count)
	}
}

func TestNothingSleepsButBetweenPolls(t *testing.T) {
	sleeps := regexp.MustCompile(`\bsleep [^\s;]+`).FindAllString(commonScript+apiScript+serverScript+clientScript+bootScript+setupScript, -1)
	if len(sleeps) == 0 {
		t.Fatal("the pattern finds no sleep")
	}
	for _, sleep := range sleeps {
		if sleep != `sleep "$POLL_SECONDS"` {
			t.Errorf("a script has %s", sleep)
		}
	}
}
