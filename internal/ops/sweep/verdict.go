package sweep

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

// thing is one line of a report.
type thing struct {
	kind, id string
	// note is a name, an owner or a reason.
	note   string
	remove func(context.Context, *awsclient.Clients) error
}

// verdict sorts a survey by what may be done.
type verdict struct {
	// leftovers are to be deleted, in this order.
	leftovers []thing
	// fading are interfaces that AWS is about to delete or detach.
	fading []thing
	// held are the cluster's, but something that is not ours to touch keeps them.
	held []thing
	// others are not the cluster's leftovers, and would keep the VPC from being deleted.
	others []thing
}

// judge decides, from a survey alone, so that a sweep can start again at any point.
type judge struct {
	Target
	survey
	verdict
	// holders says what keeps a security group, by its id.
	holders map[string]string
}

func (t Target) judge(found survey) verdict {
	j := &judge{Target: t, survey: found, holders: map[string]string{}}
	j.leftovers = slices.Clone(found.launched)
	j.judgeBalancers()
	j.judgeInterfaces()
	j.judgeGroups()
	return j.verdict
}

func (j *judge) judgeBalancers() {
	staying := map[string]string{}
	for _, b := range j.balancers {
		item := thing{kind: b.kind, id: b.name}
		switch {
		case !b.tags.leftBy(j.Cluster):
			j.other(item, b.tags.owner())
		case b.protected:
			j.hold(item, "it has deletion protection; turn that off")
		default:
			j.delete(item, b.remove)
			continue
		}
		staying[b.arn] = b.kind + " " + b.name
		for _, group := range b.groups {
			j.holders[group] = b.kind + " " + b.name + " uses it"
		}
	}
	for _, group := range j.targetGroups {
		if !group.tags.leftBy(j.Cluster) {
			continue // a target group blocks nothing
		}
		item := thing{kind: group.kind, id: group.name}
		if i := slices.IndexFunc(group.users, func(arn string) bool { return staying[arn] != "" }); i >= 0 {
			j.hold(item, staying[group.users[i]]+" uses it")
		} else {
			j.delete(item, group.remove)
		}
	}
}

func (j *judge) judgeInterfaces() {
	for _, eni := range j.interfaces {
		item := thing{kind: "network interface", id: aws.ToString(eni.NetworkInterfaceId), note: aws.ToString(eni.Description)}
		balancer := slices.IndexFunc(j.balancers, func(b balancing) bool { return b.interfaceDescription() == item.note })
		free := eni.Status == types.NetworkInterfaceStatusAvailable
		switch {
		case balancer >= 0: // it shares its balancer's fate
		case free && j.leftInterface(eni):
			j.delete(item, func(ctx context.Context, clients *awsclient.Clients) error {
				_, err := clients.EC2.DeleteNetworkInterface(ctx, &ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: &item.id})
				return err
			})
		case j.fades(eni):
			j.fading = append(j.fading, item)
		default:
			owner := interfaceOwner(eni)
			j.other(item, owner)
			for _, group := range eni.Groups {
				j.holders[aws.ToString(group.GroupId)] = "network interface " + item.id + " uses it (" + ownedBy(owner) + ")"
			}
		}
	}
}

func (j *judge) isControlPlanes(eni types.NetworkInterface) bool {
	return aws.ToString(eni.Description) == "Amazon EKS "+j.Cluster
}

// leftInterface also goes by security groups, since the CNI names its cluster only if it was told the name.
func (j *judge) leftInterface(eni types.NetworkInterface) bool {
	own := tags(awsclient.Tags(eni.TagSet))
	if j.isControlPlanes(eni) {
		return true
	}
	if aws.ToBool(eni.RequesterManaged) || own.namesAnother(j.Cluster) || own[stackTag] != "" {
		return false
	}
	ours := 0
	for _, used := range eni.Groups {
		group := j.tagsOfGroup(aws.ToString(used.GroupId))
		if group.belongTo(j.Cluster) {
			ours++
		} else if group.namesAnother(j.Cluster) && !own.belongTo(j.Cluster) {
			return false
		}
	}
	return own.belongTo(j.Cluster) || ours > 0 && (ours == len(eni.Groups) || strings.HasPrefix(aws.ToString(eni.Description), "aws-K8S-"))
}

// fades finds the interfaces of deleted balancers, of the deleted control plane and of nodes that are shutting down.
func (j *judge) fades(eni types.NetworkInterface) bool {
	if strings.HasPrefix(aws.ToString(eni.Description), "ELB ") {
		// In a shared VPC, another account's balancers are not listed although they live.
		return aws.ToBool(eni.RequesterManaged) && aws.ToString(eni.OwnerId) == j.Account
	}
	leaving := eni.Status == types.NetworkInterfaceStatusDetaching || eni.Attachment != nil && j.stopping[aws.ToString(eni.Attachment.InstanceId)]
	return j.isControlPlanes(eni) || leaving && j.leftInterface(eni)
}

func interfaceOwner(eni types.NetworkInterface) string {
	if eni.Attachment != nil && eni.Attachment.InstanceId != nil && *eni.Attachment.InstanceId != "" {
		return "instance " + *eni.Attachment.InstanceId
	}
	var service string
	if eni.InterfaceType != "" && eni.InterfaceType != types.NetworkInterfaceTypeInterface {
		service = string(eni.InterfaceType)
	} else if aws.ToBool(eni.RequesterManaged) {
		service = aws.ToString(eni.RequesterId)
	}
	return cmp.Or(tags(awsclient.Tags(eni.TagSet)).owner(), service)
}

func ownedBy(owner string) string { return "owner: " + cmp.Or(owner, "not tagged") }

func (j *judge) delete(item thing, remove func(context.Context, *awsclient.Clients) error) {
	item.remove = remove
	j.leftovers = append(j.leftovers, item)
}

func (j *judge) hold(item thing, reason string) { j.held = append(j.held, item.noting(reason)) }

func (j *judge) other(item thing, owner string) {
	j.others = append(j.others, item.noting(ownedBy(owner)))
}

func (t thing) noting(more string) thing {
	t.note = strings.TrimPrefix(t.note+"; "+more, "; ")
	return t
}
