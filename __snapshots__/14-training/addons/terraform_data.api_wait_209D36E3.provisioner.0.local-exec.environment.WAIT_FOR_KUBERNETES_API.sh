#!/bin/sh
# Waits until a cluster's API answers and admits the caller, or says why it does not.
# Settings: CLUSTER_NAME, CLUSTER_REGION, CLUSTER_ENDPOINT, CLUSTER_CA (base64),
# WAIT_SECONDS, and optionally CALLER_PROFILE, CALLER_ROLE, CLUSTER_PROXY, POLL_SECONDS.
set -u

fail() {
  printf 'Cluster %s: %s\n' "$CLUSTER_NAME" "$1" >&2
  exit 1
}

for program in aws curl; do
  command -v "$program" >/dev/null || fail "$program is not on PATH; install it, as Kubernetes is reached with it."
done
work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
printf '%s' "$CLUSTER_CA" | base64 -d >"$work/ca.crt" || fail "its certificate authority is not base64."

get_token() {
  aws eks get-token --cluster-name "$CLUSTER_NAME" --region "$CLUSTER_REGION" --query status.token --output text \
    ${CALLER_PROFILE:+--profile "$CALLER_PROFILE"} ${CALLER_ROLE:+--role-arn "$CALLER_ROLE"}
}

# Every access policy allows this, so it shows that the caller's entry is in force.
review='{"apiVersion":"authorization.k8s.io/v1","kind":"SelfSubjectAccessReview","spec":{"resourceAttributes":{"verb":"get","resource":"namespaces"}}}'
ask() {
  printf 'header = "Authorization: Bearer %s"\n' "$token" |
    curl --disable --config - --silent --show-error --connect-timeout 10 --max-time 20 --cacert "$work/ca.crt" \
      ${CLUSTER_PROXY:+--proxy "$CLUSTER_PROXY"} --noproxy "$direct" \
      --header 'Content-Type: application/json' --data "$review" \
      --output "$work/answer" --write-out '%{http_code}' \
      "$CLUSTER_ENDPOINT/apis/authorization.k8s.io/v1/selfsubjectaccessreviews" 2>"$work/error"
}

# Take the way that client-go will: a proxy resolves names itself, the cluster's own
# proxy has no exceptions, and the environment's is never used for loopback.
direct=
[ -n "${CLUSTER_PROXY:-}" ] || direct=${NO_PROXY:-${no_proxy:-}}
[ -n "${CLUSTER_PROXY:-}" ] || [ "$direct" = '*' ] || direct=localhost,127.0.0.1,$direct
case ${CLUSTER_PROXY:-} in socks5://*) CLUSTER_PROXY=socks5h://${CLUSTER_PROXY#socks5://} ;; esac
deadline=$(($(date +%s) + WAIT_SECONDS))
while :; do
  token=$(get_token 2>"$work/error") ||
    fail "\`aws eks get-token\` failed: $(cat "$work/error"). Sign in to AWS, and check profile and assumeRole."
  case $(ask) in
  200 | 201)
    grep -Eq '"allowed": *true' "$work/answer" && exit 0
    reason="the API knows you, but allows you nothing. Give your entry in cluster.access the policy clusterAdmin, and deploy the cluster stack."
    ;;
  401 | 403)
    reason="the API does not admit you. Add your role (see \`aws sts get-caller-identity\`) to cluster.access with the policy clusterAdmin, and deploy the cluster stack."
    ;;
  000)
    reason="$CLUSTER_ENDPOINT does not answer: $(cat "$work/error"). From outside the VPC, list your address in cluster.publicAccessCidrs or set cluster.proxyUrl; from inside, check cluster.privateAccessCidrs."
    ;;
  *)
    reason="the API answers with an error: $(head -c 300 "$work/answer"). Try again once the control plane is ACTIVE."
    ;;
  esac
  [ "$(date +%s)" -lt "$deadline" ] || fail "after $WAIT_SECONDS seconds, $reason"
  [ "$reason" = "${told:-}" ] || printf 'Waiting, as %s\n' "$reason"
  told=$reason
  sleep "${POLL_SECONDS:-5}"
done
