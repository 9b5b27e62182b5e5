"""What the fuzzer takes from the gate: programs that `record` makes of a run, and --policy."""
import re
import subprocess
import sys
from pathlib import Path

from harness import default_kernel, long, main, refused, rows, trapline, write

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


@rows({"live": (False,), "from a log": long((True,))})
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


main(globals())
