"""The two halves together, and the examples that use them: seeds from a run, --policy, and CI."""
import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

from harness import (PRACTICE, ROOT, default_kernel, functions, main, practice, refused, report,
                     rows, trapline, write)

TALKER = """
import os, socket
reader, writer = os.pipe()
listener = socket.create_server(("127.0.0.1", 0))
if not os.fork():
    os.write(writer, b"over a pipe")
    os._exit(0)
os.wait()
os.read(reader, 99)
socket.create_connection(listener.getsockname()).send(b"over TCP")
listener.accept()[0].recv(77)
"""


@rows({"live": (False,), "from a log": (True,)})
def test_a_recorded_program_works_in_a_guest(from_log):
    command = [sys.executable, "-S", "-c", TALKER]
    if from_log:
        subprocess.run(["strace", "-f", "-y", "-o", "log", *command], check=True)
    trapline("record", "-o", "policy.yaml", "--program", "seeds.prog",
             *(["--from", "log"] if from_log else ["--", *command]))
    ran = trapline("run", "seeds.prog", default_kernel()).stdout
    assert re.search(r"^read\S*\(r\d+, .*0x63\)  # = 11$", ran, re.MULTILINE), ran[-2000:]
    assert re.search(r"^recvfrom\$tcp\(r\d+, .*0x4d, .*# = 8$", ran, re.MULTILINE), ran[-2000:]


def test_what_cannot_become_a_program():
    refused("record", "--program", "p", "--tracer", "ebpf", "--", "true", saying=["ptrace"])
    refused("record", "--program", "p", "-o", "p", "--", "true", saying=["a file each"])
    subprocess.run(["strace", "-f", "-c", "-o", "table", "true"], check=True)
    refused("record", "--program", "p", "--from", "table", status=3, saying=["no arguments"])
    assert not Path("p").exists()


def test_policy_bounds_programs_and_seeds():
    policy = write("p.yaml", "allow: [pipe2, '@read', '@write']\r\ndeny: [pwrite64]\r\n")
    done = trapline("fuzz", "--dry-run", "-N", 3000, "--policy", policy, "--seeds",
                    write("seed", "getpid()\npipe2()\n"))
    used = set(re.findall(r"^(?:r\d+ = )?(\w+)[$(]", done.stdout, re.MULTILINE))
    assert {"pipe2", "read", "write"} <= used and "pwrite64" not in used
    assert all(re.match("pipe2|p?read|p?write|restart_syscall", name) for name in used), used
    assert "rules out, and so go: 1" in done.stderr
    refused("fuzz", "--policy", write("none.yaml", "timeout: 5\n"), saying=["allow or deny"])


def test_nginx_example():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    done = subprocess.run([ROOT / "examples/nginx/fuzz", "out", default_kernel(), "-N", "20000",
                           "--json"], env={**os.environ, "PORT": str(port)}, stdout=subprocess.PIPE)
    assert done.returncode == 0 and json.loads(done.stdout)["syscalls_succeeded"] > 20
    assert re.search(r"accept4\$tcp4\(r\d", Path("out/seeds.prog").read_text())
    reached = functions("out/campaign")
    assert "do_epoll_ctl" in reached and "tcp_connect" in reached
    assert not {"__sys_bpf", "do_splice", "ksys_unshare"} & reached.keys()


def test_ci_job():
    def job(*options):
        return subprocess.run(
            [ROOT / "examples/ci/fuzz-patch", default_kernel(), PRACTICE / "fixes.patch", "kept",
             *practice(), *options], env={**os.environ, "FUZZ_TIME": "200"},
            stdout=sys.stderr).returncode

    calm = ["-c", "openat$practice,ioctl$PRACTICE_ADD,ioctl$PRACTICE_RESIZE", "-N", "2000"]
    faulty = ["-c", "openat$practice,ioctl$PRACTICE_FIND", "-N", "3000", "--no-repro"]
    assert job("-c", "getpid", "-N", "50") == 3 and Path("kept.html").exists()
    Path("kept.html").unlink()
    assert job(*calm) == 0 and Path("kept.html").exists()
    first = report("kept")
    assert "practice_find" in first["focus"]["unreached"] and first["corpus"]
    assert job(*faulty) == 1 and report("kept")["corpus"] >= first["corpus"]
    write("known-crashes", "# Filed\r\n\r\nin practice_find\r\n")
    assert job(*faulty) == 0


main(globals())
