package simulator

import (
	"crypto/tls"
	"testing"
	"time"
)

func TestAChangedSecretReachesAPodAtTheKubeletsNextSync(t *testing.T) {
	pair := func(name string) []tls.Certificate { return []tls.Certificate{{Certificate: [][]byte{[]byte(name)}}} }
	var m mount
	began := time.Now()
	for _, step := range []struct {
		after          time.Duration
		secret, served string
	}{{0, "old", "old"}, {time.Hour, "new", "old"}, {time.Hour + 59*time.Second, "new", "old"}, {time.Hour + time.Minute, "new", "new"}} {
		m = m.sync(pair(step.secret), began.Add(step.after))
		if served := string(m.pairs[0].Certificate[0]); served != step.served {
			t.Errorf("after %s the pod serves the %s certificate", step.after, served)
		}
	}
}
