package nomadhost

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/hashicorp/nomad/api"
)

// Operator is the operator's secret.
type Operator struct{ CA, Token string }

// URL is where the machine's agent serves its API.
func (m *Machine) URL() string { return "https://" + m.Address.String() + ":4646" }

// API returns a client of the machine's agent that trusts only the operator's CA.
func (m *Machine) API(as Operator) (*api.Client, error) {
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(as.CA)) {
		return nil, errors.New("the operator's secret holds no CA certificate")
	}
	// The name is the one that an operator's tunnel has. Nomad's own transport would take a proxy from the environment.
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: "localhost"}, DisableKeepAlives: true}
	return api.NewClient(&api.Config{
		Address: m.URL(), SecretID: as.Token,
		HttpClient: &http.Client{Transport: transport, Timeout: time.Minute}, // some calls take no context
	})
}

// Forbidden reports whether Nomad refused a call for want of a token or a right.
func Forbidden(err error) bool {
	response, ok := errors.AsType[api.UnexpectedResponseError](err)
	return ok && response.StatusCode() == http.StatusForbidden
}

// Quorum returns how many servers vote, and how many lead.
func Quorum(raft *api.RaftConfiguration) (voters, leaders int) {
	for _, server := range raft.Servers {
		if server.Voter {
			voters++
		}
		if server.Leader {
			leaders++
		}
	}
	return voters, leaders
}

// Claims reports whether a running allocation of the job has a claim on the volume.
func Claims(job string, volume *api.CSIVolume) bool {
	return slices.ContainsFunc(volume.Allocations, func(allocation *api.AllocationListStub) bool {
		return allocation.JobID == job && allocation.ClientStatus == api.AllocClientStatusRunning
	})
}
