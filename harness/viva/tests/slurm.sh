#!/usr/bin/env bash
# Grades a class through a real single-node Slurm, and compares it with a plain run.
#
#   apt-get install slurmctld slurmd slurm-client munge iproute2
#   sudo harness/viva/tests/slurm.sh target/debug/viva
#
# The cluster lives in a temporary folder and in a network of its own, with only loopback.
set -euo pipefail

if [ "${1:-}" != --inside ]; then
    exec unshare --net --uts "$0" --inside "$(realpath "${1:?name the viva binary}")"
fi
viva=$2
hostname localhost
ip link set lo up
# With 127.0.0.1 alone, the C library tells Slurm that there is no IPv4.
ip address add 127.0.0.2/8 dev lo

work=$(mktemp -d)
chmod 755 "$work"
daemons=()
finish() {
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$work"
}
trap finish EXIT

# Waits up to three minutes for a command to succeed.
eventually() {
    local until=$((SECONDS + 180))
    while ((SECONDS < until)); do
        "$@" && return
        sleep 0.5
    done
    tail -n 20 "$work"/*.log
    echo "gave up on: $*"
    exit 1
}
node_is_idle() { [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; }
queue_is_empty() { [ -z "$(squeue --noheader)" ]; }

start_cluster() {
    export SLURM_CONF=$work/slurm.conf
    cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=only Nodes=ALL Default=YES State=UP
END
    # Version 2 of the plugin wants systemd, which a container lacks.
    echo CgroupPlugin=cgroup/v1 >"$work/cgroup.conf"
    mungekey --keyfile="$work/munge.key"
    munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
        --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" 2>"$work/munge.log" &
    daemons+=($!)
    eventually test -S "$work/munge.socket"
    slurmctld -D >"$work/slurmctld.log" 2>&1 &
    daemons+=($!)
    slurmd -D >"$work/slurmd.log" 2>&1 &
    daemons+=($!)
    eventually node_is_idle
}

make_class() {
    mkdir "$work/the class's work"
    for top in 100 99 98 97 96 95 94; do
        sed "s/TOP/$top/" "$(dirname "$0")/viva/class/guess.c" >"$work/the class's work/top-$top.c"
    done
}

submit() {
    "$viva" grade guess "the class's work" --out "on slurm" --slurm 3 --sbatch=--time=10 "$@"
}

start_cluster
make_class
cd "$work"
"$viva" grade guess "the class's work" --out plain

echo "== One task dies: the merge names its shard."
array=$(submit --sbatch=--hold | sed -n 's/^Submitted the shards as job \([0-9]*\).*/\1/p')
scancel "${array}_2"
scontrol release "$(squeue --noheader --format=%i --array | paste -sd,)"
eventually queue_is_empty
grep "shard 2/3 is missing" "on slurm/slurm/merge.log"
test ! -e "on slurm/grades.csv"

echo "== The same command again grades that shard alone."
submit
eventually queue_is_empty
grep "3 submissions: 3 unchanged" "on slurm/slurm/shard-1.log"
grep "2 submissions: 2 graded" "on slurm/slurm/shard-2.log"
cmp plain/grades.csv "on slurm/grades.csv"
echo "Slurm and the plain run agree."
