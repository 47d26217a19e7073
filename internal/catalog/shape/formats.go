package shape

import (
	"encoding/base64"
	"net/netip"
	"regexp"
	"strconv"
	"time"
)

type format struct {
	matches      func(string) bool
	kind, remedy string
}

func parses[T any](parse func(string) (T, error)) func(string) bool {
	return func(text string) bool {
		_, err := parse(text)
		return err == nil
	}
}

var formats = map[Format]format{
	BooleanText: {parses(strconv.ParseBool), "true or false", `write "true" or "false"`},
	IntegerText: {parses(strconv.Atoi), "a whole number", `write it like "5"`},
	Duration:    {parses(time.ParseDuration), "a duration", "write it like 90s, 5m or 1h30m; there is no unit for days"},
	Base64:      {parses(base64.StdEncoding.DecodeString), "base64", "encode it with `base64 -w0`"},
	IPAddress:   {parses(netip.ParseAddr), "an IP address", "write it like 10.0.0.2"},
	Quantity:    {func(text string) bool { _, ok := ParseQuantity(text); return ok }, "a quantity", "write it like 250m, 512Mi or 2Gi"},
}

var (
	quantity = regexp.MustCompile(`^([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)([numkMGTPE]|[KMGTPE]i)?$`)
	suffixes = map[string]float64{
		"": 1, "n": 1e-9, "u": 1e-6, "m": 1e-3, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "P": 1e15, "E": 1e18,
		"Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40, "Pi": 1 << 50, "Ei": 1 << 60,
	}
)

// ParseQuantity reads a Kubernetes quantity, which spares the cdktf app Kubernetes' own libraries.
func ParseQuantity(text string) (float64, bool) {
	match := quantity.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	number, err := strconv.ParseFloat(match[1], 64)
	return number * suffixes[match[2]], err == nil
}
