// Package nomadhost plays the EC2 instances of a Nomad cluster. Each is a folder
// and a loopback address, on which the rendered scripts and a real Nomad agent
// run. Instance metadata, systemd, Docker and the EFS plugin are stand-ins.
package nomadhost

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"
)

// nobody is whom root runs everything as: a Nomad client with root's rights would rearrange this machine's cgroups.
const nobody = 65534

// Options say what surrounds the machines.
type Options struct {
	// AWS is the URL of the emulator.
	AWS string
	// Path finds nomad, aws, jq, curl and bash.
	Path string
	// Proxy, if set, gets whatever is meant for another machine.
	Proxy string
	// LogDir gets a log for each machine.
	LogDir string
}

// Site holds machines that can reach each other.
type Site struct {
	options Options
	dir     string
	// network is the second byte of the addresses. Discovery carries no port, so machines differ by address.
	network byte
	aws     string

	mu      sync.Mutex
	closed  bool
	closers []func()
}

// NewSite prepares a site with no machines. It needs Linux, which answers on all of 127.0.0.0/8.
func NewSite(options Options) (*Site, error) {
	emulator, err := url.Parse(options.AWS)
	if err != nil {
		return nil, err
	}
	// Not TMPDIR: the path of a CSI socket has 108 bytes at most, of which Nomad takes 65.
	dir, err := os.MkdirTemp("/tmp", "nomad-")
	if err != nil {
		return nil, err
	}
	s := &Site{options: options, dir: dir, network: byte(2 + rand.IntN(250))}
	s.onClose(func() { os.RemoveAll(dir) })
	s.aws, err = s.serveLoopback(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(emulator)
			r.Out.Header.Del("Accept-Encoding")
		},
		Transport:      &http.Transport{DisableCompression: true},
		ModifyResponse: s.moveToLoopback,
	})
	if err = errors.Join(err, handOver(dir)); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close ends every machine and removes its files.
func (s *Site) Close() {
	s.mu.Lock()
	closers := s.closers
	s.closed, s.closers = true, nil
	s.mu.Unlock()
	for _, closeOne := range slices.Backward(closers) {
		closeOne()
	}
}

func (s *Site) onClose(closeOne func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		closeOne()
		return
	}
	s.closers = append(s.closers, closeOne)
}

func (s *Site) loopback(private netip.Addr) netip.Addr {
	bytes := private.As16()
	return netip.AddrFrom4([4]byte{127, s.network, bytes[14], bytes[15]})
}

var privateAddress = regexp.MustCompile(`(<privateIpAddress>)([^<]*)`)

// moveToLoopback changes every address that EC2 tells a machine, so that discovery leads to no other computer.
func (s *Site) moveToLoopback(response *http.Response) error {
	body, err := io.ReadAll(response.Body)
	response.Body.Close()
	body = privateAddress.ReplaceAllFunc(body, func(match []byte) []byte {
		parts := privateAddress.FindSubmatch(match)
		address, _ := netip.ParseAddr(string(parts[2])) // junk becomes a loopback address too
		return fmt.Appendf(nil, "%s%s", parts[1], s.loopback(address))
	})
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	response.Header.Set("Content-Length", strconv.Itoa(len(body)))
	return err
}

func (s *Site) serveLoopback(handler http.Handler) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	s.serve(listener, handler)
	return "http://" + listener.Addr().String(), nil
}

func (s *Site) serve(listener net.Listener, handler http.Handler) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	s.onClose(func() { server.Close() })
	go func() { _ = server.Serve(listener) }() // its callers report a server that is gone
}

// handOver gives files to the user whom the machines run as.
func handOver(root string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return filepath.WalkDir(root, func(path string, _ os.DirEntry, err error) error {
		return errors.Join(err, os.Lchown(path, nobody, nobody))
	})
}
