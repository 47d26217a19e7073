// Package standin takes the place of every provider, so that the engine can evaluate a root module
// to its end with no cloud. It notes each resource's arguments, and gives each computed attribute a
// text of its own, by which a reader sees where in other resources that attribute ends up.
package standin

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net"
	"os"
	"path/filepath"
	"strconv"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/grpc"
	"google.golang.org/grpc/stats"
)

// Providers are some running stand-ins.
type Providers struct {
	servers     []*grpc.Server
	attachments map[string]attachment
}

// attachment tells the engine where a running provider listens.
type attachment struct {
	Protocol        string
	ProtocolVersion int
	Pid             int
	Test            bool
	Addr            struct{ Network, String string }
}

// Serve starts a stand-in for each schema, which is keyed by its provider's source. Their sockets are in dir.
func Serve(ctx context.Context, dir string, schemas map[string]*tfjson.ProviderSchema, ledger *Ledger) (*Providers, error) {
	// The plugin library has no other switch, and would trace every call on standard error.
	if err := os.Setenv("TF_LOG_SDK", "off"); err != nil {
		return nil, err
	}
	p := &Providers{attachments: map[string]attachment{}}
	for source, schema := range schemas {
		at := attachment{Protocol: "grpc", ProtocolVersion: 6, Pid: os.Getpid(), Test: true}
		at.Addr.Network, at.Addr.String = "unix", filepath.Join(dir, "p"+strconv.Itoa(len(p.servers)))
		listener, err := (&net.ListenConfig{}).Listen(ctx, at.Addr.Network, at.Addr.String)
		if err != nil {
			p.Close()
			return nil, fmt.Errorf("cannot stand in for %s: %w; set TMPDIR to a folder with a short path", source, err)
		}
		server := grpc.NewServer(grpc.StatsHandler(connections{}), grpc.UnaryInterceptor(withoutPanic), grpc.MaxRecvMsgSize(math.MaxInt32))
		plugin := tf6server.GRPCProviderPlugin{Name: source, GRPCProvider: func() tfprotov6.ProviderServer { return &provider{schema: schema, ledger: ledger} }}
		_ = plugin.GRPCServer(nil, server) // which only registers it
		go server.Serve(listener)          //nolint:errcheck // it fails only by Close
		p.servers, p.attachments[source] = append(p.servers, server), at
	}
	return p, nil
}

// withoutPanic is for cty, which panics at a value of a shape that no provider was seen to have. The engine then names the resource.
func withoutPanic(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (response any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("this is a fault of Drydock's stand-in for the provider, and not of your code: %v", cause)
		}
	}()
	return handle(ctx, request)
}

// Variable sends the engine to the stand-ins.
func (p *Providers) Variable() string {
	text, _ := json.Marshal(p.attachments) // plain values cannot fail
	return "TF_REATTACH_PROVIDERS=" + string(text)
}

// Close ends the calls under way.
func (p *Providers) Close() {
	for _, server := range p.servers {
		server.Stop()
	}
}

// connections gives each connection a place for its provider's settings. The engine opens one
// for each provider block, and nothing else in a call says which block it belongs to.
type connections struct{}

type settingsKey struct{}

func (connections) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context {
	return context.WithValue(ctx, settingsKey{}, new(cty.EmptyObjectVal))
}

func (connections) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context { return ctx }
func (connections) HandleConn(context.Context, stats.ConnStats)                     {}
func (connections) HandleRPC(context.Context, stats.RPCStats)                       {}

func settingsOf(ctx context.Context) *cty.Value {
	settings, _ := ctx.Value(settingsKey{}).(*cty.Value)
	return settings
}
