package nomadhost

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/container-storage-interface/spec/lib/go/csi"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// efsPlugin stands in for the node service of the EFS CSI driver. It refuses
// what the driver or our file system's policy would, and mounts an empty folder.
type efsPlugin struct {
	csi.UnimplementedIdentityServer
	csi.UnimplementedNodeServer
	container *container
	nodeID    string
}

// startPlugin serves the plugin where a container's first argument says, as the driver does. Other containers get none.
func startPlugin(c *container, nodeID string) (stop func(), err error) {
	endpoint, isPlugin := "", false
	if len(c.Config.Cmd) > 0 {
		endpoint, isPlugin = strings.CutPrefix(c.Config.Cmd[0], "--endpoint=unix://")
	}
	socket, mounted := c.hostPath(endpoint)
	if !isPlugin || !mounted {
		return func() {}, nil
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	server, plugin := grpc.NewServer(), &efsPlugin{container: c, nodeID: nodeID}
	csi.RegisterIdentityServer(server, plugin)
	csi.RegisterNodeServer(server, plugin)
	go func() { _ = server.Serve(listener) }() // Nomad reports a plugin that is gone
	return server.Stop, handOver(socket)
}

func (*efsPlugin) GetPluginInfo(context.Context, *csi.GetPluginInfoRequest) (*csi.GetPluginInfoResponse, error) {
	return &csi.GetPluginInfoResponse{Name: "efs.csi.aws.com", VendorVersion: "stand-in"}, nil
}

func (*efsPlugin) GetPluginCapabilities(context.Context, *csi.GetPluginCapabilitiesRequest) (*csi.GetPluginCapabilitiesResponse, error) {
	controller := &csi.PluginCapability_Service{Type: csi.PluginCapability_Service_CONTROLLER_SERVICE}
	return &csi.GetPluginCapabilitiesResponse{Capabilities: []*csi.PluginCapability{{Type: &csi.PluginCapability_Service_{Service: controller}}}}, nil
}

func (*efsPlugin) Probe(context.Context, *csi.ProbeRequest) (*csi.ProbeResponse, error) {
	return &csi.ProbeResponse{Ready: wrapperspb.Bool(true)}, nil
}

func (p *efsPlugin) NodeGetInfo(context.Context, *csi.NodeGetInfoRequest) (*csi.NodeGetInfoResponse, error) {
	return &csi.NodeGetInfoResponse{NodeId: p.nodeID}, nil
}

func (*efsPlugin) NodeGetCapabilities(context.Context, *csi.NodeGetCapabilitiesRequest) (*csi.NodeGetCapabilitiesResponse, error) {
	return &csi.NodeGetCapabilitiesResponse{}, nil
}

var (
	efsVolume = regexp.MustCompile(`^fs-[0-9a-f]{8,40}:[^:]*:fsap-[0-9a-f]{8,40}$`)
	efsModes  = []csi.VolumeCapability_AccessMode_Mode{
		csi.VolumeCapability_AccessMode_SINGLE_NODE_WRITER, csi.VolumeCapability_AccessMode_MULTI_NODE_MULTI_WRITER,
	}
)

func (p *efsPlugin) NodePublishVolume(_ context.Context, in *csi.NodePublishVolumeRequest) (*csi.NodePublishVolumeResponse, error) {
	target, mounted := p.container.hostPath(in.GetTargetPath())
	switch capability := in.GetVolumeCapability(); {
	case !mounted || !p.container.HostConfig.Privileged:
		return nil, status.Error(codes.Internal, "the plugin's container cannot mount on the host")
	case !efsVolume.MatchString(in.GetVolumeId()):
		return nil, status.Errorf(codes.InvalidArgument, "%s names no access point", in.GetVolumeId())
	case !slices.Contains(efsModes, capability.GetAccessMode().GetMode()):
		return nil, status.Error(codes.InvalidArgument, "the access mode is not supported")
	case !slices.Contains(capability.GetMount().GetMountFlags(), "iam"):
		return nil, status.Error(codes.Internal, "access denied by server: the mount does not use IAM")
	}
	return &csi.NodePublishVolumeResponse{}, errors.Join(os.MkdirAll(target, 0o755), handOver(filepath.Dir(target)))
}

func (*efsPlugin) NodeUnpublishVolume(context.Context, *csi.NodeUnpublishVolumeRequest) (*csi.NodeUnpublishVolumeResponse, error) {
	return &csi.NodeUnpublishVolumeResponse{}, nil // Nomad removes the folder
}
