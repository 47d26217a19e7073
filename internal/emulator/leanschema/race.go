package leanschema

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protowire"
)

const applyChange = "/tfplugin5.Provider/ApplyResourceChange"

// racers is how many copies of a cluster's deletion start together. The provider sleeps for a random part of a minute
// before it deletes a cluster, and no setting stops that. The shortest of so many sleeps is about a second.
const racers = 60

// deletesCluster reports whether a call asks for an EKS cluster to have no state.
func deletesCluster(method string, request *message) bool {
	const typeName, plannedState, msgpackNull = 1, 3, "\xc0"
	fields := request.ProtoReflect().GetUnknown()
	return method == applyChange && string(firstValue(fieldIn(fields, typeName))) == "aws_eks_cluster" &&
		string(firstValue(firstValue(fieldIn(fields, plannedState)))) == msgpackNull
}

// race returns the first answer to many copies of a call, and cancels the others in their sleep.
// So it is still the provider that deletes, with its own credentials and its own errors.
func race(ctx context.Context, provider *grpc.ClientConn, method string, request *message) (*message, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type answer struct {
		response *message
		err      error
	}
	answers := make(chan answer, racers)
	for range racers {
		go func() {
			response, err := call(ctx, provider, method, request)
			answers <- answer{response, err}
		}()
	}
	first := <-answers
	return first.response, first.err
}

func call(ctx context.Context, provider *grpc.ClientConn, method string, request *message) (*message, error) {
	var response message
	return &response, provider.Invoke(ctx, method, request, &response)
}

// fieldIn returns one field of a message, with its tag. Protobuf has already parsed the message.
func fieldIn(fields []byte, wanted protowire.Number) []byte {
	for len(fields) > 0 {
		number, _, length := protowire.ConsumeField(fields)
		if number == wanted {
			return fields[:length]
		}
		fields = fields[length:]
	}
	return nil
}
