package simulator

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	core "k8s.io/api/core/v1"
)

// kubelet is what a group's nodes register with.
type kubelet struct {
	labels map[string]string
	taints []core.Taint
	// maxPods is 0 where the instance type decides.
	maxPods, efas int
	// version is the minor version, such as 1.36.
	version string
	managed bool
	windows bool
	// dnsAddress is Bottlerocket's setting, by which it tells the cluster's family.
	dnsAddress string

	format format
	target target
	// bootstrapScript is the user data, if that calls Amazon Linux 2's script.
	bootstrapScript string
}

var taintEffects = map[ekstypes.TaintEffect]core.TaintEffect{
	ekstypes.TaintEffectNoSchedule:       core.TaintEffectNoSchedule,
	ekstypes.TaintEffectNoExecute:        core.TaintEffectNoExecute,
	ekstypes.TaintEffectPreferNoSchedule: core.TaintEffectPreferNoSchedule,
}

// kubeletOf reads the settings where a real node would find them: in its user data and, if it is managed, in EKS.
func kubeletOf(launch Launch) (kubelet, error) {
	userData, err := base64.StdEncoding.DecodeString(aws.ToString(launch.Template.UserData))
	if err != nil {
		return kubelet{}, errors.New("the user data is not base64")
	}
	if packed, err := gzip.NewReader(bytes.NewReader(userData)); err == nil { // as cloudinit_config makes it by default
		if userData, err = io.ReadAll(packed); err != nil {
			return kubelet{}, fmt.Errorf("the user data cannot be unpacked: %w", err)
		}
	}
	k, err := readUserData(string(userData))
	for _, card := range launch.Template.NetworkInterfaces {
		if strings.HasPrefix(aws.ToString(card.InterfaceType), "efa") {
			k.efas++
		}
	}
	group := launch.Managed
	if err != nil || group == nil || group.AmiType == ekstypes.AMITypesCustom { // EKS adds nothing to a custom image's user data
		return k, err
	}
	k.managed, k.windows = true, strings.HasPrefix(string(group.AmiType), "WINDOWS")
	maps.Copy(k.labels, group.Labels)
	k.labels["eks.amazonaws.com/nodegroup"] = aws.ToString(group.NodegroupName)
	k.labels["eks.amazonaws.com/capacityType"] = string(group.CapacityType)
	for _, taint := range group.Taints {
		k.addTaint(core.Taint{Key: aws.ToString(taint.Key), Value: aws.ToString(taint.Value), Effect: taintEffects[taint.Effect]})
	}
	return k, nil
}

func (k *kubelet) addTaint(taint core.Taint) {
	for i := range k.taints {
		if k.taints[i].MatchTaint(&taint) {
			k.taints[i] = taint
			return
		}
	}
	k.taints = append(k.taints, taint)
}
