package leanschema_test

import (
	"bytes"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/drydock/drydock/internal/emulator/leanschema"
)

func field(number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), value)
}

func entry(number protowire.Number, key string) []byte {
	return field(number, slices.Concat(field(1, []byte(key)), field(2, []byte("the schema of "+key))))
}

var (
	settings, function = field(1, []byte("settings")), entry(7, "arn_parse")
	vpc, subnet, zones = entry(2, "aws_vpc"), entry(2, "aws_subnet"), entry(3, "aws_zones")
	whole              = slices.Concat(settings, vpc, entry(2, "aws_vpc_endpoint"), subnet, zones, function, entry(8, "aws_a"), entry(9, "aws_b"), entry(11, "aws_c"))
)

// provider gives its schema, refuses to apply, and echoes the rest.
func provider(_ any, stream grpc.ServerStream) error {
	var message emptypb.Empty
	if err := stream.RecvMsg(&message); err != nil {
		return err
	}
	switch method, _ := grpc.MethodFromServerStream(stream); method {
	case "/tfplugin5.Provider/GetSchema":
		message.ProtoReflect().SetUnknown(whole)
	case "/tfplugin5.Provider/ApplyResourceChange":
		return status.Error(codes.Aborted, "no")
	}
	return stream.SendMsg(&message)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startWith(t *testing.T, provider grpc.StreamHandler) (*leanschema.Proxy, func(method string, request []byte) ([]byte, error)) {
	dir, err := os.MkdirTemp("", "t") // short, since it holds sockets
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	listener, err := net.Listen("unix", filepath.Join(dir, "provider"))
	must(t, err)
	server := grpc.NewServer(grpc.UnknownServiceHandler(provider), grpc.MaxRecvMsgSize(1<<30))
	go server.Serve(listener) //nolint:errcheck // it fails only by Stop
	t.Cleanup(server.Stop)
	proxy, err := leanschema.Start(t.Context(), filepath.Join(dir, "provider"), filepath.Join(dir, "lean"), nil)
	must(t, err)
	t.Cleanup(proxy.Close)
	engine, err := grpc.NewClient("unix:"+filepath.Join(dir, "lean"),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(1<<30)))
	must(t, err)
	t.Cleanup(func() { engine.Close() })
	return proxy, func(method string, request []byte) ([]byte, error) {
		var in, out emptypb.Empty
		in.ProtoReflect().SetUnknown(request)
		err := engine.Invoke(t.Context(), "/tfplugin5.Provider/"+method, &in, &out)
		return out.ProtoReflect().GetUnknown(), err
	}
}

func TestTheSchemaHoldsTheTypesThatAnyStackHasNamed(t *testing.T) {
	proxy, call := startWith(t, provider)
	for _, step := range []struct {
		stack string
		want  []byte
	}{
		{`{"resource": {"aws_vpc": {}}}`, slices.Concat(settings, vpc, function)},
		{`{"data": {"aws_zones": {}}, "resource": {"aws_subnet": {}}}`, slices.Concat(settings, vpc, subnet, zones, function)},
	} {
		proxy.Use([]byte(step.stack))
		if got, err := call("GetSchema", nil); err != nil || !bytes.Equal(got, step.want) {
			t.Errorf("after %s: got %q, %v", step.stack, got, err)
		}
	}
}

func TestOtherCallsAndTheirErrorsPassUnchanged(t *testing.T) {
	_, call := startWith(t, provider)
	large := slices.Concat(whole, field(4, make([]byte, 5<<20))) // above gRPC's default limit
	if got, err := call("PlanResourceChange", large); err != nil || !bytes.Equal(got, large) {
		t.Errorf("got %d bytes of %d, %v", len(got), len(large), err)
	}
	if _, err := call("ApplyResourceChange", nil); status.Code(err) != codes.Aborted {
		t.Errorf("got %v", err)
	}
}
