package live

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"

	"github.com/drydock/drydock/internal/ops/guard"
)

func TestALeftoverHoldsOnlyLateRecords(t *testing.T) {
	const made = 1_700_000_000_000
	until := func(d time.Duration) []types.LogStream {
		return []types.LogStream{{LastEventTimestamp: new(made + d.Milliseconds())}}
	}
	for name, c := range map[string]struct {
		retention *int32
		streams   []types.LogStream
		want      guard.LogGroup
	}{
		"empty":            {nil, nil, guard.Leftover},
		"late records":     {nil, until(-time.Minute), guard.Leftover},
		"a day of records": {nil, until(24 * time.Hour), guard.Kept},
		"somebody's own":   {new(int32(30)), nil, guard.Kept},
	} {
		if got := judgeLogs(types.LogGroup{CreationTime: new(int64(made)), RetentionInDays: c.retention}, c.streams); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
