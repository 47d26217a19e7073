#!/bin/bash
set -e
bash ./steps/disks.sh
