package rehearsal

import (
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
)

func TestAnEditNeverChangesWhoDeploys(t *testing.T) {
	const alice, bob = "arn:aws:iam::111122223333:role/alice", "arn:aws:iam::111122223333:role/bob"
	listing := func(account string, admins ...string) *config.Platform {
		p := &config.Platform{Account: account, Cluster: &constructs.EksClusterOptions{}}
		p.Cluster.Access = map[string]constructs.AccessOptions{}
		for _, admin := range admins {
			p.Cluster.Access[admin] = constructs.AccessOptions{Principal: admin, Policy: constructs.AccessClusterAdmin}
		}
		return p
	}
	for name, c := range map[string]struct {
		from, to *config.Platform
		want     string
	}{
		"listed from the start":      {nil, listing("", alice), alice},
		"added later":                {listing(""), listing("", alice), ""},
		"replaced":                   {listing("", bob), listing("", alice), bob},
		"removed":                    {listing("", bob), listing(""), bob},
		"of another account than it": {nil, listing("999999999999", alice), ""},
	} {
		r := &Session{run: run{Options: Options{From: c.from}}, platform: c.to}
		if got, found := r.listedDeployer(); found != (c.want != "") || found && got.String() != c.want {
			t.Errorf("an admin %s: the deployer is %q, not %q", name, got, c.want)
		}
	}
}
