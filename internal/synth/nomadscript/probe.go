package nomadscript

import (
	_ "embed"
	"strconv"
	"time"
)

//go:embed probe.sh
var probeScript string

// Probe is a job that mounts a volume, reads nothing, and is purged again.
type Probe struct {
	Region, OperatorSecret, Volume string
	Patience                       time.Duration
}

// Script is for a server to run.
func (p Probe) Script() string {
	return assemble(map[string]string{
		"AWS_REGION": p.Region, "OPERATOR_SECRET": p.OperatorSecret, "VOLUME": p.Volume, "WAIT_SECONDS": strconv.Itoa(int(p.Patience.Seconds())),
	}, apiScript, probeScript)
}
