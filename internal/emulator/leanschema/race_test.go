package leanschema_test

import (
	"bytes"
	"slices"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

const noState = "\xc0"

// change is a request to apply, with the planned state in MessagePack.
func change(resourceType, planned string) []byte {
	return slices.Concat(field(1, []byte(resourceType)), field(2, field(1, []byte("prior"))), field(3, field(1, []byte(planned))))
}

// sleepy is a provider that echoes a change, but never wakes from the first few.
func sleepy(sleeps int32, applied *atomic.Int32) grpc.StreamHandler {
	return func(_ any, stream grpc.ServerStream) error {
		var message emptypb.Empty
		if err := stream.RecvMsg(&message); err != nil {
			return err
		}
		if method, _ := grpc.MethodFromServerStream(stream); method == "/tfplugin5.Provider/ApplyResourceChange" && applied.Add(1) <= sleeps {
			<-stream.Context().Done()
		}
		return stream.SendMsg(&message)
	}
}

func TestAClustersDeletionEndsWithItsShortestSleep(t *testing.T) {
	_, call := startWith(t, sleepy(10, new(atomic.Int32)))
	deletion := change("aws_eks_cluster", noState)
	if got, err := call("ApplyResourceChange", deletion); err != nil || !bytes.Equal(got, deletion) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEveryOtherChangeIsAppliedOnce(t *testing.T) {
	for _, request := range [][]byte{change("aws_eks_cluster", "\x80"), change("aws_eks_node_group", noState), nil} {
		var applied atomic.Int32
		_, call := startWith(t, sleepy(0, &applied))
		if _, err := call("ApplyResourceChange", request); err != nil || applied.Load() != 1 {
			t.Errorf("%q was applied %d times, %v", request, applied.Load(), err)
		}
	}
}
