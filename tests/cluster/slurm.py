"""A real Slurm of one node, in namespaces of its own that have only loopback."""

import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

SETTINGS = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={0}/munge,cred_expire=5
StateSaveLocation={0}
SlurmdSpoolDir={0}
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/slurmd.pid
SlurmctldLogFile={0}/slurmctld.log
SlurmdLogFile={0}/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=100
SlurmdParameters=config_overrides
ReturnToService=2
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=2
GresTypes=gpu
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000 Gres=gpu:1
PartitionName=usual Nodes=node Default=YES PriorityTier=1
PartitionName=urgent Nodes=node PriorityTier=2 PreemptMode=OFF
"""

# Slurm resolves no name unless some interface has another address than 127.0.0.1.
START = """
ip link set lo up && ip address add 127.0.0.2/8 dev lo && mungekey -c -k key || exit
munged -F -f --key-file=key --socket="$PWD/munge" --pid-file=munge.pid --seed-file=seed &
until [ -S munge ]; do sleep 0.1; done
slurmctld -D & slurmd -D -N node & wait
"""
NAMESPACES = ["unshare", "--net", "--pid", "--mount-proc", "--fork", "--kill-child"]


def wait_until(is_so, what, seconds=240):
    deadline = time.monotonic() + seconds
    while not (answer := is_so()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return answer


@contextmanager
def cluster(folder, programs):
    """Gives a function that runs a shell's command there. All its processes end with the block."""
    (folder / "slurm.conf").write_text(SETTINGS.format(folder))
    (folder / "gres.conf").write_text("NodeName=node Name=gpu File=/dev/null\n")
    (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
    path = f"{programs}:{os.environ['PATH']}:/usr/sbin"
    env = os.environ | {"SLURM_CONF": str(folder / "slurm.conf"), "PATH": path}
    with (folder / "daemons.log").open("w") as log:
        command = [*NAMESPACES, "sh", "-c", START]
        outer = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
    try:
        wait_until((folder / "slurmd.pid").exists, "slurmd", 60)
        first = Path(f"/proc/{outer.pid}/task/{outer.pid}/children").read_text().strip()

        def run(script, cwd=folder):
            enter = ["nsenter", "--target", first, "--net", "--pid", "--mount"]
            shell = ["bash", "-ec", f'cd "$0"; {script}', cwd]
            done = subprocess.run([*enter, *shell], env=env, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            return done.stdout

        wait_until(lambda: "idle" in run("sinfo || true"), "the node", 60)
        yield run
    finally:
        outer.kill()
        outer.wait()
