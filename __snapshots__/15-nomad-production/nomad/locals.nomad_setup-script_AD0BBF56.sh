#!/bin/bash
ACTION='{{ action }}'
AWS_REGION='us-east-1'
CLIENT_COUNT='3'
INGRESS_COUNT='3'
INGRESS_ID='drydock-ingress'
OPERATOR_SECRET='${aws_secretsmanager_secret.nomad_operator-secret_867232CB.arn}'
PLUGIN_ID='aws-efs'
SAMPLE_ID='sample-redis'
SAMPLE_VOLUME=''

set -euo pipefail
shopt -s inherit_errexit
umask 027
export AWS_REGION AWS_PAGER=
IMDS=${AWS_EC2_METADATA_SERVICE_ENDPOINT:-http://169.254.169.254}
ROOT=${DRYDOCK_ROOT:-}
export ETC=$ROOT/etc/nomad.d
WAIT_SECONDS=${WAIT_SECONDS:-600}
POLL_SECONDS=${POLL_SECONDS:-2}
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

say() { echo "drydock: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

await() {
  local what=$1 began=$SECONDS deadline=$((SECONDS + WAIT_SECONDS))
  shift
  until "$@" >"$WORK/said" 2>&1; do
    ((SECONDS < deadline)) || fail "gave up after $((SECONDS - began))s waiting for $what: $(tail -n 20 "$WORK/said")"
    sleep "$POLL_SECONDS"
  done
}

give_up() { deadline=0; }

metadata() {
  local session
  session=$(curl -fsS -m 5 --retry 3 --noproxy '*' -X PUT -H 'X-aws-ec2-metadata-token-ttl-seconds: 60' "$IMDS/latest/api/token") &&
    curl -fsS -m 5 --retry 3 --noproxy '*' -H "X-aws-ec2-metadata-token: $session" "$IMDS/latest/meta-data/$1"
}

read_secret() {
  aws secretsmanager get-secret-value --secret-id "$1" --query SecretString --output text >"$WORK/$2"
}


api() {
  curl -fsS -m 10 --noproxy '*' --cacert "$ETC/ca.pem" -K - "https://${2:-$ADDRESS}:4646/v1/$1" \
    <<<"header = \"X-Nomad-Token: ${NOMAD_TOKEN:-}\""
}

has_leader() { api status/leader "$@" | jq -e 'length > 0'; }

token_works() { api acl/token/self >/dev/null || nomad acl bootstrap - <<<"$NOMAD_TOKEN" >/dev/null; }

log_in() {
  export NOMAD_ADDR=https://$ADDRESS:4646 NOMAD_CACERT=$ETC/ca.pem NOMAD_TOKEN=
  await "a leader" has_leader
  await "the operator's secret" read_secret "$OPERATOR_SECRET" operator
  NOMAD_TOKEN=$(jq -er .token "$WORK/operator")
  await "Nomad to accept the operator's token" token_works
}

write_files() {
  mkdir "$WORK"/{plugin,volumes,jobs,values,pool,namespace,policy}
  cat >"$WORK/plugin/aws-efs.hcl" <<'END_OF_FILE'
job "aws-efs" {
  type      = "system"
  node_pool = "all"
  # Above the default, so that no other job displaces it.
  priority = 90

  group "node" {
    restart {
      mode = "delay"
    }

    task "plugin" {
      driver = "docker"

      config {
        image      = "public.ecr.aws/efs-csi-driver/amazon/aws-efs-csi-driver:v3.4.1"
        args       = ["--endpoint=unix:///csi/csi.sock", "--logtostderr", "--v=2"]
        privileged = true
        # Mounts pass through tunnels in this container, which must come back at the same address.
        network_mode = "host"
        volumes      = ["/var/run/efs:/var/run/efs", "/var/amazon/efs:/var/amazon/efs"]
        # All I/O passes through the plugin, and stalls if it is killed for its memory.
        memory_hard_limit = 2048
      }

      csi_plugin {
        id             = "aws-efs"
        type           = "node"
        mount_dir      = "/csi"
        health_timeout = "2m"
      }

      resources {
        cpu    = 200
        memory = 512
      }
    }
  }
}
END_OF_FILE
  cat >"$WORK/volumes/uploads.hcl" <<'END_OF_FILE'
type        = "csi"
id          = "uploads"
name        = "uploads"
plugin_id   = "aws-efs"
external_id = "${data.terraform_remote_state.efs-state.outputs.file_system_id}::${data.terraform_remote_state.efs-state.outputs.access_point_ids["uploads"]}"

capability {
  access_mode     = "multi-node-multi-writer"
  attachment_mode = "file-system"
}

capability {
  access_mode     = "single-node-writer"
  attachment_mode = "file-system"
}

# The driver uses TLS unasked, but not IAM.
mount_options {
  mount_flags = ["iam"]
}
END_OF_FILE
  base64 -d >"$WORK/jobs/ingress.hcl" <<'END_OF_FILE'
am9iICJkcnlkb2NrLWluZ3Jlc3MiIHsKICB0eXBlICAgICAgPSAic3lzdGVtIgogIG5vZGVfcG9vbCA9ICJkZWZhdWx0IgogICMgQWJvdmUgdGhlIGRlZmF1bHQsIHNvIHRoYXQgbm8gb3RoZXIgam9iIGRpc3BsYWNlcyBpdC4KICBwcmlvcml0eSA9IDgwCgogIHVwZGF0ZSB7CiAgICBtYXhfcGFyYWxsZWwgPSAxCiAgfQoKICBncm91cCAidHJhZWZpayIgewogICAgbmV0d29yayB7CiAgICAgIHBvcnQgIndlYiIgewogICAgICAgIHN0YXRpYyA9IDg0ODAKICAgICAgfQogICAgICBwb3J0ICJwaW5nIiB7CiAgICAgICAgc3RhdGljID0gODQ4MQogICAgICB9CiAgICB9CgogICAgcmVzdGFydCB7CiAgICAgIG1vZGUgPSAiZGVsYXkiCiAgICB9CgogICAgdGFzayAicHJveHkiIHsKICAgICAgZHJpdmVyID0gImRvY2tlciIKCiAgICAgICMgVHJhZWZpayB0YWtlcyBpdCBmcm9tIE5PTUFEX1RPS0VOLiBJdCBtYXkgcmVhZCBzZXJ2aWNlcywgYW5kIGxpdHRsZSBlbHNlLgogICAgICBpZGVudGl0eSB7CiAgICAgICAgZW52ICAgICAgICAgPSB0cnVlCiAgICAgICAgY2hhbmdlX21vZGUgPSAicmVzdGFydCIKICAgICAgfQoKICAgICAgY29uZmlnIHsKICAgICAgICBpbWFnZSAgICAgICAgPSAicHVibGljLmVjci5hd3MvZG9ja2VyL2xpYnJhcnkvdHJhZWZpazp2My43LjEiCiAgICAgICAgbmV0d29ya19tb2RlID0gImhvc3QiCiAgICAgICAgYXJncyA9IFsKICAgICAgICAgICItLWdsb2JhbC5jaGVja05ld1ZlcnNpb249ZmFsc2UiLAogICAgICAgICAgIi0tZ2xvYmFsLnNlbmRBbm9ueW1vdXNVc2FnZT1mYWxzZSIsCiAgICAgICAgICAiLS1lbnRyeVBvaW50cy53ZWIuYWRkcmVzcz0ke05PTUFEX0FERFJfd2VifSIsCiAgICAgICAgICAiLS1lbnRyeVBvaW50cy53ZWIuYXNEZWZhdWx0PXRydWUiLAogICAgICAgICAgIi0tZW50cnlQb2ludHMud2ViLmZvcndhcmRlZEhlYWRlcnMudHJ1c3RlZElQcz0xMC4wLjAuMC84LDEwMC42NC4wLjAvMTAsMTcyLjE2LjAuMC8xMiwxOTIuMTY4LjAuMC8xNiIsCiAgICAgICAgICAjIExvbmcgZW5vdWdoIGZvciB0aGUgbG9hZCBiYWxhbmNlciB0byBzZWUgL3BpbmcgZmFpbCwgYW5kIHNlbmQgbm8gbW9yZS4KICAgICAgICAgICItLWVudHJ5UG9pbnRzLndlYi50cmFuc3BvcnQubGlmZUN5Y2xlLnJlcXVlc3RBY2NlcHRHcmFjZVRpbWVvdXQ9MTVzIiwKICAgICAgICAgICItLWVudHJ5UG9pbnRzLnBpbmcuYWRkcmVzcz0ke05PTUFEX0FERFJfcGluZ30iLAogICAgICAgICAgIi0tZW50cnlQb2ludHMucGluZy50cmFuc3BvcnQubGlmZUN5Y2xlLnJlcXVlc3RBY2NlcHRHcmFjZVRpbWVvdXQ9MTVzIiwKICAgICAgICAgICItLXBpbmcuZW50cnlQb2ludD1waW5nIiwKICAgICAgICAgICItLXByb3ZpZGVycy5ub21hZC5lbmRwb2ludC5hZGRyZXNzPXVuaXg6Ly8ke05PTUFEX1NFQ1JFVFNfRElSfS9hcGkuc29jayIsCiAgICAgICAgICAiLS1wcm92aWRlcnMubm9tYWQuZXhwb3NlZEJ5RGVmYXVsdD1mYWxzZSIsCiAgICAgICAgICAiLS1wcm92aWRlcnMubm9tYWQubmFtZXNwYWNlcz1kZWZhdWx0IiwKICAgICAgICAgICItLXByb3ZpZGVycy5ub21hZC5yZWZyZXNoSW50ZXJ2YWw9NXMiLAogICAgICAgICAgIi0tcHJvdmlkZXJzLm5vbWFkLnN0YWxlPXRydWUiLAogICAgICAgIF0KICAgICAgfQoKICAgICAga2lsbF90aW1lb3V0ID0gIjMwcyIKCiAgICAgIHJlc291cmNlcyB7CiAgICAgICAgY3B1ICAgID0gMjAwCiAgICAgICAgbWVtb3J5ID0gMjU2CiAgICAgIH0KICAgIH0KICB9Cn0K
END_OF_FILE
  base64 -d >"$WORK/pool/batch.json" <<'END_OF_FILE'
eyJOYW1lIjoiYmF0Y2gifQ==
END_OF_FILE
}

shopt -s nullglob

digest() { sha256sum | cut -c 1-32; }

digest_of() { cat "$1" "$WORK/values/$(basename "$1" .hcl)".* | digest; }

with_values() {
  local values=("$WORK/values/$(basename "$1" .hcl)".*)
  nomad job "${@:2}" "${values[@]/#/-var-file=}" "$1"
}

find_one() {
  api "$1" 2>"$WORK/refusal" || { grep -q 'error: 404' "$WORK/refusal" && echo null; } || { cat "$WORK/refusal" >&2 && false; }
}

record_of() { echo "drydock/$1/$(digest <<<"$2/$3")"; }

is_recorded() { [[ $(find_one "var/$1" | jq -r .Items.digest) == "$(digest_of "$2")" ]]; }

remember() {
  jq -n --arg digest "$(digest_of "$2")" --arg namespace "$3" --arg id "$4" '{Items: $ARGS.named}' |
    nomad var put -force -in json -out none "$1" -
}

job_path() { jq -nr --arg namespace "$1" --arg id "$2" --arg part "${3:-}" '"job/\($id | @uri)\($part)?namespace=\($namespace | @uri)"'; }

identify() {
  local job
  job=$(with_values "$1" run -output) || fail "Nomad cannot read $(basename "$1"); correct the file and deploy again"
  namespace=$(jq -r '.Job.Namespace // "default"' <<<"$job")
  id=$(jq -r .Job.ID <<<"$job")
}

submit() {
  local record job
  record=$(record_of job "$2" "$3") && job=$(find_one "$(job_path "$2" "$3")") || return
  is_recorded "$record" "$1" && jq -e '.Stop == false' <<<"$job" && return
  [[ $ACTION == apply ]] || { echo "it is missing, stopped or out of date" && return 1; }
  api "namespace/$2" >/dev/null || nomad namespace apply "$2" || return
  if ! with_values "$1" validate 2>&1 | tee "$WORK/verdict"; then
    grep -q 'Job validation errors' "$WORK/verdict" && give_up
    return 1
  fi
  with_values "$1" run -detach -check-index "$(jq '.JobModifyIndex // 0' <<<"$job")" && remember "$record" "$@"
}

run_job() {
  local namespace id
  identify "$1"
  await "the job $id to be submitted" submit "$1" "$namespace" "$id"
  say "the job $id is submitted"
}

stop_job() {
  local job
  job=$(find_one "$(job_path "$1" "$2")") || return
  [[ $job == null ]] || jq -e .Stop <<<"$job" || nomad job stop -detach -yes -namespace "$1" "$2"
}

plugin_is_healthy() {
  local healthy
  healthy=$(api "plugin/csi/$PLUGIN_ID" | jq -e .NodesHealthy) || return
  echo "it is healthy on $healthy; see nomad node status and nomad job status $PLUGIN_ID"
  ((healthy >= CLIENT_COUNT))
}

deregister() {
  local volume
  volume=$(find_one "volume/csi/$2?namespace=$1") || return
  [[ $volume == null ]] && return
  jq -r '"it is claimed by the jobs \([.Allocations[]?.JobID] | unique)"' <<<"$volume"
  nomad volume deregister -namespace "$1" "$2"
}

register() {
  local record volume job
  record=$(record_of volume default "$2") && volume=$(find_one "volume/csi/$2") || return
  [[ $volume != null ]] && is_recorded "$record" "$1" && return
  [[ $ACTION == apply ]] || { echo "it is missing or out of date" && return 1; }
  if [[ $volume != null ]] && ! grep -qF "$(jq .ExternalID <<<"$volume")" "$1"; then
    while read -r job; do
      if api "var/$(record_of job default "$job")"; then stop_job default "$job" || return; fi
    done < <(jq -r '[.Allocations[]?.JobID] | unique[]' <<<"$volume")
    deregister default "$2" || return
  fi
  nomad volume register "$1" && remember "$record" "$1" default "$2"
}

define() {
  local record file=$WORK/$1/$3.json
  record=$(record_of "$1" default "$3")
  api "$2/$3" >/dev/null && is_recorded "$record" "$file" && return
  [[ $ACTION == apply ]] || { echo "it is missing or out of date" && return 1; }
  if ! curl -sS --fail-with-body -m 10 --noproxy '*' --cacert "$ETC/ca.pem" -K - --data-binary "@$file" "$NOMAD_ADDR/v1/$2/$3" \
    <<<"header = \"X-Nomad-Token: $NOMAD_TOKEN\"" 2>&1 | tee "$WORK/verdict"; then
    grep -q invalid "$WORK/verdict" && give_up
    return 1
  fi
  remember "$record" "$file" default "$3"
}

define_all() {
  local file name
  for file in "$WORK/$1"/*; do
    name=$(basename "$file" .json)
    record_of "$1" default "$name" >>"$WORK/wanted"
    await "the $1 $name to be defined" define "$1" "$2" "$name"
  done
  await "each $1 that left the configuration to go" prune "$1" "$3"
}

remove_policy() { nomad acl policy delete "$2"; }

prune() {
  local records record items namespace id
  records=$(api "vars?prefix=drydock/$1/" | jq -r '.[].Path') || return
  for record in $records; do
    { [[ $record == "${3:-}" ]] || grep -qxF "$record" "$WORK/wanted"; } && continue
    items=$(find_one "var/$record") || return
    [[ $items == null ]] && continue
    namespace=$(jq -r .Items.namespace <<<"$items") id=$(jq -r .Items.id <<<"$items")
    echo "the $1 $id has left the configuration"
    [[ $ACTION == apply ]] && "$2" "$namespace" "$id" && nomad var purge "$record" || return
  done
}

sample_runs() {
  api "volume/csi/$SAMPLE_VOLUME" | jq -e --arg id "$SAMPLE_ID" 'any(.Allocations[]?; .JobID == $id and .ClientStatus == "running")' && return
  nomad job status "$SAMPLE_ID"
  return 1
}

ingress_runs() {
  api "job/$INGRESS_ID/allocations" | jq -e "map(select(.ClientStatus == \"running\")) | length >= $INGRESS_COUNT" && return
  nomad job status "$INGRESS_ID"
  return 1
}

list_wanted() {
  local file namespace id
  for file in "$WORK"/{plugin,jobs}/*; do
    identify "$file"
    record_of job "$namespace" "$id"
  done
  for file in "$WORK"/volumes/*; do record_of volume default "$(basename "$file" .hcl)"; done
}

main() {
  local file id
  ADDRESS=$(metadata local-ipv4)
  export ADDRESS
  await "this server to boot; see /var/log/cloud-init-output.log" test -s "$ETC/nomad.hcl"
  log_in
  write_files
  list_wanted >"$WORK/wanted"
  await "the jobs that left the configuration to stop" prune job stop_job "$(record_of job default "$PLUGIN_ID")"
  define_all pool node/pool true
  define_all namespace namespace true
  define_all policy acl/policy remove_policy
  for file in "$WORK"/plugin/*; do
    run_job "$file"
    await "the EFS plugin to be healthy on $CLIENT_COUNT clients" plugin_is_healthy
    say "the EFS plugin is healthy on $CLIENT_COUNT clients"
  done
  for file in "$WORK"/volumes/*; do
    id=$(basename "$file" .hcl)
    await "the volume $id to be registered" register "$file" "$id"
    say "the volume $id is registered"
  done
  for file in "$WORK"/jobs/*; do run_job "$file"; done
  await "the volumes that left the configuration to be released" prune volume deregister
  await "the EFS plugin to stop, if it has left the configuration" prune job stop_job
  [[ -z $SAMPLE_VOLUME ]] || await "the sample to run with its claim on $SAMPLE_VOLUME" sample_runs
  ((INGRESS_COUNT == 0)) || await "Traefik to run on $INGRESS_COUNT clients" ingress_runs
  say "the cluster is ready"
}

[[ $ACTION == apply ]] || WAIT_SECONDS=0
export WAIT_SECONDS
main
