//go:build engine || rehearsal

package nomad_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/drydock/drydock/internal/emulator/nomadhost"
)

// cloud is the little of AWS that the scripts call, with a way to force a race.
type cloud struct {
	// racers holds every offer for the servers' secret until all servers have made one.
	racers sync.WaitGroup

	mu       sync.Mutex
	offers   []string
	versions map[string]string
	current  map[string]string
	servers  []nomadhost.Instance
	hooks    []string
}

func (c *cloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if _, action, isSecrets := strings.Cut(r.Header.Get("X-Amz-Target"), "."); isSecrets {
		c.secrets(w, r, action)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch action := r.FormValue("Action"); action {
	case "DescribeInstances":
		fmt.Fprint(w, "<Response><reservationSet>")
		for _, server := range c.servers {
			fmt.Fprintf(w, "<item><instancesSet><item><privateIpAddress>%s</privateIpAddress></item></instancesSet></item>", server.PrivateIP)
		}
		fmt.Fprint(w, "</reservationSet></Response>")
	case "CompleteLifecycleAction":
		c.hooks = append(c.hooks, r.FormValue("LifecycleHookName")+" "+r.FormValue("InstanceId"))
		fallthrough
	default:
		fmt.Fprintf(w, "<Response><%[1]sResult><AutoScalingInstances><member><AutoScalingGroupName>group</AutoScalingGroupName></member></AutoScalingInstances></%[1]sResult></Response>", action)
	}
}

func (c *cloud) secrets(w http.ResponseWriter, r *http.Request, action string) {
	var in struct{ SecretID, SecretString, ClientRequestToken string }
	if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	isOffer := action == "PutSecretValue" && in.SecretID == "servers"
	if isOffer {
		c.racers.Done()
		c.racers.Wait()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if isOffer {
		c.offers = append(c.offers, in.SecretString)
	}
	refuse := func(code string) { http.Error(w, `{"__type": "`+code+`", "message": ""}`, http.StatusBadRequest) }
	switch version := in.SecretID + in.ClientRequestToken; {
	case action == "GetSecretValue" && c.current[in.SecretID] == "":
		refuse("ResourceNotFoundException")
	case action == "GetSecretValue":
		_ = json.NewEncoder(w).Encode(map[string]string{"SecretString": c.current[in.SecretID]})
	case c.versions[version] == "":
		c.versions[version], c.current[in.SecretID] = in.SecretString, in.SecretString
	case c.versions[version] != in.SecretString:
		refuse("ResourceExistsException")
	}
}

func (c *cloud) secret(name string) (parts map[string]string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	_ = json.Unmarshal([]byte(c.current[name]), &parts) // an empty secret has no parts
	return parts
}

func (c *cloud) completed(hook string, m *nomadhost.Machine) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Contains(c.hooks, hook+" "+m.ID)
}
