package tools

import (
	"archive/zip"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// mirrorVariable names a server that has each maker's files under HOST/PATH.
const mirrorVariable = "DRYDOCK_RELEASES_MIRROR"

// release downloads a tool from its makers, and checks it against the SHA-256 checksums that they publish.
// Its texts may hold {version}, {os}, {arch} and {program}.
type release struct {
	platforms
	// file is a zip, a tar.gz or the bare program. checksums is a list as sha256sum prints it, or the one checksum.
	file, checksums string
	// inside is the archive's folder that holds the programs.
	inside string
	// whole is set where that folder is a prefix, with the programs in bin, and all of it is needed.
	whole bool
	// spelling gives the makers' names of systems and architectures, where they are not Go's.
	spelling map[string]string
}

func (r release) String() string {
	host, _, _ := strings.Cut(r.file, "/")
	return host
}

func (r release) install(ctx context.Context, in installation) error {
	scratch := in.path("download")
	defer os.RemoveAll(scratch)
	if err := os.MkdirAll(scratch, 0o755); err != nil {
		return err
	}
	spelt := func(name string) string { return cmp.Or(r.spelling[name], name) }
	for _, program := range in.tool.programs {
		fill := strings.NewReplacer("{version}", in.tool.version, "{os}", spelt(in.box.platform.os), "{arch}", spelt(in.box.platform.arch), "{program}", program).Replace
		file := filepath.Join(scratch, path.Base(fill(r.file)))
		if err := downloadChecked(ctx, fill(r.file), fill(r.checksums), file); err != nil {
			return err
		}
		isArchive, err := unpack(ctx, in, file)
		if err != nil {
			return err
		}
		if r.whole {
			return moveEntries(filepath.Join(scratch, fill(r.inside)), in.prefix())
		}
		if isArchive {
			file = filepath.Join(scratch, fill(r.inside), program)
		}
		if err := errors.Join(os.MkdirAll(in.path("bin"), 0o755), os.Chmod(file, 0o755), os.Rename(file, in.path("bin", program))); err != nil {
			return err
		}
	}
	return nil
}

func downloadChecked(ctx context.Context, location, checksums, file string) error {
	var list strings.Builder
	if err := get(ctx, checksums, &list); err != nil {
		return err
	}
	published := checksumIn(list.String(), path.Base(location))
	if published == "" {
		return fmt.Errorf("%s has no checksum for %s; if a proxy answers in its place, let it through", checksums, path.Base(location))
	}
	out, err := os.Create(file)
	if err != nil {
		return err
	}
	digest := sha256.New()
	if err := errors.Join(get(ctx, location, io.MultiWriter(out, digest)), out.Close()); err != nil {
		return err
	}
	if got := hex.EncodeToString(digest.Sum(nil)); got != published {
		return fmt.Errorf("%s has the checksum %s, and its makers publish %s, so it was not used; run this again, and if it still differs, find out what changes it",
			location, got, published)
	}
	return nil
}

func checksumIn(list, name string) string {
	for line := range strings.Lines(list) {
		fields := strings.Fields(line)
		if len(fields) > 0 && len(fields[0]) == 2*sha256.Size && (len(fields) == 1 || path.Base(strings.TrimPrefix(fields[1], "*")) == name) {
			return strings.ToLower(fields[0])
		}
	}
	return ""
}

func address(location string) string {
	if mirror := os.Getenv(mirrorVariable); mirror != "" {
		return strings.TrimSuffix(mirror, "/") + "/" + location
	}
	return "https://" + location
}

func get(ctx context.Context, location string, into io.Writer) error {
	const remedy = "check the network and HTTPS_PROXY, or set " + mirrorVariable
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address(location), nil)
	if err != nil {
		return fmt.Errorf("%w; %s must be a URL", err, mirrorVariable)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("%w; %s", err, remedy)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers %s; %s", request.URL.Redacted(), response.Status, remedy)
	}
	if _, err := io.Copy(into, response.Body); err != nil {
		return fmt.Errorf("the download of %s broke off: %w; run this again", request.URL.Redacted(), err)
	}
	return nil
}

// unpack puts what an archive holds beside it.
func unpack(ctx context.Context, in installation, file string) (isArchive bool, _ error) {
	switch dir := filepath.Dir(file); {
	case strings.HasSuffix(file, ".tar.gz"):
		return true, in.run(ctx, exec.Command("tar", "-xzof", file, "-C", dir))
	case strings.HasSuffix(file, ".zip"):
		archive, err := zip.OpenReader(file)
		if err != nil {
			return true, err
		}
		defer archive.Close()
		return true, os.CopyFS(dir, archive)
	}
	return false, nil
}

func moveEntries(from, to string) error {
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		err = errors.Join(err, os.Rename(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())))
	}
	return err
}
