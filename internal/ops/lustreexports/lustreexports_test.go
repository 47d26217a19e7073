package lustreexports_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/aws/smithy-go/encoding/cbor"

	"github.com/drydock/drydock/internal/ops/lustreexports"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

func TestWaitEndsOnlyOnAFreshZero(t *testing.T) {
	point := func(ago time.Duration, age float64) cbor.Map {
		return cbor.Map{"Timestamp": &cbor.Tag{ID: 1, Value: cbor.Uint(time.Now().Add(-ago).Unix())}, "Maximum": cbor.Float64(age)}
	}
	const exporting, fresh = `["NEW"]`, -time.Minute
	for name, c := range map[string]struct {
		events string
		points cbor.List
		want   string
	}{
		"caught up":           {exporting, cbor.List{point(fresh, 0), point(time.Minute, 60)}, ""},
		"behind":              {exporting, cbor.List{point(fresh, 60), point(time.Minute, 0)}, "the oldest from 1m0s ago"},
		"a zero from earlier": {exporting, cbor.List{point(time.Minute, 0)}, "yet to report"},
		"unreadable":          {exporting, nil, "cloudwatch:GetMetricStatistics"},
		"exporting nothing":   {"[]", nil, ""},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case !strings.HasSuffix(r.URL.Path, "GetMetricStatistics"):
				fmt.Fprintf(w, `{"Associations": [{"Lifecycle": "AVAILABLE", "S3": {"AutoExportPolicy": {"Events": %s}}}]}`, c.events)
			case c.points == nil:
				w.WriteHeader(http.StatusForbidden)
			default:
				w.Header().Set("Smithy-Protocol", "rpc-v2-cbor")
				_, _ = w.Write(cbor.Encode(cbor.Map{"Datapoints": c.points})) // the client reports a failure
			}
		}))
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		err := lustreexports.Wait(ctx, awsclient.Local(server.URL, "us-west-2"), "fs-1", "dra-1", time.Minute, io.Discard)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %v; want %q", name, err, c.want)
		}
		cancel()
		server.Close()
	}
}
