#!/bin/bash
# Runs once on each new HyperPod node, and again after a software update.
# It puts images and pods' data on the extra disk by bind mounts, so it needs to
# know nothing of containerd's configuration, which differs between images.
set -euo pipefail
ROOT=${ROOT:-} # a stand-in file tree, for tests
DISK=$ROOT/opt/sagemaker

mkdir -p "$ROOT/var/log/provision"
exec >>"$ROOT/var/log/provision/provisioning.log" 2>&1
# The node is taken away on failure, so the log gets time to reach CloudWatch.
linger_on_failure() {
  local status=$?
  if ((status)); then
    echo "on_create.sh failed with status $status"
    sleep 60
  fi
}
trap linger_on_failure EXIT

wait_for_disk() {
  for _ in {1..30}; do
    if mountpoint -q "$DISK"; then return 0; fi
    sleep 2
  done
  return 1
}

# move_to_disk SERVICE puts /var/lib/SERVICE on the disk, now and at every boot.
move_to_disk() {
  local service=$1 folder=$ROOT/var/lib/$1 copy=$DISK/$1 was_running=false
  if mountpoint -q "$folder"; then return 0; fi
  echo "Moving $folder to $copy"
  if systemctl is-active --quiet "$service"; then
    was_running=true
    systemctl stop "$service"
  fi
  # A software update renews the root disk and keeps this one, whose old state would not match.
  rm -rf "$copy"
  mkdir -p "$folder" "$ROOT/etc/systemd/system/$service.service.d"
  cp -a "$folder" "$copy" # the image holds the pause container
  mount --bind "$copy" "$folder"
  if ! grep -qs " $folder " "$ROOT/etc/fstab"; then
    echo "$copy $folder none bind,nofail,x-systemd.requires-mounts-for=$DISK 0 0" >>"$ROOT/etc/fstab"
  fi
  printf '[Unit]\nRequiresMountsFor=%s\n' "$folder" >"$ROOT/etc/systemd/system/$service.service.d/drydock-disk.conf"
  systemctl daemon-reload
  if $was_running; then systemctl start "$service"; fi
}

if wait_for_disk; then
  move_to_disk containerd
  move_to_disk kubelet
else
  echo "$DISK was not mounted within 60 seconds; images and pods stay on the root disk"
fi
modprobe -a lnet lustre || echo "The Lustre client did not load; mounting a file system will try again"
echo "on_create.sh is done"
