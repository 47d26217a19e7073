package constructs

import (
	"strings"
	"testing"
	"time"

	"github.com/drydock/drydock/fault"
)

func TestAgedVersionsWarnAndNeverLockOut(t *testing.T) {
	for _, c := range []struct{ version, day, want string }{
		{"1.36", "2026-12-25", ""},
		{"1.36", "2027-08-02", ""},
		{"1.36", "2027-08-03", "charges extra"},
		{"1.34", "2026-12-25", "charges extra"},
		{"1.31", "2026-12-25", "left support on 2026-11-26"},
		{"1.36", "2040-01-01", "left support on 2028-08-02"},
	} {
		day, _ := time.Parse(time.DateOnly, c.day)
		var faults fault.List
		checkVersion(&faults, c.version, day)
		if faults.Err() != nil || (len(faults) == 0) != (c.want == "") || len(faults) > 0 && !strings.Contains(faults[0].Problem, c.want) {
			t.Errorf("%s on %s: got %q, want %q", c.version, c.day, faults, c.want)
		}
	}
}
