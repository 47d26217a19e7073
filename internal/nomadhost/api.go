package nomadhost

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// Operator is the operator's secret.
type Operator struct{ CA, Token string }

// Read asks a server's API for a path below /v1/, trusting only the operator's CA.
func Read[Answer any](ctx context.Context, server *Machine, as Operator, path string) (answer Answer, err error) {
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(as.CA)) {
		return answer, errors.New("the operator's secret holds no CA certificate")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.URL()+"/v1/"+path, nil)
	if err != nil {
		return answer, err
	}
	request.Header.Set("X-Nomad-Token", as.Token)
	// The name is the one that an operator's tunnel has.
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: "localhost"}, DisableKeepAlives: true}
	response, err := (&http.Client{Transport: transport}).Do(request)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return answer, fmt.Errorf("asked for %s, Nomad answers %s", path, response.Status)
	}
	err = json.NewDecoder(response.Body).Decode(&answer)
	return answer, err
}

// URL is where the machine's agent serves its API.
func (m *Machine) URL() string { return "https://" + m.Address.String() + ":4646" }

// Raft is the answer to operator/raft/configuration.
type Raft struct {
	Servers []struct {
		Address       string
		Leader, Voter bool
	}
}

// Count returns how many servers vote, and how many lead.
func (r Raft) Count() (voters, leaders int) {
	for _, server := range r.Servers {
		if server.Voter {
			voters++
		}
		if server.Leader {
			leaders++
		}
	}
	return voters, leaders
}

// Volume is the answer to volume/csi/<id>.
type Volume struct {
	ExternalID  string
	Schedulable bool
	Allocations []struct{ JobID, ClientStatus string }
}

// HeldBy reports whether a running allocation of the job has a claim on the volume.
func (v Volume) HeldBy(job string) bool {
	for _, allocation := range v.Allocations {
		if allocation.JobID == job && allocation.ClientStatus == "running" {
			return true
		}
	}
	return false
}
