package adopt

import "github.com/aws/aws-sdk-go-v2/service/ec2/types"

// templateData turns a launch template's version into the arguments of aws_launch_template.
func templateData(d *types.ResponseLaunchTemplateData) args {
	return args{
		"image_id": d.ImageId, "instance_type": d.InstanceType, "kernel_id": d.KernelId, "ram_disk_id": d.RamDiskId, "key_name": d.KeyName, "user_data": d.UserData,
		"vpc_security_group_ids": d.SecurityGroupIds, "security_group_names": d.SecurityGroups, "ebs_optimized": d.EbsOptimized,
		"disable_api_stop": d.DisableApiStop, "disable_api_termination": d.DisableApiTermination,
		"instance_initiated_shutdown_behavior": d.InstanceInitiatedShutdownBehavior,

		"block_device_mappings":              blocks(d.BlockDeviceMappings, blockDevice),
		"network_interfaces":                 blocks(d.NetworkInterfaces, networkInterface),
		"capacity_reservation_specification": block(d.CapacityReservationSpecification, capacityReservation),
		"instance_market_options":            block(d.InstanceMarketOptions, marketOptions),

		"iam_instance_profile": block(d.IamInstanceProfile, func(p *types.LaunchTemplateIamInstanceProfileSpecification) args {
			return args{"arn": p.Arn, "name": p.Name}
		}),
		"metadata_options": block(d.MetadataOptions, func(m *types.LaunchTemplateInstanceMetadataOptions) args {
			return args{
				"http_endpoint": m.HttpEndpoint, "http_protocol_ipv6": m.HttpProtocolIpv6, "http_tokens": m.HttpTokens,
				"http_put_response_hop_limit": m.HttpPutResponseHopLimit, "instance_metadata_tags": m.InstanceMetadataTags,
			}
		}),
		"placement": block(d.Placement, func(p *types.LaunchTemplatePlacement) args {
			return args{
				"affinity": p.Affinity, "availability_zone": p.AvailabilityZone, "group_id": p.GroupId, "group_name": p.GroupName, "host_id": p.HostId,
				"host_resource_group_arn": p.HostResourceGroupArn, "partition_number": p.PartitionNumber, "spread_domain": p.SpreadDomain, "tenancy": p.Tenancy,
			}
		}),
		"cpu_options": block(d.CpuOptions, func(c *types.LaunchTemplateCpuOptions) args {
			return args{"amd_sev_snp": c.AmdSevSnp, "core_count": c.CoreCount, "threads_per_core": c.ThreadsPerCore}
		}),
		"private_dns_name_options": block(d.PrivateDnsNameOptions, func(p *types.LaunchTemplatePrivateDnsNameOptions) args {
			return args{
				"hostname_type":                        p.HostnameType,
				"enable_resource_name_dns_a_record":    p.EnableResourceNameDnsARecord,
				"enable_resource_name_dns_aaaa_record": p.EnableResourceNameDnsAAAARecord,
			}
		}),
		"credit_specification": block(d.CreditSpecification, func(c *types.CreditSpecification) args { return args{"cpu_credits": c.CpuCredits} }),
		"enclave_options":      block(d.EnclaveOptions, func(e *types.LaunchTemplateEnclaveOptions) args { return args{"enabled": e.Enabled} }),
		"hibernation_options":  block(d.HibernationOptions, func(h *types.LaunchTemplateHibernationOptions) args { return args{"configured": h.Configured} }),
		"monitoring":           block(d.Monitoring, func(m *types.LaunchTemplatesMonitoring) args { return args{"enabled": m.Enabled} }),
		"maintenance_options": block(d.MaintenanceOptions, func(m *types.LaunchTemplateInstanceMaintenanceOptions) args {
			return args{"auto_recovery": m.AutoRecovery}
		}),
		"network_performance_options": block(d.NetworkPerformanceOptions, func(n *types.LaunchTemplateNetworkPerformanceOptions) args {
			return args{"bandwidth_weighting": n.BandwidthWeighting}
		}),
		"license_specification": blocks(d.LicenseSpecifications, func(l types.LaunchTemplateLicenseConfiguration) args {
			return args{"license_configuration_arn": l.LicenseConfigurationArn}
		}),
	}
}

func blockDevice(m types.LaunchTemplateBlockDeviceMapping) args {
	return args{
		"device_name": m.DeviceName, "no_device": m.NoDevice, "virtual_name": m.VirtualName,
		"ebs": block(m.Ebs, func(e *types.LaunchTemplateEbsBlockDevice) args {
			return args{
				"delete_on_termination": e.DeleteOnTermination, "encrypted": e.Encrypted, "kms_key_id": e.KmsKeyId, "snapshot_id": e.SnapshotId,
				"iops": e.Iops, "throughput": e.Throughput, "volume_size": e.VolumeSize, "volume_type": e.VolumeType,
				"volume_initialization_rate": e.VolumeInitializationRate,
			}
		}),
	}
}

type interfaceSettings = types.LaunchTemplateInstanceNetworkInterfaceSpecification

func networkInterface(n interfaceSettings) args {
	return args{
		"device_index": n.DeviceIndex, "network_card_index": n.NetworkCardIndex, "interface_type": n.InterfaceType, "description": n.Description,
		"security_groups": n.Groups, "subnet_id": n.SubnetId, "network_interface_id": n.NetworkInterfaceId, "delete_on_termination": n.DeleteOnTermination,
		"associate_public_ip_address": n.AssociatePublicIpAddress, "associate_carrier_ip_address": n.AssociateCarrierIpAddress,
		"private_ip_address": n.PrivateIpAddress, "ipv4_address_count": n.SecondaryPrivateIpAddressCount, "ipv4_prefix_count": n.Ipv4PrefixCount,
		"ipv6_address_count": n.Ipv6AddressCount, "ipv6_prefix_count": n.Ipv6PrefixCount, "primary_ipv6": n.PrimaryIpv6,
	}
}

// hasRareSettings finds those that networkInterface does not write.
func hasRareSettings(n interfaceSettings) bool {
	return len(n.PrivateIpAddresses)+len(n.Ipv6Addresses)+len(n.Ipv4Prefixes)+len(n.Ipv6Prefixes) > 0 ||
		n.EnaSrdSpecification != nil || n.ConnectionTrackingSpecification != nil || n.EnaQueueCount != nil
}

func capacityReservation(c *types.LaunchTemplateCapacityReservationSpecificationResponse) args {
	return args{
		"capacity_reservation_preference": c.CapacityReservationPreference,
		"capacity_reservation_target": block(c.CapacityReservationTarget, func(t *types.CapacityReservationTargetResponse) args {
			return args{"capacity_reservation_id": t.CapacityReservationId, "capacity_reservation_resource_group_arn": t.CapacityReservationResourceGroupArn}
		}),
	}
}

func marketOptions(m *types.LaunchTemplateInstanceMarketOptions) args {
	return args{
		"market_type": m.MarketType,
		"spot_options": block(m.SpotOptions, func(s *types.LaunchTemplateSpotMarketOptions) args {
			return args{
				"block_duration_minutes": s.BlockDurationMinutes, "instance_interruption_behavior": s.InstanceInterruptionBehavior,
				"max_price": s.MaxPrice, "spot_instance_type": s.SpotInstanceType, "valid_until": s.ValidUntil,
			}
		}),
	}
}
