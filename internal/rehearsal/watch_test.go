package rehearsal

import (
	"testing"

	"github.com/drydock/drydock/internal/emulator/simulator"
)

func TestOnlyAStallThatLastsEndsAStep(t *testing.T) {
	for stall, patience := range map[simulator.Stall]int{{Reason: "no GPU"}: podPatience, {Reason: "no volume", Retried: true}: retryPatience} {
		var w watch
		looksUntilGivenUp := func(most int) int {
			for look := 1; look <= most; look++ {
				if w.judge([]simulator.Stall{stall}) != nil {
					return look
				}
			}
			return 0
		}
		if looksUntilGivenUp(patience-1) != 0 || w.judge(nil) != nil {
			t.Errorf("%s is given up too soon", stall.Reason)
		}
		if got := looksUntilGivenUp(2 * patience); got != patience {
			t.Errorf("after a break, %s is given up at look %d, not %d", stall.Reason, got, patience)
		}
	}
}
