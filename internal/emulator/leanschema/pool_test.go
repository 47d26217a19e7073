package leanschema_test

import (
	"bytes"
	"context"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/drydock/drydock/internal/emulator/leanschema"
)

// remembering is a provider that answers every call with the last configuration that it was given.
func remembering() grpc.StreamHandler {
	var last atomic.Pointer[emptypb.Empty]
	last.Store(&emptypb.Empty{})
	return func(_ any, stream grpc.ServerStream) error {
		var request emptypb.Empty
		if err := stream.RecvMsg(&request); err != nil {
			return err
		}
		if method, _ := grpc.MethodFromServerStream(stream); method == "/tfplugin5.Provider/Configure" {
			last.Store(&request)
		}
		return stream.SendMsg(last.Load())
	}
}

func TestEachConfigurationHasAProviderOfItsOwn(t *testing.T) {
	dir, err := os.MkdirTemp("", "t") // short, since it holds sockets
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	var launched atomic.Int32
	launch := func(context.Context) (string, error) {
		socket := filepath.Join(dir, strconv.Itoa(int(launched.Add(1))))
		listener, err := net.Listen("unix", socket)
		if err == nil {
			server := grpc.NewServer(grpc.UnknownServiceHandler(remembering()))
			go server.Serve(listener) //nolint:errcheck // it fails only by Stop
			t.Cleanup(server.Stop)
		}
		return socket, err
	}
	first, err := launch(t.Context())
	must(t, err)
	proxy, err := leanschema.Start(t.Context(), first, filepath.Join(dir, "lean"), launch)
	must(t, err)
	t.Cleanup(proxy.Close)

	blocks := []struct{ region, capabilities string }{{"west", "plan"}, {"east", "plan"}, {"west", "apply"}}
	var engines []*grpc.ClientConn
	for _, block := range blocks {
		engine, err := grpc.NewClient("unix:"+filepath.Join(dir, "lean"), grpc.WithTransportCredentials(insecure.NewCredentials()))
		must(t, err)
		t.Cleanup(func() { engine.Close() })
		var request emptypb.Empty
		request.ProtoReflect().SetUnknown(slices.Concat(field(2, []byte(block.region)), field(3, []byte(block.capabilities))))
		must(t, engine.Invoke(t.Context(), "/tfplugin5.Provider/Configure", &request, &emptypb.Empty{}))
		engines = append(engines, engine)
	}
	for i, engine := range engines {
		var answer emptypb.Empty
		must(t, engine.Invoke(t.Context(), "/tfplugin5.Provider/ReadResource", &emptypb.Empty{}, &answer))
		if got := answer.ProtoReflect().GetUnknown(); !bytes.HasPrefix(got, field(2, []byte(blocks[i].region))) {
			t.Errorf("the block for %s is answered by a provider configured with %q", blocks[i].region, got)
		}
	}
	if launched.Load() != 2 {
		t.Errorf("%d providers were started for two configurations", launched.Load())
	}
}
