package rehearsal

import (
	"slices"
	"testing"
)

func TestADeletionIsGivenUpOnlyWhenNothingCouldFreeIt(t *testing.T) {
	underWay := []string{"nat-1", "subnet-1"}
	var watch deadlockWatch
	look := func(tries int, want ...string) {
		t.Helper()
		if got := watch.stuck(underWay, map[string]int{"subnet-1": tries}); !slices.Equal(got, want) {
			t.Errorf("after %d tries %v are given up, not %v", tries, got, want)
		}
	}
	look(1)
	look(9) // the gateway may be what holds it
	underWay = []string{"subnet-1"}
	look(9) // it has not been tried since
	look(10, "subnet-1")
	underWay = []string{"", "subnet-1"} // something is being created
	look(11)
}
