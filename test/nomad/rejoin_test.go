//go:build rehearsal

package nomad_test

import (
	"bytes"
	"testing"
)

func TestClientsFindTheReplacementOfALoneServerThatFailed(t *testing.T) {
	c := startCluster(t, 1, 1)
	client := c.clients[0]
	c.apply(c.withCache("fsap-00000001"))
	timerRestarts := func() bool {
		before, err := client.ReadFile("nomad.pid")
		c.must(err)
		c.must(client.Step(t.Context(), "rejoin"))
		after, err := client.ReadFile("nomad.pid")
		c.must(err)
		return !bytes.Equal(before, after)
	}
	if timerRestarts() {
		t.Error("a client that reaches its server was restarted")
	}

	c.servers[0].PowerOff()
	c.mu.Lock()
	c.cloud.servers = nil
	c.mu.Unlock()
	if timerRestarts() {
		t.Error("a client was restarted with no server to find")
	}

	c.servers[0] = c.launchServer()
	c.must(c.servers[0].Boot(t.Context()))
	if nodes := list(c, c.nomad().Nodes().List); len(nodes) > 0 {
		t.Fatal("the client came by itself, so this Nomad needs no timer")
	}
	if !timerRestarts() {
		t.Fatal("the client was left without a server")
	}
	c.apply(c.withCache("fsap-00000001")) // which waits for the plugin and the sample to run on the client
}
