"""The scripts of examples/nginx and examples/ci."""
import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

from harness import PRACTICE, ROOT, default_kernel, functions, main, practice, report, sql, write


def test_nginx_example():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    done = subprocess.run([ROOT / "examples/nginx/fuzz", "out", default_kernel(), "-N", "20000",
                           "--json"], env={**os.environ, "PORT": str(port)}, stdout=subprocess.PIPE)
    assert done.returncode == 0 and json.loads(done.stdout)["syscalls_succeeded"] > 20
    assert re.search(r"accept4\$tcp4\(r\d", Path("out/seeds.prog").read_text())
    reached = functions("out/campaign")
    assert "do_epoll_ctl" in reached and "tcp_connect" in reached
    assert not {"__sys_bpf", "do_splice"} & reached.keys()
    # The executor makes namespaces itself, so coverage cannot tell whether a program did.
    made = {call.split("$")[0]
            for call, in sql("SELECT call FROM outcomes", folder="out/campaign")}
    assert "epoll_ctl" in made and not {"bpf", "splice", "unshare", "create_peer"} & made


def test_ci_job():
    def job(*options):
        return subprocess.run(
            [ROOT / "examples/ci/fuzz-patch", default_kernel(), PRACTICE / "fixes.patch", "kept",
             *practice(), *options], env={**os.environ, "FUZZ_TIME": "200"},
            stdout=sys.stderr).returncode

    calm = ["-c", "openat$practice,ioctl$PRACTICE_ADD,ioctl$PRACTICE_RESIZE", "-N", "2000"]
    faulty = ["-c", "openat$practice,ioctl$PRACTICE_FIND", "-N", "15000", "--no-repro"]
    assert job("-c", "getpid", "-N", "50") == 3 and Path("kept.html").exists()
    Path("kept.html").unlink()
    assert job(*calm) == 0 and Path("kept.html").exists()
    first = report("kept")
    assert "practice_find" in first["focus"]["unreached"] and first["corpus"]
    assert job(*faulty) == 1 and report("kept")["corpus"] >= first["corpus"]
    write("known-crashes", "# Filed\r\n\r\nin practice_find\r\n")
    assert job(*faulty) == 0


main(globals())
