package check

import (
	"regexp"
	"strings"

	"github.com/drydock/drydock/fault"
)

var (
	zoneID   = regexp.MustCompile(`^[a-z]+\d+-az\d+$`)
	zoneName = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+){1,2}-\d{1,2}[a-z]$`)

	// Zone ids start with the region's short code: ap-northeast-1 is apne1.
	shortRegion = strings.NewReplacer("-", "", "north", "n", "south", "s", "east", "e", "west", "w", "central", "c", "gov", "g")
	shortCode   = regexp.MustCompile(`^[a-z]{2}g?(n|s|e|w|c|ne|nw|se|sw)\d+$`)
)

// IsZoneID tells a zone id (usw2-az1) from a zone name (us-west-2a).
func IsZoneID(zone string) bool { return zoneID.MatchString(zone) }

// RegionCode returns what the ids of a region's zones begin with, or "" if its name does not tell.
func RegionCode(region string) string {
	if code := shortRegion.Replace(region); shortCode.MatchString(code) {
		return code
	}
	return ""
}

// Zones reports a network's zones that are malformed or outside the region.
// The region is ignored if it is not itself well formed.
func Zones(faults *fault.List, path fault.Path, zones []string, region string) {
	if !Region.Matches(region) {
		region = ""
	}
	example := "us-west-2a or usw2-az1"
	code := RegionCode(region)
	if code != "" {
		example = region + "a or " + code + "-az1"
	}
	if len(zones) == 0 {
		faults.Add(path, "", "is missing", "list availability zones by name or id, such as "+example)
	}
	Each(faults, path, zones, func(path fault.Path, zone string) {
		byID := IsZoneID(zone)
		switch {
		case !byID && !zoneName.MatchString(zone):
			faults.Add(path, zone, "is not an availability zone", "give a name or an id, such as "+example)
		case byID && code != "" && !strings.HasPrefix(zone, code+"-"), !byID && region != "" && zone[:len(zone)-1] != region:
			faults.Add(path, zone, "is not in "+region, "give a zone such as "+example)
		case byID && zoneName.MatchString(zones[0]), !byID && IsZoneID(zones[0]):
			faults.Add(path, zone, "mixes zone names and ids, which may mean the same zone", "use only names or only ids")
		}
	})
}
