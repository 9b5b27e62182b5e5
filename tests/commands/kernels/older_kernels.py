"""Kernels from before 5.11, which the project cannot fetch: the environment names them.

OLD_KERNEL has BTF and kprobes, as Debian's 5.10 package does. OLD_KCOV_KERNEL is built with
CONFIG_KCOV_ENABLE_COMPARISONS; tinyconfig and the first lines of `trapline kernel config` will do.
"""
import os
import re

from harness import Skip, fuzz, main, rows, trapline, write


def kernel(variable):
    if variable not in os.environ:
        raise Skip(f"set {variable} to the absolute path of a Linux 5.10")
    return os.environ[variable]


def results(text, *options):
    return re.findall(r"  # (.*)", trapline("run", write("test.prog", text), *options).stdout)


@rows({sandbox: (sandbox,) for sandbox in ("root", "nobody")})
def test_kcov_outlasts_workers(sandbox):
    replacing = "# program 1\npipe2()\npipe2() (async)\numask(0x3f)\n"
    seen = results(replacing * 3, kernel("OLD_KCOV_KERNEL"), "--coverage", "kcov",
                   "--sandbox", sandbox)
    assert len(seen) == 9 and all(re.match(r"= \d+, [1-9]\d* edges", one) for one in seen), seen


def test_kcov_gives_comparisons_to_several_workers():
    result = fuzz(kernel("OLD_KCOV_KERNEL"), "-c", "fcntl,ioctl$FIO*,umask,pipe2", "-N", 6000,
                  "-j", 1, "-C", 3)
    assert result["coverage"] == "kcov" and result["guest_restarts"] == 0
    assert any(entry["name"] == "hints" for entry in result["strategies"]), result["strategies"]


def test_watch():
    program = write("test.prog", "r0 = socket$tcp6()\nsetsockopt$TCP_REPAIR(r0, 6, 19, &AUTO=1)\n")
    assert "->repair = 1" in trapline("run", program, kernel("OLD_KERNEL"), "--watch", "tcp").stdout


def test_bpf_maps_are_not_held_to_64_kib():
    seen = results("bpf$create_array()\n" * 40, kernel("OLD_KERNEL"))
    assert seen == [f"= {descriptor}" for descriptor in range(3, 43)], seen


main(globals())
