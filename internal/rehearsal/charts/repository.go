package charts

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path"
	"strings"
	"sync"
	"time"

	"sigs.k8s.io/yaml"
)

// Repository is a chart repository on loopback that has whatever chart it is asked for. It serves code in which a
// release's source is an expression, known only to the engine: the question is in the repository's address.
type Repository struct {
	url      string
	supplier *Supplier

	mu       sync.Mutex
	archives map[string][]byte
}

// Serve starts one, which runs until ctx ends.
func (s *Supplier) Serve(ctx context.Context) (*Repository, error) {
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot listen on loopback: %w", err)
	}
	r := &Repository{url: "http://" + listener.Addr().String(), supplier: s, archives: map[string][]byte{}}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /index.yaml", r.serveIndex)
	routes.HandleFunc("GET /{archive}", r.serveArchive)
	server := &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}
	context.AfterFunc(ctx, func() { server.Close() })
	go server.Serve(listener) //nolint:errcheck // it fails only by Close
	return r, nil
}

// Redirect takes the HCL of a release's three arguments, "null" for one that is absent, and returns new HCL for the first two.
// A chart that is at no address stays where it is. The result has no more line breaks than the arguments bring.
func (r *Repository) Redirect(repository, chart, version string) (newRepository, newChart string) {
	// A for expression is HCL's only way to name a value.
	with := func(result string) string {
		return fmt.Sprintf(`[for it in [{repository = (%s), chart = (%s), version = (%s)}] : `+
			`length(regexall("^(oci|https?|s3|gs)://", it.chart)) + length(regexall("^(oci|https?|s3|gs)://", coalesce(it.repository, "."))) > 0 ? %s][0]`,
			repository, chart, version, result)
	}
	const name = `replace(basename(it.chart), "/(-v?[0-9]+[.].*)?[.]tgz$|[:@].*/", "")`
	question := `?repository=${urlencode(coalesce(it.repository, replace(it.chart, "/[/][^/]*$/", "")))}&chart=${urlencode(` + name + `)}&version=${urlencode(coalesce(it.version, "*"))}`
	return with(`"` + r.url + question + `" : it.repository`), with(name + " : it.chart")
}

type indexEntry struct {
	Name    string   `json:"name"`
	Version string   `json:"version"`
	URLs    []string `json:"urls"`
}

type index struct {
	APIVersion string                  `json:"apiVersion"`
	Entries    map[string][]indexEntry `json:"entries"`
}

func (r *Repository) serveIndex(w http.ResponseWriter, request *http.Request) {
	query := request.URL.Query()
	asked := release{Name: query.Get("chart"), Chart: query.Get("chart"), Repository: query.Get("repository"), Version: strings.TrimPrefix(query.Get("version"), "*")}
	entry, err := r.stock(request.Context(), asked)
	if err != nil {
		r.supplier.fail(err)
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	text, _ := yaml.Marshal(index{"v1", map[string][]indexEntry{entry.Name: {entry}}}) // text always encodes
	_, _ = w.Write(text)                                                               // fails only if the caller has gone
}

// stock packs the chart that stands for a release, and returns its entry.
func (r *Repository) stock(ctx context.Context, asked release) (indexEntry, error) {
	if !fs.ValidPath(asked.Chart) || path.Base(asked.Chart) != asked.Chart {
		return indexEntry{}, fmt.Errorf("%q is not the name of a chart", asked.Chart)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	key := fmt.Sprintf("%s-%08x", asked.Chart, crc32.ChecksumIEEE([]byte(asked.Repository+" "+asked.Version)))
	supply, err := r.supplier.supply(ctx, key, asked)
	if err == nil && r.archives[key+".tgz"] == nil {
		r.archives[key+".tgz"], err = pack(supply.path)
	}
	return indexEntry{asked.Chart, lowestVersion(asked.Version), []string{r.url + "/" + key + ".tgz"}}, err
}

func (r *Repository) serveArchive(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	archive := r.archives[request.PathValue("archive")]
	r.mu.Unlock()
	if archive == nil {
		http.NotFound(w, request)
		return
	}
	_, _ = w.Write(archive) // fails only if the caller has gone
}

// pack returns a chart's archive, from one or from its folder.
func pack(chart string) ([]byte, error) {
	if strings.HasSuffix(chart, ".tgz") {
		return os.ReadFile(chart)
	}
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files, folder := tar.NewWriter(zipped), os.DirFS(chart)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, name)
		if err := cmp.Or(err, files.WriteHeader(&tar.Header{Name: "chart/" + name, Mode: 0o644, Size: int64(len(content))})); err != nil {
			return err
		}
		_, err = files.Write(content)
		return err
	})
	err = errors.Join(err, files.Close(), zipped.Close())
	return archive.Bytes(), err
}
