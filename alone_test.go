package main

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	drydock "github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/stacks"
	"github.com/drydock/drydock/test/synth"
)

// An importer's own network and cluster.
var (
	ownVpc = drydock.Vpc{
		ID: "vpc-0123456789abcdef0", Zones: []string{"us-west-2a", "us-west-2b"},
		PrivateSubnets: map[string]string{"us-west-2a": "subnet-0000000000000000a", "us-west-2b": "subnet-0000000000000000b"},
	}
	ownCluster = drydock.Cluster{
		Name: "own", Region: "us-west-2", Version: "1.36",
		Endpoint: "https://api.example", CertificateAuthority: "Q0E=", ServiceCidr: "172.20.0.0/16", OidcIssuer: "https://oidc.example/id/1",
		NodeSecurityGroupID: "sg-00000000000000001", EfaSecurityGroupID: "sg-00000000000000002",
		Arn: "arn:aws:eks:us-west-2:123456789012:cluster/own", HyperPodSecurityGroupID: "sg-00000000000000003",
	}
)

// host is an importer's stack, with aliased providers and something to wait for.
type host struct {
	cdktf.TerraformStack
	aws, kubernetes, helm cdktf.TerraformProvider
	first                 []cdktf.ITerraformDependable
}

func (h host) firstID() string {
	return *h.first[0].(cdktf.TerraformResource).GetStringAttribute(new("id"))
}

func withAliasedProviders(fill func(host) error) func(cdktf.TerraformStack) error {
	return func(stack cdktf.TerraformStack) error {
		aws, awsErr := stacks.NewAwsProvider(stack, "aws", stacks.AwsProviderProps{Region: "us-west-2", Alias: "own"})
		kubernetes, kubernetesErr := stacks.NewKubernetesProvider(stack, "kubernetes", stacks.ClusterProviderProps{Cluster: ownCluster, Alias: "own"})
		helm, helmErr := stacks.NewHelmProvider(stack, "helm", stacks.ClusterProviderProps{Cluster: ownCluster, Alias: "own"})
		first := cdktf.NewTerraformResource(stack, new("first"), &cdktf.TerraformResourceConfig{TerraformResourceType: new("terraform_data")})
		return errors.Join(awsErr, kubernetesErr, helmErr, fill(host{stack, aws, kubernetes, helm, []cdktf.ITerraformDependable{first}}))
	}
}

func errorOf[T any](_ T, err error) error { return err }

// constructsAlone builds each construct with the options that no example uses.
var constructsAlone = map[string]func(host) error{
	"Network": func(h host) error {
		return errorOf(drydock.NewNetwork(h.TerraformStack, "network", drydock.NetworkProps{
			Name: "own", Region: "us-west-2", Provider: h.aws, DependsOn: h.first,
			NetworkOptions: drydock.NetworkOptions{
				Zones: []string{"usw2-az1", "usw2-az2"}, Nat: drydock.NatPerZone, Endpoints: []string{"secretsmanager"}, FlowLogs: &drydock.FlowLogOptions{},
				ControlPlaneSubnets: true,
			},
		}))
	},
	"HyperPodTrainingOperator": func(h host) error {
		return errorOf(drydock.NewHyperPodTrainingOperator(h.TerraformStack, "operator", drydock.HyperPodTrainingOperatorProps{
			Cluster: ownCluster, Provider: h.aws, DependsOn: h.first,
		}))
	},
	"HyperPodObservability": func(h host) error {
		return errorOf(drydock.NewHyperPodObservability(h.TerraformStack, "metrics", drydock.HyperPodObservabilityProps{
			HyperPodObservabilityOptions: drydock.HyperPodObservabilityOptions{
				WorkspaceArn: "arn:aws:aps:us-west-2:123456789012:workspace/ws-00000000-0000-0000-0000-000000000000",
			},
			Cluster: ownCluster, Provider: h.aws, DependsOn: h.first,
		}))
	},
	"HyperPodTeams": func(h host) error {
		return errorOf(drydock.NewHyperPodTeams(h.TerraformStack, "teams", drydock.HyperPodTeamsProps{
			Name: "own", HyperPodArn: "arn:aws:sagemaker:us-west-2:123456789012:cluster/abcdefghijkl", AwaitNamespaces: true,
			HyperPodTeamsOptions: drydock.HyperPodTeamsOptions{
				PriorityClasses: map[string]int{"urgent": 100},
				Teams: map[string]drydock.TeamOptions{
					"red-team": {Quota: map[string]int{"ml.g5.8xlarge": 1}, Sharing: drydock.DontLend, Weight: 10, Preempt: new(false)},
				},
			},
			Cluster: ownCluster, Provider: h.aws, DependsOn: h.first,
		}))
	},
	"HyperPodSample": func(h host) error {
		return errorOf(drydock.NewHyperPodSample(h.TerraformStack, "sample", drydock.HyperPodSampleProps{
			Group: "gpus", InstanceGroup: drydock.InstanceGroupOptions{InstanceType: "ml.p5.48xlarge", Count: new(4), Taints: []string{"gpu:NoSchedule"}},
			Claim: "hyperpod-ns-vision/data", Provider: h.helm, DependsOn: h.first,
		}))
	},
	"NomadBackups": func(h host) error {
		return errorOf(drydock.NewNomadBackups(h.TerraformStack, "backups", drydock.NomadBackupsProps{Name: "own", Provider: h.aws, DependsOn: h.first}))
	},
	"EksCluster": func(h host) error {
		return errorOf(drydock.NewEksCluster(h.TerraformStack, "eks", drydock.EksClusterProps{
			Name: "own", Region: "us-west-2", Vpc: ownVpc, Sweep: true, AdmitClusterSecurityGroup: true, Provider: h.aws, DependsOn: h.first,
			EksClusterOptions: drydock.EksClusterOptions{
				Version: "1.36", ServiceCidr: "172.20.0.0/16", Irsa: true, Protect: new(false),
				LogTypes: []string{"audit"}, ZonalShift: new(true), Tags: map[string]string{"tier": "control"},
				SecurityGroupIDs: []string{"sg-00000000000000004"},
				AllowFrom:        map[string]drydock.IngressRule{"runners": {SecurityGroupIDs: []string{"sg-00000000000000005"}}},
				Access: map[string]drydock.AccessOptions{
					"developers": {Principal: "arn:aws:iam::123456789012:role/dev", Policy: drydock.AccessEdit, Namespaces: []string{"team-*"}},
				},
			},
			Addons: drydock.ClusterAddonOptions{KubeProxy: drydock.AddonOptions{Version: "v1.36.0-eksbuild.2", Values: drydock.Values{"mode": "nftables"}}},
		}))
	},
	"LandingZone": func(h host) error {
		const account = "arn:aws:iam::123456789012:"
		nodes := func(os drydock.OS) drydock.NodeGroupProps {
			return drydock.NodeGroupProps{
				Cluster: ownCluster, Vpc: ownVpc, Provider: h.aws, DependsOn: h.first,
				NodeGroupOptions: drydock.NodeGroupOptions{InstanceTypes: []string{"m7i.large"}, Min: 1, OS: os},
			}
		}
		return errors.Join(
			drydock.ApplyLandingZone(h.TerraformStack, drydock.LandingZoneOptions{
				Iam:        drydock.IamOptions{PermissionsBoundary: "workloads", Path: "/platform/", NamePrefix: "plat-"},
				KmsKeyArn:  "arn:aws:kms:us-west-2:123456789012:key/11111111-2222-3333-4444-555555555555",
				IgnoreTags: drydock.IgnoreTagsOptions{Keys: []string{"Patch"}, Prefixes: []string{"org/"}},
				NodeProxy:  &drydock.NodeProxyOptions{URL: "http://proxy.example:3128", NoProxy: []string{".corp.example"}},
				CaBundle:   synth.Root("test", "synth", "testdata", "ca.pem"),
			}),
			errorOf(drydock.NewEksCluster(h.TerraformStack, "eks", drydock.EksClusterProps{
				Name: "own", Region: "us-west-2", Vpc: ownVpc, Provider: h.aws, DependsOn: h.first,
				EksClusterOptions: drydock.EksClusterOptions{
					Version: "1.36",
					ClusterIdentityOptions: drydock.ClusterIdentityOptions{RoleName: "plat-eks", IdentityProvider: &drydock.IdentityProviderOptions{
						Name: "people", IssuerURL: "https://sso.example", ClientID: "kubernetes", RequiredClaims: map[string]string{"a.b": "${c}"},
					}},
					Access: map[string]drydock.AccessOptions{
						"nodes": {Principal: account + "role/nodes", Type: drydock.AccessEc2Linux},
						"people": {Principal: account + "role/people", Policies: map[string]drydock.AccessScope{
							"view": {}, "edit": {Namespaces: []string{"dev-*"}},
						}},
					},
				},
				Addons: drydock.ClusterAddonOptions{VpcCni: drydock.VpcCniOptions{
					Binding: drydock.PodIdentity, AddonOptions: drydock.AddonOptions{
						Version: drydock.LatestVersion, Tags: map[string]string{"team": "net"},
					},
				}},
			})),
			errorOf(drydock.NewManagedNodes(h.TerraformStack, "managed", nodes(drydock.AL2023))),
			errorOf(drydock.NewSelfManagedNodes(h.TerraformStack, "own-nodes", nodes(drydock.Bottlerocket))),
			errorOf(drydock.NewWorkloadIdentity(h.TerraformStack, "abroad", drydock.WorkloadIdentityProps{
				Cluster: ownCluster, Provider: h.aws, KubernetesProvider: h.kubernetes, DependsOn: h.first,
				WorkloadIdentityOptions: drydock.WorkloadIdentityOptions{
					TargetRoleArn: "arn:aws:iam::210987654321:role/reader", DisableSessionTags: true,
					PermissionsBoundary: account + "policy/own", Labels: map[string]string{"usage": "application"},
				},
			})),
		)
	},
	"AdoptedCluster": func(h host) error {
		return errorOf(drydock.NewAdoptedCluster(h.TerraformStack, "eks", drydock.AdoptedClusterProps{
			EksClusterProps: drydock.EksClusterProps{
				Name: "own", Region: "us-west-2", Vpc: ownVpc, Sweep: true, Provider: h.aws, DependsOn: h.first,
				EksClusterOptions: drydock.EksClusterOptions{Version: "1.36", Irsa: true},
			},
			PodIdentityAgent: true, KeepSecurityGroups: []string{ownCluster.NodeSecurityGroupID},
			Resources: drydock.ImportSet{"aws_eks_cluster.own": {ID: "own", Arguments: drydock.Values{
				"name": "own", "role_arn": "arn:aws:iam::123456789012:role/own",
				"vpc_config": drydock.Values{"subnet_ids": []string{"subnet-0000000000000000a", "subnet-0000000000000000b"}},
			}}},
		}))
	},
	"Imports": func(h host) error {
		return errors.Join(
			errorOf(drydock.NewImports(h.TerraformStack, "logs", drydock.ImportsProps{Provider: h.aws, DependsOn: h.first, Resources: drydock.ImportSet{
				"aws_cloudwatch_log_group.old": {
					ID: "/old", IgnoreChanges: []string{"retention_in_days"}, Arguments: drydock.Values{"name": "/old", "tags": map[string]string{"a.b": "${c}"}},
				},
				"aws_cloudwatch_log_group.new": {After: []string{"aws_cloudwatch_log_group.old"}, Arguments: drydock.Values{"name": "/new"}},
			}})),
			errorOf(drydock.NewImports(h.TerraformStack, "addresses", drydock.ImportsProps{
				Provider: h.aws, DependsOn: h.first, Protect: new(false), Resources: drydock.ImportSet{"aws_eip.nat": {ID: "eipalloc-0123456789abcdef0"}},
			})),
		)
	},
	"ManagedNodes": func(h host) error {
		return errorOf(drydock.NewManagedNodes(h.TerraformStack, "training", drydock.ManagedNodesProps{
			Cluster: ownCluster, Vpc: ownVpc, Provider: h.aws, DependsOn: h.first, Tags: map[string]string{"team": "ml"},
			NodeGroupOptions: drydock.NodeGroupOptions{
				InstanceTypes: []string{"p4d.24xlarge"}, Min: 2, Zones: []string{"us-west-2b"}, Efa: true,
				CapacityReservationID: "cr-0123456789abcdef0", CapacityBlock: true,
				Taints: []string{"nvidia.com/gpu:NoSchedule"}, UserData: "#!/bin/bash\necho \"${HOSTNAME}\" >/etc/motd\n",
			},
		}))
	},
	"SelfManagedNodes": func(h host) error {
		return errorOf(drydock.NewSelfManagedNodes(h.TerraformStack, "batch", drydock.SelfManagedNodesProps{
			Cluster: ownCluster, Vpc: ownVpc, Provider: h.aws, DependsOn: h.first,
			NodeGroupOptions: drydock.NodeGroupOptions{
				InstanceTypes: []string{"c7g.xlarge", "c6g.xlarge"}, Spot: true, OS: drydock.Bottlerocket, Max: 20, MaxUnavailable: 5,
				Labels: map[string]string{"example.com/pool": "batch"}, Taints: []string{"pool=batch:NoSchedule"},
				UserData: "[settings.kernel.sysctl]\n\"vm.max_map_count\" = \"262144\"\n", Policies: []string{"AmazonS3ReadOnlyAccess"},
			},
		}))
	},
	"InterfaceSweep": func(h host) error {
		sweep, err := drydock.NewInterfaceSweep(h.TerraformStack, "interfaces", drydock.InterfaceSweepProps{
			Cluster: ownCluster, DependsOn: h.first,
		})
		vpc := ownVpc
		vpc.MorePrivateSubnets = map[string][]string{"us-west-2a": {"subnet-0000000000000001a"}}
		group := func(options drydock.NodeGroupOptions) drydock.NodeGroupProps {
			options.InstanceTypes, options.Max = []string{"m7i.large"}, 4
			return drydock.NodeGroupProps{
				NodeGroupOptions: options, Cluster: ownCluster, Vpc: vpc, InterfaceSweep: sweep, Provider: h.aws, DependsOn: h.first,
			}
		}
		return errors.Join(err,
			errorOf(drydock.NewManagedNodes(h.TerraformStack, "open", group(drydock.NodeGroupOptions{
				GroupName: "open", GroupTags: map[string]string{"org/cost-centre": "4410"}, SecurityGroupIDs: []string{"sg-00000000000000004"},
				DiskIops: 6000, DiskThroughputMiBps: 500, DiskKmsKeyArn: "arn:aws:kms:us-west-2:123456789012:key/disks",
				PublicKey: "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g ${user}",
				AllowFrom: map[string]drydock.IngressRule{
					"monitoring": {Ports: []string{"9100", "9400-9410"}, Cidrs: []string{"10.200.0.0/16"}},
					"ping":       {Protocol: "icmp", PrefixListIDs: []string{"pl-0123456789abcdef0"}},
				},
				NodeRepair: new(true), RepairMaxUnhealthy: "20%", RepairMaxParallel: "2",
				RepairOverrides: []drydock.RepairOverride{{Condition: "NetworkingReady", Reason: "InterfaceNotUp", WaitMinutes: 15, Action: "reboot"}},
			}))),
			errorOf(drydock.NewSelfManagedNodes(h.TerraformStack, "mixed", group(drydock.NodeGroupOptions{
				GroupName: "mixed", SubnetIDs: []string{"subnet-0000000000000000a", "subnet-0000000000000001a"},
				OS: drydock.Bottlerocket, DiskType: "io2", DiskIops: 4000,
				Spot: true, OnDemandBase: 1, OnDemandPercent: 25, SpotAllocationStrategy: "capacity-optimized", SpotMaxPrice: "0.05",
				TargetGroupArns: []string{"arn:aws:elasticloadbalancing:us-west-2:123456789012:targetgroup/web/0123456789abcdef"},
				AllowFrom:       map[string]drydock.IngressRule{"ssh": {Ports: []string{"22"}, SecurityGroupIDs: []string{"sg-00000000000000005"}}},
			}))),
			errorOf(drydock.NewManagedNodes(h.TerraformStack, "theirs", group(drydock.NodeGroupOptions{
				LaunchTemplate: &drydock.OwnLaunchTemplate{ID: "lt-0123456789abcdef0", Version: "3", SetsInstanceType: true},
			}))),
		)
	},
	"AwsAuth": func(h host) error {
		auth, err := drydock.NewAwsAuth(h.TerraformStack, "aws-auth", drydock.AwsAuthProps{Provider: h.kubernetes, DependsOn: h.first})
		return errors.Join(err, errorOf(drydock.NewManagedNodes(h.TerraformStack, "own-image", drydock.ManagedNodesProps{
			Cluster: ownCluster, Vpc: ownVpc, AwsAuth: auth, Provider: h.aws, DependsOn: h.first,
			NodeGroupOptions: drydock.NodeGroupOptions{
				InstanceTypes: []string{"m7i.large"}, Min: 1, ImageID: "ami-0123456789abcdef0", RoleArn: "arn:aws:iam::123456789012:role/teams/nodes",
			},
		})))
	},
	"APIGate": func(h host) error {
		return errorOf(drydock.NewAPIGate(h.TerraformStack, "api", drydock.APIGateProps{
			Cluster: ownCluster, DependsOn: h.first, Credentials: drydock.Credentials{Profile: "ops", AssumeRole: "arn:aws:iam::123456789012:role/deploy"},
		}))
	},
	"EksAddon": func(h host) error {
		return errorOf(drydock.NewEksAddon(h.TerraformStack, "aws-efs-csi-driver", drydock.EksAddonProps{
			Cluster: ownCluster, Provider: h.aws, DependsOn: h.first,
			EksAddonOptions: drydock.EksAddonOptions{AddonOptions: drydock.AddonOptions{Values: drydock.Values{"controller": drydock.Values{"replicaCount": 3}}}, Binding: drydock.Irsa},
		}))
	},
	"EbsCsi": func(h host) error {
		return errorOf(drydock.NewEbsCsi(h.TerraformStack, "ebs", drydock.EbsCsiProps{
			Cluster: ownCluster, Provider: h.aws, KubernetesProvider: h.kubernetes, DependsOn: h.first,
			EbsCsiOptions: drydock.EbsCsiOptions{Binding: drydock.Irsa, KmsKeyArn: "arn:aws:kms:us-west-2:123456789012:key/volumes"},
		}))
	},
	"Namespace": func(h host) error {
		options := drydock.NamespaceOptions{Labels: map[string]string{"team": "web"}}
		return errors.Join(
			errorOf(drydock.NewNamespace(h.TerraformStack, "web", drydock.NamespaceProps{NamespaceOptions: options, Provider: h.kubernetes, DependsOn: h.first})),
			errorOf(drydock.NewNamespace(h.TerraformStack, "default", drydock.NamespaceProps{NamespaceOptions: options, Provider: h.kubernetes, DependsOn: h.first})),
		)
	},
	"WorkloadIdentity": func(h host) error {
		return errorOf(drydock.NewWorkloadIdentity(h.TerraformStack, "uploader", drydock.WorkloadIdentityProps{
			Cluster: ownCluster, Provider: h.aws, KubernetesProvider: h.kubernetes, DependsOn: h.first,
			WorkloadIdentityOptions: drydock.WorkloadIdentityOptions{Namespace: "web", Permissions: drydock.Permissions{
				Policies: []string{"AmazonSQSReadOnlyAccess"},
				Allow:    []drydock.Grant{{Actions: []string{"s3:PutObject"}, Resources: []string{"arn:aws:s3:::uploads/${aws:PrincipalTag/kubernetes-namespace}/*"}}},
			}},
		}))
	},
	"ExternalSecrets": func(h host) error {
		return errorOf(drydock.NewExternalSecrets(h.TerraformStack, "secrets", drydock.ExternalSecretsProps{
			Cluster: ownCluster, Provider: h.aws, KubernetesProvider: h.kubernetes, HelmProvider: h.helm, DependsOn: h.first,
			ExternalSecretsOptions: drydock.ExternalSecretsOptions{
				ControllerOptions: drydock.ControllerOptions{ChartSource: drydock.ChartSource{ImageRegistry: "registry.example/mirror"}},
				Secrets:           []string{"prod/*", "arn:aws:secretsmanager:us-east-1:210987654321:secret:shared-AbCdEf"},
				Parameters:        []string{"/prod/*"},
				KmsKeyArns:        []string{"arn:aws:kms:us-east-1:210987654321:key/11111111-2222-3333-4444-555555555555"},
			},
		}))
	},
	"ClusterAutoscaler": func(h host) error {
		props := drydock.ClusterAutoscalerProps{Cluster: ownCluster, Provider: h.aws, HelmProvider: h.helm, DependsOn: h.first}
		props.Binding, props.ImageRegistry = drydock.Irsa, "registry.example/mirror"
		return errorOf(drydock.NewClusterAutoscaler(h.TerraformStack, "autoscaler", props))
	},
	"LoadBalancerController": func(h host) error {
		props := drydock.LoadBalancerControllerProps{Cluster: ownCluster, VpcID: ownVpc.ID, NoInternet: true, Provider: h.aws, HelmProvider: h.helm, DependsOn: h.first}
		props.Binding, props.ImageRegistry = drydock.Irsa, "registry.example/mirror"
		return errorOf(drydock.NewLoadBalancerController(h.TerraformStack, "load-balancers", props))
	},
	"LoadBalancerWait": func(h host) error {
		return errorOf(drydock.NewLoadBalancerWait(h.TerraformStack, "load-balancers", drydock.LoadBalancerWaitProps{
			Cluster: ownCluster, TimeoutSeconds: 120, Credentials: drydock.Credentials{Profile: "ops ${team}"}, DependsOn: h.first,
		}))
	},
	"Istio": func(h host) error {
		return errorOf(drydock.NewIstio(h.TerraformStack, "istio", drydock.IstioProps{
			Cluster: ownCluster, KubernetesProvider: h.kubernetes, HelmProvider: h.helm, DependsOn: h.first,
			IstioOptions: drydock.IstioOptions{
				Mode: drydock.IstioAmbient, Gateway: drydock.InternalGateway, Inject: []string{"default"},
				ChartSource: drydock.ChartSource{ImageRegistry: "registry.example/mirror"},
			},
		}))
	},
	"DevicePlugin": func(h host) error {
		props := drydock.DevicePluginProps{Device: drydock.NeuronDevice, Cluster: ownCluster, Provider: h.helm, DependsOn: h.first}
		props.ImageRegistry = "registry.example/mirror"
		return errorOf(drydock.NewDevicePlugin(h.TerraformStack, "neuron", props))
	},
	"NomadEfs": func(h host) error {
		efs, err := drydock.NewNomadEfs(h.TerraformStack, "efs", drydock.NomadEfsProps{
			Name: "own", Provider: h.aws, DependsOn: h.first,
			Vpc: drydock.Vpc{ID: ownVpc.ID, Zones: []string{"usw2-az1"}, PrivateSubnets: map[string]string{"usw2-az1": "subnet-0000000000000000a"}},
			NomadEfsOptions: drydock.NomadEfsOptions{
				Zone: "usw2-az1", ThroughputMiBps: 64, KmsKeyArn: "arn:aws:kms:us-west-2:123456789012:key/files", Backup: new(false),
				Volumes: map[string]drydock.EfsVolumeOptions{"all": {UID: new(0), Path: "/"}, "home": {}},
			},
		})
		if err != nil {
			return err
		}
		return errorOf(efs.Volumes.AllowMountFrom(h.TerraformStack, "clients", drydock.EfsClients{
			RoleArn: "arn:aws:iam::123456789012:role/clients", SecurityGroupID: "sg-00000000000000003", Provider: h.aws, DependsOn: h.first,
		}))
	},
	"NomadCluster": func(h host) error {
		return errorOf(drydock.NewNomadCluster(h.TerraformStack, "nomad", drydock.NomadClusterProps{
			Name: "own", Region: "us-west-2", Vpc: ownVpc, Provider: h.aws, DependsOn: h.first, Tags: map[string]string{"team": "batch"},
			NomadClusterOptions: drydock.NomadClusterOptions{
				Version: "2.0.4", Servers: drydock.NomadMachineOptions{Count: new(5)}, Clients: drydock.NomadMachineOptions{Count: new(0)},
			},
		}))
	},
	"HyperPodStorage": func(h host) error {
		return errorOf(drydock.NewHyperPodStorage(h.TerraformStack, "lustre", drydock.HyperPodStorageProps{
			Name: "own", Vpc: ownVpc, Provider: h.aws, DependsOn: h.first,
			HyperPodStorageOptions: drydock.HyperPodStorageOptions{StorageType: "INTELLIGENT_TIERING", Efa: true, ReadCacheGiB: new(2000)},
		}))
	},
	"FsxCsi": func(h host) error {
		props := drydock.FsxCsiProps{Cluster: ownCluster, Provider: h.aws, HelmProvider: h.helm, DependsOn: h.first}
		props.DynamicProvisioning, props.Binding, props.ImageRegistry = true, drydock.Irsa, "registry.example/mirror"
		return errorOf(drydock.NewFsxCsi(h.TerraformStack, "fsx", props))
	},
	"LustreVolumes": func(h host) error {
		return errorOf(drydock.NewLustreVolumes(h.TerraformStack, "shared", drydock.LustreVolumesProps{
			Provider: h.aws, KubernetesProvider: h.kubernetes, DependsOn: h.first,
			LustreVolumesOptions: drydock.LustreVolumesOptions{Claims: []string{"default/shared"}},
			ClientSecurityGroups: map[string]string{"nodes": ownCluster.NodeSecurityGroupID},
			FileSystem: drydock.LustreFileSystem{
				ID: "fs-0123456789abcdef0", DNSName: "fs.example", MountName: "abcdefgh", SecurityGroupID: "sg-00000000000000004", Efa: true,
			},
		}))
	},
	"HyperPodCluster": func(h host) error {
		return errorOf(drydock.NewHyperPodCluster(h.TerraformStack, "hyperpod", drydock.HyperPodClusterProps{
			Cluster: ownCluster, Vpc: ownVpc, ChartsDir: "../../../.charts", Provider: h.aws, HelmProvider: h.helm, DependsOn: h.first,
			HyperPodClusterOptions: drydock.HyperPodClusterOptions{
				NodeRecovery: new(false), Chart: drydock.HyperPodChartOptions{ImageRegistry: "registry.example/mirror"},
				InstanceGroups: map[string]drydock.InstanceGroupOptions{
					"checked": {
						InstanceType: "ml.p5.48xlarge", Count: new(4), Zone: "us-west-2b", ThreadsPerCore: 1,
						DeepHealthChecks: []string{"InstanceStress", "InstanceConnectivity"},
						TrainingPlanArn:  "arn:aws:sagemaker:us-west-2:123456789012:training-plan/spring",
					},
					"tainted": {InstanceType: "ml.m5.xlarge", Labels: map[string]string{"pool": "cpu"}, Taints: []string{"pool=cpu:NoSchedule", "slow:PreferNoSchedule"}},
				},
			},
		}))
	},
	"Guard": func(h host) error {
		local, localErr := stacks.NewLocalProvider(h.TerraformStack, "local")
		guard, err := drydock.NewGuard(h.TerraformStack, "guard", drydock.GuardProps{
			Name: "own", Region: "us-west-2", Account: "123456789012", ProxyURL: "socks5://localhost:1080", Provider: local,
			Credentials: drydock.Credentials{Profile: "ops"}, GiveUp: []string{"charts.old"}, SeparateFrom: []string{"other"},
		})
		return errors.Join(localErr, err,
			errorOf(drydock.NewManagedNodes(h.TerraformStack, "general", drydock.ManagedNodesProps{
				Cluster: ownCluster, Vpc: ownVpc, Guard: guard, Autoscaled: true, Provider: h.aws, DependsOn: h.first,
				NodeGroupOptions: drydock.NodeGroupOptions{InstanceTypes: []string{"m7i.large"}, Min: 1, Max: 9},
			})),
			errorOf(drydock.NewNamespace(h.TerraformStack, "web", drydock.NamespaceProps{
				Guard: guard, Provider: h.kubernetes, DependsOn: h.first, NamespaceOptions: drydock.NamespaceOptions{Annotations: map[string]string{"owner": "web"}},
			})),
			errorOf(drydock.NewChart(h.TerraformStack, "cache", drydock.ChartProps{
				Guard: guard, Provider: h.helm, DependsOn: h.first, ChartOptions: drydock.ChartOptions{Chart: "oci://registry.example/charts/cache", Version: "1.2.3"},
			})),
		)
	},
	"Manifests": func(h host) error {
		return errorOf(drydock.NewManifests(h.TerraformStack, "quotas", drydock.ManifestsProps{
			Provider: h.helm, DependsOn: h.first, ManifestsOptions: drydock.ManifestsOptions{Path: "examples/10-environments/manifests"},
			ValuesFrom: map[string]map[string]string{"ResourceQuota/pods": {"metadata.labels.first": h.firstID()}},
		}))
	},
	"Module": func(h host) error {
		return errorOf(drydock.NewModule(h.TerraformStack, "reports", drydock.ModuleProps{
			DependsOn: h.first, InputsFrom: map[string]string{"vpc_id": h.firstID()}, StackDir: synth.Root("cdktf.out", "stacks", "stack"),
			ModuleOptions: drydock.ModuleOptions{
				Source: "./examples/10-environments/terraform/reports", Inputs: drydock.Values{"retention_days": 7, "client_group_id": "${text}"},
			},
		}))
	},
	"Registries": func(h host) error {
		_, err := drydock.NewChart(h.TerraformStack, "billing", drydock.ChartProps{
			Provider: h.helm, AwsProvider: h.aws, DependsOn: h.first, ValuesFrom: map[string]string{"first": h.firstID()},
			ChartOptions: drydock.ChartOptions{
				Chart: "billing", Repository: "https://charts.example", Version: "1.2.3",
				SecretValues: map[string]drydock.SecretOptions{"auth.password": {Secret: "prod/billing", Key: "password"}},
			},
		})
		return errors.Join(err, errorOf(drydock.NewRegistries(h.TerraformStack, "registries", drydock.RegistriesProps{
			Provider: h.aws, HelmProvider: h.helm,
			Registries: map[string]drydock.RegistryOptions{
				"ecr":    {URL: "oci://123456789012.dkr.ecr.eu-west-1.amazonaws.com"},
				"museum": {URL: "https://charts.example", Username: "deployer", Password: &drydock.SecretOptions{Parameter: "/ci/charts"}},
			},
		})))
	},
	"Chart": func(h host) error {
		return errorOf(drydock.NewChart(h.TerraformStack, "cache", drydock.ChartProps{
			Provider: h.helm, DependsOn: h.first,
			ChartOptions: drydock.ChartOptions{
				Chart: "oci://registry.example/charts/cache", Version: "1.2.3",
				Values: drydock.Values{"enabled": "yes", "template": "${name}", "sizes": []int{1, 2}},
			},
		}))
	},
}

var constructorVerb = regexp.MustCompile(`^(New|Apply)`)

func TestEveryConstructHasASnapshot(t *testing.T) {
	files, err := filepath.Glob("constructs/*.go")
	synth.Must(t, err)
	found := 0
	for _, file := range files {
		source, err := parser.ParseFile(token.NewFileSet(), file, nil, 0)
		synth.Must(t, err)
		for _, declaration := range source.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && constructorVerb.MatchString(function.Name.Name) {
				found++
				if constructsAlone[constructorVerb.ReplaceAllString(function.Name.Name, "")] == nil {
					t.Errorf("%s is not in constructsAlone", function.Name.Name)
				}
			}
		}
	}
	if found != len(constructsAlone) {
		t.Errorf("found %d constructors for %d snapshots", found, len(constructsAlone))
	}
}

func TestConstructsPassOnProviderAndDependsOn(t *testing.T) {
	for name, fill := range constructsAlone {
		stack := synth.Constructs(t, withAliasedProviders(fill)).Stack("stack")
		first := stack.One("terraform_data.first")
		for _, block := range stack.All("*") {
			kind := strings.TrimPrefix(block.Address, "data.")
			provider, _, _ := strings.Cut(kind, "_")
			if got := block.At("provider").Text(); (provider == "aws" || provider == "kubernetes" || provider == "helm") && got != provider+".own" {
				t.Errorf("%s: %s has the provider %s", name, block.Address, got)
			}
			isResource := kind == block.Address && !strings.HasPrefix(kind, "local.")
			isAnchor := strings.HasPrefix(kind, "terraform_data.guard_") // a guard takes no DependsOn, since it runs in the plan
			if isResource && !isAnchor && block.Address != first.Address && !stack.Waits(block, first) {
				t.Errorf("%s: %s ignores DependsOn", name, block.Address)
			}
		}
	}
}
