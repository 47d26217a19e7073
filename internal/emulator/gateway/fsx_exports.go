package gateway

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/fsx/types"
	"github.com/aws/smithy-go/encoding/cbor"
)

// SetExportBacklog sets the age of the oldest change that a file system has yet to write to S3.
func (g *Gateway) SetExportBacklog(fileSystemID string, age time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.lustre.backlogs[fileSystemID] = age
}

// MisconfigureLink stops a link to S3, as losing its access to the bucket would.
func (g *Gateway) MisconfigureLink(associationID, cause string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	link, refused := g.lustre.findLink(&associationID)
	if refused != nil {
		return errors.New(refused.message)
	}
	link.Lifecycle, link.FailureDetails = types.DataRepositoryLifecycleMisconfigured, &types.DataRepositoryFailureDetails{Message: &cause}
	return nil
}

// getMetricStatistics is CloudWatch's operation, as the Go SDK sends it: in CBOR, which moto does not read.
var getMetricStatistics = operation{"monitoring", "POST /service/GraniteServiceVersion20100801/operation/GetMetricStatistics"}

// measure reports a file system's backlog now, and that of a minute ago as empty. Any other metric has no points.
func (l *lustre) measure(_ context.Context, c *call) (*reply, error) {
	decoded, err := cbor.Decode(c.body)
	if err != nil {
		return nil, err
	}
	asked, _ := decoded.(cbor.Map)
	listed, _ := asked["Dimensions"].(cbor.List)
	dimensions := map[string]string{}
	for _, item := range listed {
		dimension, _ := item.(cbor.Map)
		dimensions[cborText(dimension["Name"])] = cborText(dimension["Value"])
	}
	points, id := cbor.List{}, dimensions["FileSystemId"]
	if cborText(asked["Namespace"]) == "AWS/FSx" && cborText(asked["MetricName"]) == "AgeOfOldestQueuedMessage" &&
		len(dimensions) == 2 && dimensions["Publisher"] == "AutoExport" && l.fileSystems[id] != nil {
		points = cbor.List{dataPoint(time.Now().Add(-time.Minute), 0), dataPoint(time.Now(), l.backlogs[id])}
	}
	answer := newReply(http.StatusOK, "application/cbor", cbor.Encode(cbor.Map{"Datapoints": points}))
	answer.header.Set("Smithy-Protocol", "rpc-v2-cbor")
	return answer, nil
}

func dataPoint(at time.Time, age time.Duration) cbor.Map {
	const epochSeconds = 1
	return cbor.Map{"Timestamp": &cbor.Tag{ID: epochSeconds, Value: cbor.Uint(at.Unix())}, "Maximum": cbor.Float64(age.Seconds())}
}

func cborText(value cbor.Value) string {
	text, _ := value.(cbor.String)
	return string(text)
}
