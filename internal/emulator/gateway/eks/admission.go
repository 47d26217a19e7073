package eks

import (
	"path"
	"slices"
	"strings"
)

// CallerHeader holds the ARN of the user or role that makes a call, if that is known.
const CallerHeader = "X-Rehearsal-Caller"

const (
	nodeEntry          = "EC2_LINUX"
	clusterAdminPolicy = "AmazonEKSClusterAdminPolicy"
)

// AdminViewers is the group that stands for AmazonEKSAdminViewPolicy.
const AdminViewers = "rehearsal:admin-viewers"

// policyGroups holds the access policies that grant anything here.
var policyGroups = map[string]string{clusterAdminPolicy: "system:masters", "AmazonEKSAdminViewPolicy": AdminViewers}

// Admission is what a cluster's own records say of a principal.
type Admission struct {
	// Admitted is set if it has an access entry, or is the creator of a cluster that has none.
	Admitted bool
	Username string
	Groups   []string
	// ReadsAwsAuth is set if the cluster goes on to look in the aws-auth ConfigMap.
	ReadsAwsAuth bool
}

// Admit looks a principal up.
func (s *Service) Admit(name, principal string) (found Admission) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.clusters[name]
	if c == nil {
		return found
	}
	if c.Access.AuthenticationMode == configMapMode && c.creator == principal {
		return Admission{Admitted: true, Username: "kubernetes-admin", Groups: []string{"system:masters"}}
	}
	for _, entry := range c.accessEntries {
		if WithoutPath(entry.Principal) != WithoutPath(principal) {
			continue
		}
		found = Admission{Admitted: true, Username: entry.Username, Groups: slices.Clone(entry.Groups)}
		for arn, policy := range entry.policies {
			if group := policyGroups[path.Base(arn)]; group != "" && policy.Scope.Type == "cluster" {
				found.Groups = append(found.Groups, group)
			}
		}
		return found
	}
	return Admission{ReadsAwsAuth: c.Access.AuthenticationMode != "API"}
}

// WithoutPath returns a user's or a role's ARN as a token shows it.
func WithoutPath(arn string) string {
	kind, _, _ := strings.Cut(arn, "/")
	return kind + "/" + path.Base(arn)
}

// admitCreator gives a new cluster's creator the entry that EKS would.
func (s *Service) admitCreator(c *cluster, creator string) {
	if asked := c.Access.AdmitCreator; creator == "" || asked != nil && !*asked {
		return
	}
	c.creator = creator
	if entry, err := s.createAccessEntry(c, accessEntrySpec{Principal: creator}); err == nil { // unless the mode has no entries
		policy := &accessPolicy{ARN: "arn:" + s.place.Partition() + ":eks::aws:cluster-access-policy/" + clusterAdminPolicy}
		policy.Scope.Type = "cluster"
		entry.policies[policy.ARN] = policy
	}
}

// admitNodes gives a managed group's role an entry, unless it has one or the mode has none.
func (s *Service) admitNodes(c *cluster, role, amiType string) {
	kind := nodeEntry
	if strings.HasPrefix(amiType, "WINDOWS") {
		kind = "EC2_WINDOWS"
	}
	if entry, err := s.createAccessEntry(c, accessEntrySpec{Principal: role, Type: kind}); err == nil {
		entry.byEKS = true
	}
}

// dismissNodes removes that entry with the last managed group that has the role.
func (c *cluster) dismissNodes(role string) {
	for _, group := range c.nodeGroups {
		if group.NodeRole == role {
			return
		}
	}
	if entry := c.accessEntries[role]; entry != nil && entry.byEKS {
		delete(c.accessEntries, role)
	}
}
