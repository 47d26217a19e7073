package guard

import (
	"context"
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"
)

var nomadRelease = regexp.MustCompile(`/nomad_((\d+)\.(\d+)\.\d+)_linux_`)

// featureRelease numbers the release that user data installs, so that each feature release is one more than the last.
func featureRelease(userData string) (version string, number int) {
	match := nomadRelease.FindStringSubmatch(userData)
	if match == nil {
		return "", 0
	}
	const featureReleasesOfOne = 12 // 2.0 follows 1.11
	major, _ := strconv.Atoi(match[2])
	minor, _ := strconv.Atoi(match[3])
	return match[1], (major-1)*featureReleasesOfOne + minor
}

// checkNomadVersion refuses servers that could not share Raft's log with those that they replace.
func (v *review) checkNomadVersion(context.Context) error {
	const entry, widestSkew = "nomad.version", 2
	for _, r := range v.State.Of("aws_launch_template") {
		if v.placeOf(r.Address()) != "nomad.servers" || v.givenUp(entry) {
			continue
		}
		deployed, _ := base64.StdEncoding.DecodeString(r.Text("user_data")) // what is not base64 names no release
		from, now := featureRelease(string(deployed))
		switch to, next := featureRelease(v.block(r).Get("user_data").FromBase64().Text()); {
		case from == "" || to == "":
		case next < now:
			v.refuse(r.Address(), fmt.Sprintf("the servers were given Nomad %s, whose state %s cannot read", from, to),
				fmt.Sprintf("Set nomad.version to %s. If no server ever ran that, deploy once with `giveUp: [%s]`.", from, entry))
		case next > now+widestSkew:
			v.refuse(r.Address(), fmt.Sprintf("Nomad %s would have to serve beside %s, and they may be at most two feature releases apart", to, from),
				"Upgrade in steps, and deploy each.")
		}
	}
	return nil
}
