#!/usr/bin/env bash
# Runs a command beside a private Slurm with two nodes: one, which has the feature "left", and two, which has
# "right". All of it lives in namespaces of its own, so it reaches no other Slurm and no process outlives it.
# The exit status is 77 where they cannot be made, as for a user other than root.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

if [[ $$ != 1 ]]; then
  isolated=(unshare --net --uts --pid --mount-proc --kill-child)
  "${isolated[@]}" true || exit 77
  exec "${isolated[@]}" "$0" "$@"
fi

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # Slurm resolves names with AI_ADDRCONFIG, which ignores 127.0.0.1
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}"
export SLURM_CONF=$state/slurm.conf

cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/%n
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/%n.pid
SlurmctldLogFile=$state/controller.log
SlurmdLogFile=$state/%n.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,bf_interval=1,sched_interval=1,sched_min_interval=0
MessageTimeout=60
MailProg=/bin/true
GresTypes=gpu
NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2 Port=6821 Features=left Gres=gpu:2
NodeName=two NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2 Port=6822 Features=right
PartitionName=all Nodes=ALL Default=YES
CONF
echo "NodeName=one Name=gpu File=/dev/null,/dev/zero" >"$state/gres.conf"

mungekey --create --keyfile="$state/munge.key"
munged --force --key-file="$state/munge.key" --socket="$state/munge.socket" --pid-file="$state/munge.pid" \
  --log-file="$state/munge.log" --seed-file="$state/munge.seed" 2>/dev/null
slurmctld
slurmd -N one
slurmd -N two
"$@" || { squeue && tail "$state"/*.log && exit 1; }
