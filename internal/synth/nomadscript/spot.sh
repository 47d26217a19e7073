#!/bin/bash
# A notice of interruption counts as the group's word to leave. One step acts on both, since a second signal would cut the drain short.
eval "instance_$(declare -f metadata)"
metadata() {
  if [[ $1 == autoscaling/target-lifecycle-state ]] && instance_metadata spot/instance-action >/dev/null 2>&1; then
    echo Terminated
  else
    instance_metadata "$1"
  fi
}
