package suggest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/input/suggest"
)

func TestClosest(t *testing.T) {
	known := []string{
		"name", "namespaces", "min", "max", "os", "diskGiB", "instanceTypes", "nodeGroups",
		"aws-ebs-csi-driver", "aws-efs-csi-driver",
	}
	reversed := slices.Clone(known)
	slices.Reverse(reversed)

	for word, want := range map[string]string{
		"name":                     "name",
		"NAME":                     "name",
		"anme":                     "name",
		"namespace":                "namespaces",
		"instance_types":           "instanceTypes",
		"node-groups":              "nodeGroups",
		"InstanseType":             "instanceTypes",
		"diskGB":                   "diskGiB",
		"disk":                     "diskGiB",
		"ebs-csi-driver":           "aws-ebs-csi-driver",
		"csi-driver":               "aws-ebs-csi-driver",
		"mix":                      "max",
		"":                         "",
		"o":                        "",
		"--":                       "",
		"colour":                   "",
		"名前":                       "",
		strings.Repeat("x", 1<<20): "",
	} {
		for _, list := range [][]string{known, reversed} {
			if got, ok := suggest.Closest(word, list); got != want || ok != (want != "") {
				t.Errorf("Closest(%.20q) = %q, %t; want %q", word, got, ok, want)
			}
		}
	}
}
