"""The rules on state: files behind links, the kernel's own files, and optional units."""
import ctypes
import os
import subprocess
from pathlib import Path

from gating import as_nobody, gate, main, need_root, says, script
from harness import Skip, rows, write

CLONE_NEWNS, CLONE_NEWNET = 0x20000, 0x40000000
TRAFFIC = "busybox nc 127.0.0.1 1 2>&- || true"


def sh(text):
    subprocess.run(["sh", "-ec", text], check=True)


def new_machine():
    """A network of the test's own with a sysfs that shows it, and a /run with no systemd."""
    assert ctypes.CDLL(None).unshare(CLONE_NEWNS | CLONE_NEWNET) == 0
    sh("mount --make-rprivate /; mount -t tmpfs run /run; mount -t sysfs sysfs /sys;"
       "ip link set lo up; ip link add near type veth peer name far")


def watch(path, shell, verdict, *words, **options):
    result = gate("--unchanged", path, "--", "sh", "-ec", shell, expect=verdict, **options)
    says(result, "exit", "pass")
    return says(result, f"unchanged {path}", verdict, *words)


@rows({
    "left alone": ("cat enabled/site", "pass", "the same"),
    "a file that is not linked": ("echo b >>available/other", "pass", "the same"),
    "the gate's own output": ("echo b >&2", "pass", "the same"),
    "file": ("echo b >>enabled/site", "fail", "available/site has changed"),
    "in a folder": ("echo b >>modules/deep/f", "fail", "deep/f has changed"),
    "behind two links": ("echo b >>available/editor", "fail", "available/editor has changed"),
    "the link between": ("ln -sfn x middle; ln -sfn available/editor middle", "fail", "middle has"),
    "a folder on the way": ("ln -sfn v2 current", "fail", "v1/conf is now"),
    "what was missing": (": >absent", "fail", "absent was created"),
    "a setting of the kernel": ("echo 33 >enabled/ttl", "fail", "ip_default_ttl has changed"),
})
def test_folder_of_links(shell, verdict, words):
    new_machine()
    for name in ("available/site", "available/other", "available/editor", "modules/deep/f",
                 "v1/conf", "v2/conf"):
        write(name, "a\n")
    os.mkdir("enabled")
    for link, target in {
            "middle": "available/editor", "current": "v1", "modules/deep/back": "../../enabled",
            "enabled/site": "../available/site", "enabled/modules": "../modules/",
            "enabled/editor": "../middle", "enabled/conf": "../current/conf",
            "enabled/dangling": "../absent", "enabled/loop": "loop", "enabled/here": ".",
            "enabled/log": "/dev/stderr", "enabled/mtab": "/proc/mounts",
            "enabled/masked": "/dev/null", "enabled/kmsg": "/proc/kmsg",
            "enabled/ttl": "/proc/sys/net/ipv4/ip_default_ttl"}.items():
        os.symlink(target, link)
    watch("enabled", shell, verdict, words)


@rows({
    "traffic": ("/sys/class/net", TRAFFIC, "pass"),
    "traffic, by a glob": ("/sys/class/net/lo/*", TRAFFIC, "pass"),
    "a counter by name": ("/sys/class/net/lo/statistics", TRAFFIC, "fail", "rx_packets"),
    "a counter behind a link": ("/sys/class/net/lo/statistics/rx_bytes", TRAFFIC, "fail"),
    "mtu": ("/sys/class/net", "ip link set lo mtu 1400", "fail", "lo/mtu has changed"),
    "address": ("/sys/class/net", "ip link set far address 02:00:00:00:00:01", "fail", "address"),
    "removal": ("/sys/class/net", "ip link del far", "fail", "near was removed"),
    "a named device": ("/sys/class/net/near", "ip link set near up", "fail", "EINVAL is now"),
    "another device": ("/sys/class/net/lo", "ip link set far mtu 1400", "pass"),
    "another device, by a glob": ("/sys/class/net/lo/*", "ip link set far mtu 1400", "pass"),
    "settings": ("/proc/sys/net/ipv4", TRAFFIC, "pass"),
    "a setting": ("/proc/sys/net/ipv4", "echo 1 >/proc/sys/net/ipv4/ip_no_pmtu_disc", "fail"),
    "random numbers": ("/proc/sys/kernel/random", "true", "pass"),
    "a stream by name": ("/proc/kmsg", "true", "inconclusive", "without waiting"),
})
def test_kernel_files(path, shell, verdict, *words):
    new_machine()
    watch(path, shell, verdict, *words)


def test_tree_that_crosses_into_procfs():
    new_machine()
    os.makedirs("root/core")
    sh("mount --bind /proc/sys/net/unix root/core")
    try:
        watch("root", "true", "pass")
        watch("root", "echo 7 >/proc/sys/net/unix/max_dgram_qlen", "fail", "contents=")
    finally:
        sh("umount root/core")


def test_cgroup():
    """In a hierarchy with no controller, which goes when it is unmounted if it has no group."""
    need_root("mounting cgroupfs")
    new_machine()
    os.mkdir("/run/cg")
    if subprocess.run("mount -t cgroup -o none,name=trapline-test x /run/cg".split()).returncode:
        raise Skip("this kernel has no cgroup v1")
    knob = Path("/run/cg/notify_on_release")
    try:
        knob.write_text("0")
        watch(knob, "true", "pass")
        watch(knob, f"echo 1 >{knob}", "fail", "contents=")
    finally:
        sh("umount /run/cg")


@rows({
    "nobody can read it": ("/sys/class/net/lo", "pass"),
    "only root can": ("/proc/sys/net/ipv4", "inconclusive", "Permission denied"),
    "behind a link": ("links", "inconclusive", "closed/f: Permission denied"),
    "in the way of a glob": ("c*/*", "inconclusive", "cannot read a folder"),
})
def test_unreadable(path, verdict, *words):
    options = as_nobody()
    new_machine()
    write("closed/f", "").parent.chmod(0o700)
    os.mkdir("links")
    os.symlink("../closed/f", "links/f")
    watch(path, "true", verdict, *words, **options)


UNIT = 'echo ActiveState=active; read id <id; echo "InvocationID=$id"'
OFFLINE = '[ "$1" = is-system-running ] && echo offline; exit 1'


@rows({
    "no systemctl": (None, "", ":", "skip", "no systemctl"),
    "not running": (OFFLINE, "", ":", "skip", "not running"),
    "the real systemctl": ('exec /bin/systemctl "$@"', "", ":", "skip", "not running"),
    "left alone": (UNIT, "", ":", "pass", "the same"),
    "restarted": (UNIT, "", "echo 2 >id", "fail", "InvocationID=1 is now 2"),
    "another failure": ("echo no bus >&2; exit 1", "", ":", "inconclusive", "no bus"),
    "booted, with a bad PATH": (None, "/run/systemd/system", ":", "inconclusive", "systemctl"),
    "gone after the run": (UNIT, "", "/bin/rm bin/systemctl", "inconclusive", "no systemctl"),
})
def test_optional_unit(stand_in, folder, shell, verdict, words):
    new_machine()
    os.makedirs(folder or ".", exist_ok=True)
    if stand_in:
        script("bin/systemctl", stand_in)
    write("id", "1\n")
    result = gate("-p", write("p.yaml", "unchanged_optional_units: x.service"), "--", "/bin/sh",
                  "-c", shell, expect=verdict.replace("skip", "pass"),
                  env={"PATH": str(Path("bin").resolve())})
    says(result, "unchanged unit x.service", verdict, words)


@rows({
    "one of them is not found": (
        "echo Id=a1; echo LoadState=not-found; echo ActiveState=inactive; echo; echo Id=a2;" + UNIT,
        "fail", "a2 has changed"),
    "none is loaded": ("true", "inconclusive", "no loaded unit"),
})
def test_glob_of_units(stand_in, verdict, words):
    script("bin/systemctl", stand_in)
    write("id", "1\n")
    says(gate("--unchanged-unit", "a*", "--", "/bin/sh", "-c", "echo 2 >id", expect=verdict,
              env={"PATH": str(Path("bin").resolve())}), "unchanged unit a*", verdict, words)


def test_source_under_hidden_names():
    write("lib/.DS_Store", b"\0\1")
    write("lib/.git/packed", "nft flush\n")
    write("lib/a.sh", "true\n")
    policy = write("p.yaml", "source: {files: lib, patterns: nft flush}")
    gate("-p", policy, "--", "true", expect="pass")
    write("lib/.hooks/b.sh", "nft flush\n")
    says(gate("-p", policy, "--", "true", expect="fail"), "source", "fail", ".hooks/b.sh:1")


main(globals())
