package nomadhost

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"
)

const dockerAPIVersion = "1.44"

// docker answers Nomad's Docker driver. Every image is there, and a container runs what start makes of it.
type docker struct {
	routes *http.ServeMux

	mu         sync.Mutex
	containers map[string]*container
}

type container struct {
	ID     string `json:"Id"`
	Name   string
	Names  []string
	Config struct {
		Image    string
		Cmd, Env []string
		Labels   map[string]string
	}
	HostConfig struct {
		Privileged bool
		Binds      []string
		Mounts     []struct{ Source, Target string }
	}
	State struct {
		Running   bool
		StartedAt time.Time
	}

	exited      chan struct{}
	stopProgram func()
}

func newDocker(start func(*container) (stop func(), err error)) *docker {
	d := &docker{routes: http.NewServeMux(), containers: map[string]*container{}}
	for pattern, body := range map[string]string{
		"GET /_ping":               "OK",
		"GET /version":             `{"Version": "25.0.0", "ApiVersion": "` + dockerAPIVersion + `"}`,
		"GET /info":                `{"OSType": "linux", "Runtimes": {"runc": {}}}`,
		"GET /networks":            `[]`,
		"GET /images/{name...}":    `{"Id": "sha256:0", "Config": {}}`,
		"DELETE /images/{name...}": `[]`,
	} {
		d.routes.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
	}
	d.routes.HandleFunc("POST /containers/create", d.create)
	d.routes.HandleFunc("GET /containers/json", d.list)
	d.routes.HandleFunc("POST /containers/{id}/wait", d.holdUntilExit(`{"StatusCode": 0}`))
	d.routes.HandleFunc("GET /containers/{id}/stats", d.holdUntilExit(`{}`))
	d.onContainer("GET /containers/{id}/json", func(w http.ResponseWriter, c *container) error { return json.NewEncoder(w).Encode(c) })
	d.onContainer("POST /containers/{id}/start", func(_ http.ResponseWriter, c *container) (err error) {
		c.stopProgram, err = start(c)
		c.State.Running, c.State.StartedAt = err == nil, time.Now()
		return err
	})
	for _, verb := range []string{"stop", "kill"} {
		d.onContainer("POST /containers/{id}/"+verb, func(_ http.ResponseWriter, c *container) error { c.stop(); return nil })
	}
	d.onContainer("DELETE /containers/{id}", func(_ http.ResponseWriter, c *container) error {
		c.stop()
		delete(d.containers, c.ID)
		return nil
	})
	return d
}

var versionPrefix = regexp.MustCompile(`^/v[\d.]+`)

func (d *docker) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.URL.Path = versionPrefix.ReplaceAllString(r.URL.Path, "")
	w.Header().Set("Api-Version", dockerAPIVersion)
	d.routes.ServeHTTP(w, r)
}

func (d *docker) onContainer(pattern string, act func(http.ResponseWriter, *container) error) {
	d.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		d.mu.Lock()
		defer d.mu.Unlock()
		if c := d.containers[r.PathValue("id")]; c == nil {
			http.Error(w, "No such container", http.StatusNotFound)
		} else if err := act(w, c); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	})
}

func (d *docker) holdUntilExit(answer string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		d.mu.Lock()
		c := d.containers[r.PathValue("id")]
		d.mu.Unlock()
		if c == nil {
			http.Error(w, "No such container", http.StatusNotFound)
			return
		}
		_ = http.NewResponseController(w).Flush() // fails only if the caller has gone
		select {
		case <-c.exited:
			fmt.Fprint(w, answer)
		case <-r.Context().Done():
		}
	}
}

func (d *docker) create(w http.ResponseWriter, r *http.Request) {
	name := "/" + r.URL.Query().Get("name")
	c := &container{ID: strings.ToLower(rand.Text()), Name: name, Names: []string{name}, exited: make(chan struct{})}
	var body json.RawMessage
	if json.NewDecoder(r.Body).Decode(&body) != nil || json.Unmarshal(body, &c.Config) != nil || json.Unmarshal(body, c) != nil {
		http.Error(w, "the container's description cannot be read", http.StatusBadRequest)
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.containers[c.ID] = c
	fmt.Fprintf(w, `{"Id": %q}`, c.ID)
}

func (d *docker) list(w http.ResponseWriter, _ *http.Request) {
	type summary struct {
		ID      string `json:"Id"`
		Names   []string
		Labels  map[string]string
		Created int64
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	all := []summary{}
	for _, c := range d.containers {
		all = append(all, summary{c.ID, c.Names, c.Config.Labels, time.Now().Unix()})
	}
	_ = json.NewEncoder(w).Encode(all) // fails only if the caller has gone
}

func (d *docker) stopAll() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, c := range d.containers {
		c.stop()
	}
}

func (c *container) stop() {
	if !c.State.Running {
		return
	}
	c.State.Running = false
	c.stopProgram()
	close(c.exited)
}

// hostPath returns where a path of the container is on the machine, if it is in a mount.
func (c *container) hostPath(path string) (string, bool) {
	for _, mount := range c.HostConfig.Mounts {
		if rest, inside := strings.CutPrefix(path, mount.Target+"/"); inside {
			return mount.Source + "/" + rest, true
		}
	}
	for _, bind := range c.HostConfig.Binds {
		source, target, _ := strings.Cut(bind, ":")
		target, _, _ = strings.Cut(target, ":") // its options follow
		if rest, inside := strings.CutPrefix(path, target+"/"); inside {
			return source + "/" + rest, true
		}
	}
	return "", false
}
