package constructs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/input/check"
)

const trainingImage = "/deep-learning-containers/pytorch-training:2.8.0-gpu-py312-cu129-ubuntu22.04-ec2"

// trainingScript fits a line on every GPU, so that the gradients cross EFA, and saves the result on the claim.
const trainingScript = `import os, torch
torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
torch.distributed.init_process_group("nccl")
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(1024, 1).cuda())
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
for step in range(1000):
    x = torch.randn(256, 1024, device="cuda")
    loss = torch.nn.functional.mse_loss(model(x), x.sum(1, keepdim=True))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
if torch.distributed.get_rank() == 0:
    torch.save(model.module.state_dict(), "/data/training-sample.pt")
    print("trained on", torch.distributed.get_world_size(), "GPUs to a loss of", loss.item())
torch.distributed.destroy_process_group()
`

// TrainingSampleName is the label `app` of the sample's Job and pods, and the name of its Service.
const TrainingSampleName = "training-sample"

// HyperPodSampleProps configure the sample training job.
type HyperPodSampleProps struct {
	// Group names the instance group that runs it, and InstanceGroup describes that. Its type needs NVIDIA GPUs and EFA. Required.
	Group         string
	InstanceGroup InstanceGroupOptions
	// Claim, written namespace/name, is mounted at /data. The job runs in its namespace. Required.
	Claim string
	// ImageRegistry replaces the host of the job's image.
	ImageRegistry string

	// Provider is a Helm provider.
	Provider cdktf.TerraformProvider
	// DependsOn should name the claim.
	DependsOn []cdktf.ITerraformDependable
}

// SampleGroup returns the first of the groups that can run the sample, or "" if none can.
func (o HyperPodClusterOptions) SampleGroup() string {
	groups := o.WithDefaults("", Vpc{}).InstanceGroups
	for _, name := range sortedKeys(groups) {
		if groups[name].runsSample() {
			return name
		}
	}
	return ""
}

func (o InstanceGroupOptions) runsSample() bool {
	return o.hardware().Accelerator == Nvidia && o.hardware().EfaInterfaces > 0 && *cmp.Or(o.Count, new(1)) > 0
}

// NewHyperPodSample creates a Job that trains a tiny model on all the GPUs and EFA interfaces of up to two nodes. The deploy does not wait for it.
func NewHyperPodSample(scope cdk.Construct, id string, props HyperPodSampleProps) (*Manifests, error) {
	faults := LustreVolumesOptions{Claims: []string{props.Claim}}.Validate()
	hyperPodName.Require(&faults, fault.At("Group"), props.Group)
	check.Registry.Check(&faults, fault.At("ImageRegistry"), props.ImageRegistry)
	if !props.InstanceGroup.runsSample() {
		faults.Add(fault.At("InstanceGroup"), props.InstanceGroup.InstanceType, "has no node with NVIDIA GPUs and EFA", "use a type such as ml.g5.8xlarge")
	}
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *Manifests {
		namespace, _, _ := strings.Cut(props.Claim, "/")
		service := Values{
			"apiVersion": "v1", "kind": "Service", "metadata": Values{"name": TrainingSampleName},
			"spec": Values{"clusterIP": "None", "publishNotReadyAddresses": true, "selector": Values{"app": TrainingSampleName}},
		}
		options := ChartOptions{Namespace: namespace, Wait: new(false)}.WithDefaults()
		return &Manifests{Construct: s.scope, Resource: s.objectsRelease("release", TrainingSampleName, options, []Values{service, props.job()})}
	})
}

func (p HyperPodSampleProps) job() Values {
	namespace, _, _ := strings.Cut(p.Claim, "/")
	nodes := min(*cmp.Or(p.InstanceGroup.Count, new(1)), 2)
	// A Job's pods cannot be changed, so other pods make another Job.
	pods, _ := json.Marshal(p.pod("", nodes)) // text and numbers always encode
	name := fmt.Sprintf("%s-%08x", TrainingSampleName, crc32.ChecksumIEEE(pods))
	labels := Values{"app": TrainingSampleName}
	if strings.HasPrefix(namespace, teamNamespacePrefix) {
		labels["kueue.x-k8s.io/queue-name"] = namespace + "-localqueue"
	}
	return Values{
		"apiVersion": "batch/v1", "kind": "Job", "metadata": Values{"name": name, "labels": labels},
		"spec": Values{
			"completionMode": "Indexed", "completions": nodes, "parallelism": nodes, "backoffLimit": 2,
			"template": Values{
				"metadata": Values{"labels": Values{"app": TrainingSampleName, "sidecar.istio.io/inject": "false"}},
				"spec":     p.pod(name, nodes),
			},
		},
	}
}

func (p HyperPodSampleProps) pod(job string, nodes int) Values {
	_, claim, _ := strings.Cut(p.Claim, "/")
	facts, _ := hyperpod.Facts(p.InstanceGroup.InstanceType)
	tolerations := []Values{}
	for _, taint := range parseTaints(p.InstanceGroup.Taints) {
		tolerations = append(tolerations, Values{"key": taint.Key, "operator": "Exists"})
	}
	return Values{
		"restartPolicy": "Never", "subdomain": TrainingSampleName, "automountServiceAccountToken": false, "tolerations": tolerations,
		"nodeSelector": Values{"sagemaker.amazonaws.com/instance-group-name": p.Group},
		"containers": []Values{{
			"name": "train", "image": cmp.Or(p.ImageRegistry, sampleRegistry) + trainingImage,
			"command": []string{
				"torchrun", "--nnodes=" + strconv.Itoa(nodes), "--nproc-per-node=gpu", "--node-rank=$(JOB_COMPLETION_INDEX)",
				"--master-addr=" + job + "-0." + TrainingSampleName, "--no-python", "python", "-c", trainingScript,
			},
			"env":          []Values{{"name": "NCCL_DEBUG", "value": "INFO"}}, // which says whether EFA is used
			"resources":    Values{"limits": Values{"nvidia.com/gpu": facts.Accelerators, "vpc.amazonaws.com/efa": facts.EFAInterfaces}},
			"volumeMounts": []Values{{"name": "data", "mountPath": "/data"}, {"name": "shared-memory", "mountPath": "/dev/shm"}},
		}},
		"volumes": []Values{
			{"name": "data", "persistentVolumeClaim": Values{"claimName": claim}},
			{"name": "shared-memory", "emptyDir": Values{"medium": "Memory"}},
		},
	}
}
