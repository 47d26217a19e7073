//go:build engine

package nomad_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/emulator/nomadhost"
)

func TestThreeServersRaceForTheSecretsAndTheSetup(t *testing.T) {
	c := startCluster(t, 3, 1)
	if offers := slices.Compact(slices.Sorted(slices.Values(c.offers))); len(offers) != 3 {
		t.Fatalf("%d different secrets were offered, so there was no race", len(offers))
	}
	for _, m := range append(c.clients, c.servers...) {
		ca, err := m.ReadFile("etc/nomad.d/ca.pem")
		c.must(err)
		if strings.TrimSpace(string(ca)) != c.secret("servers")["ca"] || !c.completed("join", m) {
			t.Errorf("%s has another CA, or has not completed its hook", m.ID)
		}
	}
	c.requireVoters(3)
	anonymous, err := c.servers[0].API(nomadhost.Operator{CA: c.operator().CA})
	c.must(err)
	if _, _, err := anonymous.Jobs().List(nil); !nomadhost.Forbidden(err) {
		t.Errorf("listing jobs with no token is not forbidden: %v", err)
	}
	if agent, err := c.nomad().Agent().Self(); err != nil || agent.Stats["serf"]["encrypted"] != "true" {
		t.Errorf("gossip is not encrypted (%v)", err)
	}

	setup := c.withCache("fsap-00000001")
	if said, err := c.servers[0].RunScript(t.Context(), script(setup, "check")); err == nil || !strings.Contains(said, "aws-efs") {
		t.Errorf("the check passes, or does not name the plugin, before the setup: %s", said)
	}
	c.apply(setup)
	if !nomadhost.Claims("sample-redis", c.volume("cache")) {
		t.Error("the sample holds no claim")
	}
	for _, job := range []string{"aws-efs", "sample-redis"} {
		if version := *c.job("default", job).Version; version != 0 {
			t.Errorf("%s was submitted more than once: it is at version %d", job, version)
		}
	}

	before := c.indexes()
	c.apply(setup)
	_, err = c.servers[0].RunScript(t.Context(), script(setup, "check"))
	c.must(err)
	if after := c.indexes(); after != before {
		t.Errorf("running again changed\n%s to\n%s", before, after)
	}

	// Nomad would call the plugin complete; the script counts our clients.
	setup.Clients = 2
	if said, err := c.servers[0].RunScript(t.Context(), script(setup, "check")); err == nil || !strings.Contains(said, "waiting for the EFS plugin to be healthy on 2 clients") {
		t.Errorf("a missing client went unnoticed: %s", said)
	}

	ours := c.secret("servers")
	secrets := []string{ours["token"], ours["gossip"], strings.Split(ours["ca_key"], "\n")[1]}
	for name, text := range c.readLogs() {
		for _, secret := range secrets {
			if strings.Contains(text, secret) {
				t.Errorf("%s holds a secret", name)
			}
		}
	}
	if clients := c.secret("clients"); len(clients) != 3 || clients["key"] == ours["ca_key"] {
		t.Error("the clients' secret holds more than the CA's certificate, and their own with its key")
	}
}
