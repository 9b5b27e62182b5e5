"""examples/slurm on a real Slurm of one node, in a network namespace that has only loopback."""
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import (ROOT, SOUND_CALLS, Skip, default_kernel, main, report, trapline,
                     wait_for_campaign, wait_until)

# Slurm holds a requeued job back until its credential has expired.
CONFIG = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket={0}/munge.socket,cred_expire=10
SlurmUser=root
StateSaveLocation={0}
SlurmdSpoolDir={0}
SlurmctldPidFile={0}/controller.pid
SlurmdPidFile={0}/node.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=all Nodes=localhost Default=YES
"""


def run(*command):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout.strip()


@contextlib.contextmanager
def daemon(*command):
    with subprocess.Popen(command, stdout=sys.stderr) as process:
        try:
            yield
        finally:
            process.terminate()


@contextlib.contextmanager
def cluster():
    with tempfile.TemporaryDirectory() as home, contextlib.ExitStack() as daemons:
        os.chmod(home, 0o755)
        os.environ["SLURM_CONF"] = f"{home}/slurm.conf"
        Path(home, "slurm.conf").write_text(CONFIG.format(home))
        run("mungekey", "--keyfile", f"{home}/key")
        daemons.enter_context(daemon(
            "munged", "--foreground", "--force", f"--socket={home}/munge.socket",
            *(f"--{name}-file={home}/{name}" for name in ("key", "pid", "seed"))))
        wait_until(Path(home, "munge.socket").exists)
        daemons.enter_context(daemon("slurmctld", "-D"))
        daemons.enter_context(daemon("slurmd", "-D"))
        wait_until(lambda: run("sinfo", "-h", "-o", "%t") == "idle")
        try:
            yield
        finally:
            run("scancel", "--name", "trapline")
            wait_until(lambda: not run("squeue", "-h"))


def test_a_job_array_trades_and_resumes():
    if os.geteuid() or not shutil.which("slurmd"):
        raise Skip("it needs root, and Debian's slurm-wlm and munge")
    with cluster():
        job = run("sbatch", "--parsable", "--array=0-1", "--cpus-per-task=1", "--output=log-%a",
                  ROOT / "examples/slurm/fuzz.sbatch", os.getcwd(), default_kernel(), SOUND_CALLS)
        seen = wait_for_campaign(lambda state: state["corpus"] > 100, "task-0")
        run("scontrol", "requeue", f"{job}_0")
        wait_until(lambda: "last run" in Path("log-0").read_text())  # what it prints once saved
        saved = report("task-0")
        assert saved["corpus"] >= seen["corpus"]

        wait_until(lambda: Path("log-0").read_text().count("booting") == 2)
        wait_for_campaign(lambda state: state["corpus"] > saved["corpus"], "task-0")
    assert sum(path.stat().st_size > 0 for path in Path("sync/journals-1").iterdir()) == 2
    trapline("merge", "all", "task-0", "task-1")
    assert report("all")["blocks"] > max(report(f"task-{task}")["blocks"] for task in (0, 1))


if not os.geteuid() and "--isolated" not in sys.argv:
    default_kernel()
    # Slurm's resolver wants some address besides 127.0.0.1.
    setup = 'ip link set lo up; ip address add 127.0.0.2/8 dev lo; hostname localhost; exec "$@"'
    os.execvp("unshare", ["unshare", "--net", "--uts", "sh", "-ec", setup, "sh",
                          sys.executable, *sys.argv, "--isolated"])
sys.argv = [word for word in sys.argv if word != "--isolated"]
main(globals())
