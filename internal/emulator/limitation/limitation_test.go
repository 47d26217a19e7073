package limitation_test

import (
	"testing"

	"github.com/drydock/drydock/internal/emulator/limitation"
)

func TestALimitationIsKnownAfterItHasBeenPassedOnAsText(t *testing.T) {
	own := limitation.New("it has no %s", "Outposts")
	for text, want := range map[string]string{
		"creating it: api error " + own.Error() + "\n\n  with aws_x.y": "it has no Outposts",
		"api error " + limitation.Code + ": " + own.Error():            "it has no Outposts",
		"InvalidParameterException: no such subnet":                    "",
	} {
		if got, found := limitation.Find(text); found != (want != "") || found && got.What != want {
			t.Errorf("in %q it finds %v", text, got)
		}
	}
}
