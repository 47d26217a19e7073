package gateway

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"
)

func TestOnlyTheProvidersRepeatsAreSlowed(t *testing.T) {
	const provider = "APN/1.0 HashiCorp/1.0 Terraform/1.15.5 terraform-provider-aws/6.46.0"
	synctest.Test(t, func(t *testing.T) { // whose clock moves only by sleeping
		p := &pace{byCall: map[fingerprint]*rate.Limiter{}}
		for _, c := range []struct {
			agent, body string
			times       int
			want        time.Duration
		}{
			{provider, "VpcId=a", quickRepeats, 0},
			{provider, "VpcId=a", 3 * repeatsPerSecond, 3 * time.Second},
			{provider, "VpcId=b", quickRepeats, 0},
			{"aws-sdk-go-v2", "VpcId=a", 5 * quickRepeats, 0},
		} {
			request, began := httptest.NewRequest(http.MethodPost, "/", nil), time.Now()
			request.Header.Set("User-Agent", c.agent)
			for range c.times {
				if err := p.wait(t.Context(), &call{request: request, body: []byte(c.body)}); err != nil {
					t.Fatal(err)
				}
			}
			if waited := time.Since(began); waited != c.want {
				t.Errorf("%d calls of %s by %s waited %s, not %s", c.times, c.body, c.agent, waited, c.want)
			}
		}
	})
}
