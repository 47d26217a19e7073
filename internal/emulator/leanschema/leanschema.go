// Package leanschema stands between the engine and a running provider. It passes every call on, and leaves
// the types that no stack names out of the schema, which the engine would otherwise decode whole at each command.
// A provider holds one configuration at a time, so each that is in use gets a process of its own.
package leanschema

import (
	"context"
	"fmt"
	"math"
	"net"
	"regexp"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

const getSchema = "/tfplugin5.Provider/GetSchema"

// message carries any protobuf message, all of whose fields it keeps as unknown ones.
type message = emptypb.Empty

// Proxy serves the plugin protocol on a Unix socket.
type Proxy struct {
	pool   *pool
	server *grpc.Server
	schema []byte

	mu   sync.Mutex
	used map[string]bool
}

// Start reads the schema of the provider at one socket, and serves it at another. It calls launch for the socket of one more provider.
func Start(ctx context.Context, providerSocket, socket string, launch func(context.Context) (string, error)) (*Proxy, error) {
	provider, err := dial(providerSocket)
	if err != nil {
		return nil, err
	}
	var schema message
	if err := provider.Invoke(ctx, getSchema, &message{}, &schema); err != nil {
		provider.Close()
		return nil, fmt.Errorf("the provider did not give its schema: %w", err)
	}
	listener, err := (&net.ListenConfig{}).Listen(ctx, "unix", socket)
	if err != nil {
		provider.Close()
		return nil, err
	}
	p := &Proxy{pool: newPool(provider, launch), schema: schema.ProtoReflect().GetUnknown(), used: map[string]bool{}}
	p.server = grpc.NewServer(grpc.UnknownServiceHandler(p.answer), grpc.MaxRecvMsgSize(math.MaxInt32), grpc.StatsHandler(p.pool))
	go p.server.Serve(listener) //nolint:errcheck // it fails only by Close
	return p, nil
}

var quotedWord = regexp.MustCompile(`"(\w+)"`)

// Use adds the types that a stack's JSON, or a file of HCL, names. None is taken away, since a state may still hold it.
func (p *Proxy) Use(stackJSON []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, word := range quotedWord.FindAllSubmatch(stackJSON, -1) {
		p.used[string(word[1])] = true
	}
}

// Close ends the calls under way.
func (p *Proxy) Close() {
	p.server.Stop()
	p.pool.close()
}

// answer takes each call for one request and one response, as are all that plan and apply make.
func (p *Proxy) answer(_ any, stream grpc.ServerStream) error {
	var request message
	if err := stream.RecvMsg(&request); err != nil {
		return err
	}
	method, _ := grpc.MethodFromServerStream(stream)
	response, err := p.respond(stream.Context(), method, &request)
	if err != nil {
		return err
	}
	return stream.SendMsg(response)
}

func (p *Proxy) respond(ctx context.Context, method string, request *message) (*message, error) {
	if method == getSchema {
		var response message
		response.ProtoReflect().SetUnknown(p.leanSchema())
		return &response, nil
	}
	provider, err := p.pool.serving(ctx, method, request)
	if err != nil {
		return nil, err
	}
	if deletesCluster(method, request) {
		return race(ctx, provider, method, request)
	}
	return call(ctx, provider, method, request)
}

func (p *Proxy) leanSchema() []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return cut(p.schema, p.used)
}
