#!/bin/bash
# Runs a job that claims $VOLUME. Its task starts only once the plugin has mounted the volume.
JOB=drydock-verify-$RANDOM$RANDOM

job() {
  cat <<END_OF_JOB
job "$JOB" {
  group "probe" {
    volume "data" {
      type            = "csi"
      source          = "$VOLUME"
      access_mode     = "multi-node-multi-writer"
      attachment_mode = "file-system"
      read_only       = true
    }
    task "probe" {
      driver = "docker"
      config {
        image = "public.ecr.aws/docker/library/busybox:1.37"
        args  = ["sleep", "3600"]
      }
      volume_mount {
        volume      = "data"
        destination = "/data"
        read_only   = true
      }
      resources {
        cpu    = 20
        memory = 16
      }
    }
  }
}
END_OF_JOB
}

runs() {
  api "job/$JOB/allocations" | jq -e 'any(.[]; .ClientStatus == "running")' && return
  nomad job status "$JOB"
  return 1
}

ADDRESS=$(metadata local-ipv4)
export ADDRESS
log_in
trap 'nomad job stop -purge -detach -yes "$JOB" >/dev/null || say "the job $JOB is left; stop it"; rm -rf "$WORK"' EXIT
job | nomad job run -detach - >/dev/null
await "a job to mount $VOLUME" runs
