package rehearsal

import (
	"maps"
	"slices"
	"testing"
)

func TestADeletionIsGivenUpOnlyWhenNothingCouldFreeIt(t *testing.T) {
	log := "network  aws_subnet.a (net/a): Destroying... [id=subnet-1]\naws_nat_gateway.n: Destroying... [id=nat-1]\n"
	var watch deadlockWatch
	look := func(tries int, want ...string) {
		t.Helper()
		if got := watch.stuck(slices.Sorted(maps.Values(newTranscript(log).underWay())), map[string]int{"subnet-1": tries}); !slices.Equal(got, want) {
			t.Errorf("after %d tries %v are given up, not %v", tries, got, want)
		}
	}
	look(1)
	look(9) // the gateway may be what holds it
	log += "aws_nat_gateway.n: Destruction complete after 9s\n"
	look(9) // it has not been tried since
	look(10, "subnet-1")
	log += "terraform_data.hook: Creating...\n"
	look(11)
}
