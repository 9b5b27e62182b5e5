"""--driver, with no description: on the practice driver, v4l2loopback and Debian's own drivers."""
import getpass
import json
import statistics
import tempfile
from pathlib import Path
from typing import Any, Iterator, Sequence

import fuzzing
from crashing import faults, reproduced, trapline
from rows import ROOT, TRAPLINE, Row, at_least, output

PRACTICE_SECONDS = 600
DRIVER_SECONDS = 300
# These need an oracle's attribute, which only a person can give.
NEED_ATTRIBUTES = {"sentinel", "privilege", "return"}
# Each module, and the catalog's group for it. The learner was not tuned on the last five.
DRIVERS = {"loop": "loop", "nbd": "nbd", "dm_mod": "device_mapper", "uinput": "uinput",
           "tun": "tun", "vhost_net": "vhost", "snd_seq": "sound_sequencer", "ppp_generic": "ppp",
           "hci_vhci": "hci_vhci", "autofs4": "autofs"}
OTHER_DRIVERS = {"snd_timer": "sound_timer", "vhost_vsock": "vhost", "uhid": "hid",
                 "binder_linux": "binder", "md_mod": "raid"}
# Else only --driver would have all four checks, and two processors to share its core.
KERNELS_CHECKS = ["--checks", "none", "--append", "slub_debug=FZP,kmalloc-* preempt=full"]


def generic_kernel() -> str:
    return output([TRAPLINE, "kernel", "fetch", "--generic"])


def fuzz(workdir: str, seconds: int, *options: str) -> Any:
    return json.loads(trapline("fuzz", "-w", workdir, "-t", str(seconds), "--accel", "tcg",
                               "--json", *options))


def practice() -> Iterator[Row]:
    planted = faults("deterministic", "race", "delayed", "heap", "allocations", "leaks", "races")
    wanted = [fault for fault in planted
              if fault.kind == "deterministic" and fault.name not in NEED_ATTRIBUTES]
    result = fuzz("learned", PRACTICE_SECONDS, "--driver", "practice.ko")
    # An oracle's title has the call's name, which the learner takes from the driver's function.
    done = {title.lower() for title in reproduced("learned")}
    missed = [fault.name for fault in wanted if fault.title.lower() not in done]
    strays = ({crash["title"].lower() for crash in result["crashes"]} -
              {fault.title.lower() for fault in planted})

    yield Row("practice: faults found and reproduced",
              f"{len(wanted) - len(missed)} of {len(wanted)} {' '.join(missed)}", "all", not missed)
    yield Row("practice: other titles", "; ".join(strays) or "none")


def unpack_from_debian_13(package: str) -> None:
    """Into a folder of its name. Debian 12's v4l2loopback does not build for Linux 6.12."""
    mirror = output(["apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian",
                     "Label: Debian"]).split()[0]
    lists = Path("lists").resolve()
    (lists / "partial").mkdir(parents=True)
    Path("trixie.list").write_text(
        f"deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] {mirror} trixie main\n")
    apt = ["apt-get", "-qq", f"-oDir::Etc::sourcelist={Path('trixie.list').resolve()}",
           "-oDir::Etc::sourceparts=-", f"-oDir::State::lists={lists}", f"-oDir::Cache={lists}",
           f"-oAPT::Sandbox::User={getpass.getuser()}"]
    output([*apt, "update"])
    output([*apt, "download", package])
    output(["dpkg-deb", "-x", str(next(Path().glob(f"{package}_*.deb"))), package])


def v4l2loopback() -> Iterator[Row]:
    kernel = generic_kernel()
    unpack_from_debian_13("v4l2loopback-dkms")
    output([str(ROOT / "tools" / "build-module"), kernel.rpartition("vmlinuz-")[2],
            str(next(Path().glob("v4l2loopback-dkms/usr/src/*"))), "v4l2loopback"])
    result = fuzz("video", DRIVER_SECONDS, kernel, "--driver", "v4l2loopback/v4l2loopback.ko")

    yield at_least(f"v4l2loopback: functions reached, of {result['modules'][0]['functions']}",
                   [result["modules"][0]["functions_reached"]], 53)


def blocks_of(options: Sequence[str], prefix: Sequence[str]) -> int:
    """Those of the module that the first option names."""
    with tempfile.TemporaryDirectory(dir=".") as workdir:
        fuzzing.fuzz(generic_kernel(), DRIVER_SECONDS, *options, prefix=prefix,
                     kept_in=Path(workdir))
        return int(dict(fuzzing.query(
            Path(workdir), "SELECT module, count(*) FROM blocks GROUP BY module"))[options[1]])


def compare(drivers: dict[str, str], what: str) -> Iterator[Row]:
    ratios = []
    for module, group in drivers.items():
        learned, described = fuzzing.on_a_core_each(
            blocks_of, [["--driver", module, "--no-builtin-catalog", *KERNELS_CHECKS],
                        ["--module", module, "-g", group, *KERNELS_CHECKS]])
        ratios.append(learned / described)
        yield Row(f"{module}: blocks, learned and described", f"{learned:,}; {described:,}")
    yield Row(f"{what}: median of learned over described", f"{statistics.median(ratios):.2f}",
              ">= 0.9", statistics.median(ratios) >= 0.9)


def debians() -> Iterator[Row]:
    yield from compare(DRIVERS, "ten drivers")
    yield from compare(OTHER_DRIVERS, "five more")
