package leanschema

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/stats"
)

const configure = "/tfplugin5.Provider/Configure"

func dial(socket string) (*grpc.ClientConn, error) {
	return grpc.NewClient("unix:"+socket, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithNoProxy(), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
}

// process is a running provider.
type process struct {
	conn          *grpc.ClientConn
	configuration []byte
	// users counts the engines' connections that have configured it.
	users int
}

// pool gives each of an engine's connections, of which it has one for each provider block, a process configured as it asked.
type pool struct {
	launch func(context.Context) (socket string, _ error)
	// first also serves whatever needs no configuration.
	first *process

	mu        sync.Mutex
	processes []*process
}

func newPool(first *grpc.ClientConn, launch func(context.Context) (string, error)) *pool {
	p := &pool{launch: launch, first: &process{conn: first}}
	p.processes = []*process{p.first}
	return p
}

// chosenKey is that of a connection's process in its context.
type chosenKey struct{}

func chosen(ctx context.Context) *atomic.Pointer[process] {
	return ctx.Value(chosenKey{}).(*atomic.Pointer[process])
}

// serving returns the process that is to answer a call.
func (p *pool) serving(ctx context.Context, method string, request *message) (*grpc.ClientConn, error) {
	if method == configure {
		if err := p.choose(ctx, configurationIn(request.ProtoReflect().GetUnknown())); err != nil {
			return nil, fmt.Errorf("cannot start a provider for one more configuration: %w", err)
		}
	}
	if own := chosen(ctx).Load(); own != nil {
		return own.conn, nil
	}
	return p.first.conn, nil
}

// configurationIn leaves out of a request the engine's capabilities, which differ between a plan and an apply.
func configurationIn(request []byte) []byte {
	const config = 2
	return fieldIn(request, config)
}

func (p *pool) choose(ctx context.Context, configuration []byte) error {
	p.leave(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.processes, func(one *process) bool { return bytes.Equal(one.configuration, configuration) })
	if i < 0 {
		i = slices.IndexFunc(p.processes, func(one *process) bool { return one.users == 0 })
	}
	if i < 0 {
		socket, err := p.launch(ctx)
		if err != nil {
			return err
		}
		conn, err := dial(socket)
		if err != nil {
			return err
		}
		i, p.processes = len(p.processes), append(p.processes, &process{conn: conn})
	}
	p.processes[i].configuration = configuration
	p.processes[i].users++
	chosen(ctx).Store(p.processes[i])
	return nil
}

func (p *pool) leave(ctx context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if own := chosen(ctx).Swap(nil); own != nil {
		own.users--
	}
}

func (p *pool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, one := range p.processes {
		one.conn.Close()
	}
}

// TagConn and the other methods of a stats.Handler are gRPC's only way to follow a connection.
func (*pool) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context {
	return context.WithValue(ctx, chosenKey{}, &atomic.Pointer[process]{})
}

func (p *pool) HandleConn(ctx context.Context, event stats.ConnStats) {
	if _, ended := event.(*stats.ConnEnd); ended {
		p.leave(ctx)
	}
}

func (*pool) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context { return ctx }

func (*pool) HandleRPC(context.Context, stats.RPCStats) {}
