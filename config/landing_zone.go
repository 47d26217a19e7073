package config

import (
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/analysis/iamtext"
	"github.com/drydock/drydock/internal/input/check"
)

// LandingZone holds the top-level keys that fit a platform into an organisation's account.
type LandingZone struct {
	constructs.LandingZoneOptions `yaml:",inline"`
}

func (p *Platform) checkLandingZone(faults *fault.List, _ *resolution) {
	faults.Nest(nil, p.Credentials.Validate())
	faults.Nest(nil, p.LandingZoneOptions.Validate())
	p.checkAssumedRole(faults)
}

func (p *Platform) checkAssumedRole(faults *fault.List) {
	path := fault.At("assumeRole")
	role, _ := iamtext.ParseArn(p.AssumeRole)
	if check.RoleArn.Matches(p.AssumeRole) && iamtext.CheckPartition(faults, path, p.AssumeRole, p.Region) && p.Account != "" && role.Account != p.Account {
		faults.Add(path, p.AssumeRole, "is not in "+p.Account+", the only account that the stacks may touch", "name a role of that account, or correct `account`")
	}
}
