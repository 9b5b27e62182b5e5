"""The kernel of bench/kcov.config, which has KCOV, KASAN, LKDTM and a vmlinux."""
import functools
import re
import subprocess
from pathlib import Path

from harness import (ROOT, SOUND_CALLS, default_kernel, functions, fuzz, main, report, trapline,
                     write)


@functools.cache
def kernel():
    return Path(subprocess.check_output([ROOT / "tools/build-kcov-kernel"], text=True).strip())


def test_both_sources_and_a_move_between_kernels():
    stock = fuzz(default_kernel(), "-g", "pipes", SOUND_CALLS, "-N", 2000)
    for coverage, options in (("kcov", ["--coverage", "kcov"]), ("kcov", []),
                              ("emulator", ["--coverage", "emulator"])):
        result = fuzz(kernel(), "-g", "pipes", SOUND_CALLS, "-N", 4000, *options)
        assert result["coverage"] == coverage and result["corpus"] >= stock["corpus"]
        assert result["kernel"] != stock["kernel"] and "do_pipe2" in functions()

        pcs = trapline("report", "--format", "pcs").stdout
        lines = subprocess.check_output(["addr2line", "-e", kernel() / "vmlinux"], input=pcs,
                                        text=True)
        assert "fs/pipe.c" in lines and len(pcs.split()) == report()["blocks"]


def test_focus_on_a_file_with_both_sources():
    for coverage in ("kcov", "emulator"):
        focus = fuzz(kernel(), "-g", "pipes", SOUND_CALLS, "-N", 2000, "--coverage", coverage,
                     "--focus", "fs/pipe.c", "--focus", "tcp_send_rcvq")["focus"]
        assert "tcp_send_rcvq" in focus["unreached"] and "do_pipe2" not in focus["unreached"]
        assert focus["functions_reached"] >= 10
        if coverage == "kcov":
            assert 0 < focus["blocks"] < focus["points"]


def test_a_built_in_driver_is_learned_with_both_sources():
    for coverage in ("kcov", "emulator"):
        fuzz(kernel(), "--driver", "tun", "--no-builtin-catalog", "--coverage", coverage,
             "-t", 120, "-N", 5000, "-w", coverage)
        learned = Path(coverage, "tun.learned.txt").read_text()
        assert re.search(r"const\[0x400454ca\], arg ptr", learned), "TUNSETIFF takes a struct"
        assert "tun_setup" in functions(coverage)


def test_release_of_descriptors_is_covered():
    fuzz(kernel(), "-c", "pipe2", "--no-workloads", "-N", 500, "--coverage", "kcov")
    assert "pipe_release" in functions()


def test_plugin_reads_the_points_that_kcov_gives():
    def points(coverage):
        result = fuzz(kernel(), "-c", "pipe2,umask,uname", "--no-workloads", "-N", 3000,
                      "--coverage", coverage, "-w", coverage)
        assert result["coverage"] == "kcov"
        return set(trapline("report", coverage, "--format", "pcs").stdout.split())

    by_kcov, by_plugin = points("kcov"), points("auto")
    assert len(by_kcov & by_plugin) > 0.85 * len(by_kcov) > 100, (len(by_kcov), len(by_plugin))


def test_symbols_come_from_vmlinux():
    assert "coverage: kcov; symbols: vmlinux" in trapline("doctor", cwd=kernel()).stdout


def test_missing_system_calls_are_left_out():
    said = trapline("fuzz", kernel(), "-c", "getpid,mbind,pkey_alloc", "-N", 50).stderr
    assert "left out" in said and "mbind" in said


def test_comparisons_give_hints():
    for coverage in ("kcov", "auto"):
        strategies = fuzz(kernel(), "-g", "pipes,files", SOUND_CALLS, "-N", 20000, "--coverage",
                          coverage, "-w", coverage)["strategies"]
        assert any(entry["name"] == "hints" and entry["edges"] for entry in strategies), strategies


def test_lkdtm():
    titles = {"READ_AFTER_FREE": "KASAN: slab-use-after-free Read in lkdtm_READ_AFTER_FREE",
              "WARNING": "WARNING in lkdtm_WARNING", "PANIC": "panic in lkdtm_PANIC",
              "EXCEPTION": "general protection fault in lkdtm_EXCEPTION"}
    for name in titles:
        write(f"seeds/{name}",
              "r0 = openat(-100, &AUTO='/sys/kernel/debug/provoke-crash/DIRECT\\x00', 1, 0)\n"
              f"write(r0, &AUTO='{name}', {len(name)})\n")
    result = fuzz(kernel(), "--seeds", "seeds", "-c", "getpid", "-N", 200, "--no-repro", status=1)
    assert {crash["title"] for crash in result["crashes"]} == set(titles.values())
    for crash in result["crashes"]:
        assert "provoke-crash" in Path(crash["dir"], "recent.prog").read_text()
        said = trapline("triage", Path(crash["dir"], "console.log"), kernel(), status=1).stdout
        assert said.startswith(crash["title"]) and " fs/read_write.c:" in said


main(globals())
