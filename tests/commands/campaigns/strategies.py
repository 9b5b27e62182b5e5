"""The strategies that make programs: each finds new coverage, and hints pass comparisons."""
import shutil
from pathlib import Path

from harness import ROOT, SOUND_CALLS, default_kernel, functions, fuzz, long, main, modules


def test_hints_open_two_constants():
    driver = shutil.copy(modules() / "vault.ko", ".")
    result = fuzz(default_kernel(), "--module", Path(driver).resolve(), "--catalog",
                  ROOT / "tests/modules/vault.txt", "-c", "ioctl$VAULT_OPEN", "--stop-on-crash",
                  "--no-repro", "-N", 50000, status=1)
    assert [crash["title"] for crash in result["crashes"]] == ["WARNING in vault_ioctl"]


@long
def test_each_strategy_has_its_yield():
    strategies = fuzz(default_kernel(), "-g", "unix", SOUND_CALLS, "-N", 100_000)["strategies"]
    assert {entry["name"] for entry in strategies} == {
        "fresh", "mutation", "rare edges", "hints", "call pairs"}
    assert all(entry["edges"] for entry in strategies), strategies
    assert abs(sum(entry["time_share"] for entry in strategies) - 1) < 0.02


def test_release_of_descriptors_is_covered():
    fuzz(default_kernel(), "-c", "pipe2", "--no-workloads", "-N", 4000)
    assert "pipe_release" in functions()


main(globals())
