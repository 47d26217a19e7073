#!/bin/bash
# Drains this node when its Auto Scaling group is about to terminate it.
# Run by cloud-init, it installs itself as a service. The service acts with the
# kubelet's own rights, which cover this node and its pods.
set -uo pipefail
IMDS=${AWS_EC2_METADATA_SERVICE_ENDPOINT:-http://169.254.169.254}
CA_FILE=${CA_FILE:-/etc/kubernetes/pki/ca.crt}
POLL_SECONDS=${POLL_SECONDS:-5}
# The hook waits 600.
DRAIN_SECONDS=${DRAIN_SECONDS:-570}
# A cordon alone leaves the node in load balancers that target instances.
CORDON='{"metadata":{"labels":{"node.kubernetes.io/exclude-from-external-load-balancers":"true"}},"spec":{"unschedulable":true}}'

metadata() {
  local session
  session=$(curl -fsS -m 5 -X PUT -H 'X-aws-ec2-metadata-token-ttl-seconds: 60' "$IMDS/latest/api/token") &&
    curl -fsS -m 5 -H "X-aws-ec2-metadata-token: $session" "$IMDS/latest/meta-data/$1"
}

# kube METHOD PATH [BODY]
kube() {
  local type=application/json
  [[ $1 == PATCH ]] && type=application/merge-patch+json
  curl -fsS -m 20 --cacert "$CA_FILE" -X "$1" -H "Content-Type: $type" ${3:+-d "$3"} -K - \
    "$API_SERVER$2" <<<"header = \"Authorization: Bearer $token\""
}

# Succeeds once no pod is left to evict. An eviction that a disruption budget refuses is tried again.
evict() {
  local token node pods namespace name
  token=$(aws eks get-token --cluster-name "$CLUSTER_NAME" --output json | jq -er .status.token) &&
    node=$(kube POST /apis/authentication.k8s.io/v1/selfsubjectreviews '{"apiVersion":"authentication.k8s.io/v1","kind":"SelfSubjectReview"}' |
      jq -er '.status.userInfo.username | ltrimstr("system:node:")') &&
    kube PATCH "/api/v1/nodes/$node" "$CORDON" >/dev/null &&
    pods=$(kube GET "/api/v1/pods?fieldSelector=spec.nodeName%3D$node" | jq -r '.items[]
      | select(.status.phase != "Succeeded" and .status.phase != "Failed") | .metadata
      | select(all(.ownerReferences[]?; .kind != "DaemonSet" and .kind != "Node"))
      | "\(.namespace) \(.name)"') || return 1
  [[ -z $pods ]] && return 0
  while read -r namespace name; do
    kube POST "/api/v1/namespaces/$namespace/pods/$name/eviction" \
      "{\"apiVersion\":\"policy/v1\",\"kind\":\"Eviction\",\"metadata\":{\"name\":\"$name\"}}" >/dev/null
  done <<<"$pods"
  return 1
}

watch() {
  until [[ $(metadata autoscaling/target-lifecycle-state) == Terminated ]]; do sleep "$POLL_SECONDS"; done
  local instance group deadline=$((SECONDS + DRAIN_SECONDS))
  instance=$(metadata instance-id) && AWS_REGION=$(metadata placement/region) || return 1
  export AWS_REGION
  until evict || ((SECONDS >= deadline)); do sleep "$POLL_SECONDS"; done
  group=$(aws autoscaling describe-auto-scaling-instances --instance-ids "$instance" \
    --query 'AutoScalingInstances[0].AutoScalingGroupName' --output text) &&
    aws autoscaling complete-lifecycle-action --auto-scaling-group-name "$group" --instance-id "$instance" \
      --lifecycle-hook-name drain --lifecycle-action-result CONTINUE
}

if [[ ${1:-} == watch ]]; then
  watch
  exit
fi
install -m 0755 "$0" /usr/local/sbin/drydock-drain
cat >/etc/systemd/system/drydock-drain.service <<'UNIT'
[Service]
ExecStart=/usr/local/sbin/drydock-drain watch
Restart=on-failure
RestartSec=10
[Install]
WantedBy=multi-user.target
UNIT
systemctl enable --now --no-block drydock-drain.service
