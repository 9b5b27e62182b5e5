"""Disk images in a guest: mounting, what is left behind, the two oracles, and reproducers."""
import base64
import os
import re
import shutil
import tarfile
import zlib
from pathlib import Path

from harness import (ROOT, Skip, built_modules, fuzz, generic_kernel, long, main, planted, refused,
                     rows, run_programs, trapline, write)

IMAGES = sorted(path.name.split(".")[0] for path in (ROOT / "images").iterdir())
READ_ONLY = ("erofs-", "iso9660-", "squashfs-", "udf-bridge", "udf-vat")
MODULES = {"ext4": ["ext4", "crc32c_generic", "quota_v2"],
           "iso9660": ["isofs"], "vfat": ["vfat", "nls_cp437", "nls_ascii"],
           "exfat": ["exfat", "nls_utf8"], "f2fs": ["f2fs", "crc32_generic"]}
READ = "r1 = open(&AUTO='./file0', 0, 0)\nread(r1, &AUTO=\"\"/30000, AUTO)\n"
WRITE = "r2 = open(&AUTO='./file2', 0x42, 0600)\nwrite(r2, &AUTO='hello', AUTO)\nfsync(r2)\n"
READ_BACK = 'pread64(r2, &AUTO=""/10, AUTO, 0)\n'
ATTACHED = "open(&AUTO='/sys/block/loop1000/loop/backing_file', 0, 0)\n"
FREEZE = "ioctl$FIGETBSZ(r0, 0xc0045877, 0)\n"
# Each operation once.
STEPS = ("{0, 100, 30000}, {1, 5000, 100}, {9, 40000, 5000}, {4, 2000, 9000}, {6, 50000, 3000}, "
         "{10, 4096, 4096}, {7, 0, 1}, {11, 4096, 8192}, {12, 65536, 8192}, {5, 70000, 9000}, "
         "{8, 0, 1}, {3, 80000, 20000}, {2, 90001, 1}")


def type_of(image):
    return "vfat" if image.startswith("fat-") else image.split("-")[0]


def modules_for(*images):
    names = {"loop"}.union(*(MODULES.get(type_of(image), [type_of(image)]) for image in images))
    return [word for name in sorted(names) for word in ("--module", name)]


def mount(image, options="", changes=""):
    return (f"r0 = mount_disk(&AUTO='{type_of(image)}', &AUTO={{'{image}\\x00', [{changes}]}}, 0, "
            f"&AUTO='{options}')\n")


def check_data(steps):
    return f"check_disk_data(&AUTO=[{steps}], AUTO)\n"


def compressed(data):
    return f'&AUTO="${base64.b64encode(zlib.compress(data)).decode()}"'


def bytes_of(image):
    with tarfile.open(ROOT / f"images/{image}.tar.xz") as archive:
        return archive.extractfile(archive.next()).read()


@long
def test_every_image_mounts():
    programs = [mount(image) + (READ if image.startswith(READ_ONLY) and image != "udf-vat" else "")
                + ("" if image.startswith(READ_ONLY) else WRITE) + "remount_disk(0, 0, 0)\n"
                for image in IMAGES]
    results = run_programs(programs, generic_kernel(), *modules_for(*IMAGES))
    wrong = [(image, words) for image, words in zip(IMAGES, results, strict=True)
             if not all(word.isdigit() for word in words)]
    assert not wrong, wrong


def test_mounting():
    ext4 = mount("ext4-inline")
    partitions = bytearray(64 << 10)
    partitions[446:462] = bytes([0, 0, 0, 0, 0x83, 0, 0, 0, 8, 0, 0, 0, 64, 0, 0, 0])
    partitions[510:512] = b"\x55\xaa"
    cases = {
        ext4 + READ: "3 4 20000",
        "stat(&AUTO='./large')\n" + ATTACHED: "ENOENT ENOENT",
        ext4 + WRITE + "remount_disk(0, 0, 0)\n" + READ_BACK: "3 4 5 0 5 5",
        # Only what was synced survives a power cut.
        ext4 + WRITE + "mkdir(&AUTO='./file3', 0700)\nremount_disk(1, 0, 0)\n" + READ_BACK
        + "stat(&AUTO='./file3')\n": "3 4 5 0 0 5 5 ENOENT",
        ext4 + "remount_disk(2, 1, 0)\nmkdir(&AUTO='./file3', 0700)\n": "3 4 EROFS",
        ext4 + "remount_disk(0, 0, &AUTO='rubbish')\n" + READ: "3 EINVAL 4 20000",
        ext4 + "freeze_disk(r0)\n" + check_data(STEPS) + "fsck_disk()\n" + READ: "3 0 0 0 4 20000",
        ext4 + "remount_disk(1, 0, 0)\nfsck_disk()\n": "3 4 ESTALE",
        ext4 + "truncate(&AUTO='./file0', 0x10000000)\n": "3 0",
        "creat(&AUTO='./file0', 0600)\ntruncate(&AUTO='./file0', 0x10000000)\n": "3 EFBIG",
        ext4 + "attach_spare_disk(1)\nattach_spare_disk(1)\n": "3 61 EMFILE",
        ext4 + FREEZE: "3 0",
        "getpid()\n" + ATTACHED: "* ENOENT",
        # Both the superblock and an option ask for a panic on errors.
        mount("ext4-inline", "errors=panic", "{0, 60, 1, 0, 3}")
        + "remount_disk(2, 0, &AUTO='abort')\n": "3 *",
        mount("ext4-inline", changes="{0, 56, 1, 0, 0}"): "EINVAL",
        mount("ext4-none"): "ENOMEDIUM",
        mount("nonesuch-1"): "ENODEV",
        "remount_disk(0, 0, 0)\nfsck_disk()\n" + check_data(STEPS): "ENOMEDIUM ENOMEDIUM ENOMEDIUM",
        "syz_mount_image(&AUTO='ext4', &AUTO='./a', 0, &AUTO='', 1, AUTO, "
        f"{compressed(bytes_of('ext4-ext2'))})\n" + READ: "3 4 20000",
        "syz_mount_image(&AUTO='tmpfs', &AUTO='./a', 0, &AUTO='', 0, 0, 0)\n": "3",
        f"syz_read_part_table(AUTO, {compressed(partitions)})\n"
        "access(&AUTO='/dev/loop1000p1', 0)\n": "0 0",
    }
    results = run_programs(cases, generic_kernel(), *modules_for("ext4-inline"))
    wrong = [(program[:300], words) for (program, expected), words
             in zip(cases.items(), results, strict=True)
             if not re.fullmatch(expected.replace("*", r"\w+"), " ".join(words))]
    assert not wrong, wrong


@long
def test_write_to_a_frozen_disk():
    """No signal ends it. The worker is killed, and its disk must go too."""
    stuck = mount("ext4-inline") + FREEZE + "mkdir(&AUTO='./file3', 0700)\n"
    results = run_programs([stuck, ATTACHED], generic_kernel(), *modules_for("ext4-inline"))
    assert results[1] == ["ENOENT"], results


def test_generation():
    programs = trapline("fuzz", "--dry-run", "-g", "disks", "-s", 1).stdout.split("\n\n")
    mounts = [re.findall(r"\bmount_disk\$([a-z0-9]+)(_damaged)?", text) for text in programs]
    assert sum(len(found) == 1 for found in mounts) >= 0.8 * len(programs), mounts
    assert 0 < sum(bool(found and found[0][1]) for found in mounts) < 0.4 * len(programs), mounts
    on_btrfs = "".join(text for text in programs if "mount_disk$btrfs" in text)
    assert on_btrfs.count("$BTRFS_") > 10 * on_btrfs.count("$XFS_"), on_btrfs


def reproduce(seed, *options):
    """The folder of the crash that a campaign finds with this seed."""
    [crash] = fuzz(*options, *modules_for("ext4-inline"), "--seeds", write("seed.prog", seed), "-c",
                   "getpid", "--no-workloads", "--stop-on-crash", "-t", 200, status=1)["crashes"]
    folder = Path(crash["dir"])
    log = (folder / "repro.log").read_text()
    assert log.startswith("repro.prog crashed 3 of 3 times\nrepro.c crashed 3 of 3 times\n"), log
    return crash["title"], log, folder


def lossy():
    folder = built_modules(ROOT / "tests/modules/lossy", "lossy", generic_kernel())
    return [generic_kernel(), "--module", folder / "lossy.ko"]


@rows({
    "cache": long((check_data("{0, 0, 10001}"), "wrong data from the cache in ext4")),
    "direct": long((check_data("{0, 0, 10002}"), "wrong data from a direct read in ext4")),
    "remount": long((check_data("{0, 0, 10003}"), "wrong data after a remount in ext4")),
    "fsck": ("link(&AUTO='./file0', &AUTO='./file2')\nfsck_disk()\n", "fsck finds a fault in ext4"),
})
def test_oracle(calls, title):
    if "fsck" in calls and not shutil.which("e2fsck", path="/sbin:/usr/sbin"):
        raise Skip("e2fsck is not installed")
    # The same fault on a changed image is no finding.
    programs = (f"# program\n{mount('ext4-inline', changes='{0, 44, 2, 2, 1}')}{calls}"
                f"# program\n{mount('ext4-inline')}{calls}")
    done = trapline("run", write("test.prog", programs), *lossy(), *modules_for("ext4-inline"),
                    status=1)
    assert f"crash: {title}\n" in done.stdout and "# program 2" in done.stdout, done.stdout


@long
@rows({
    "data": (check_data("{0, 0, 10003}"), "wrong data after a remount in ext4"),
    "fsck": ("link(&AUTO='./file0', &AUTO='./file2')\nfsck_disk()\n", "fsck finds a fault in ext4"),
})
def test_oracle_reproducer(calls, title):
    found, log, _ = reproduce(mount("ext4-inline") + "getpid()\n" + calls, *lossy())
    assert found == title and "it mounts the sound image ext4-inline\n" in log, log


@long
def test_repro_with_a_useless_fsck():
    _, _, folder = reproduce(mount("ext4-inline") + "link(&AUTO='./file0', &AUTO='./file2')\n"
                             "fsck_disk()\n", *lossy())
    write("bin/e2fsck", "#!/bin/sh\nexit 4\n").chmod(0o755)
    path = {**os.environ, "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}
    refused("repro", folder, generic_kernel(), status=3, env=path,
            saying=["does not pass the unchanged ext4-inline"])


@long
def test_damage_that_a_crash_needs():
    # The first change is to a time, and the second to the size of an inode.
    seed = mount("ext4-inline", changes="{0, 44, 2, 2, 1}, {0, 88, 1, 0, 256}")
    _, log, _ = reproduce(seed, *planted("__ext4_error_inode"))
    assert "changed copy of ext4-inline, which is damaged, says its fsck" in log, log


@long
@rows({"on a sound image": ("", 1), "on a changed one": ("{0, 0, 0, 0, 1}", 0)})
def test_aborted_transaction(changes, crashes):
    seed = mount("btrfs-mixed", changes=changes) + "unlink(&AUTO='./file0')\n"
    result = fuzz(*lossy(), *modules_for("btrfs-mixed"), "--seeds", write("seed.prog", seed), "-c",
                  "getpid", "--no-workloads", "--no-repro", "-N", 3000, status=None)
    assert (len(result["crashes"]), result["guest_restarts"]) == (crashes, 1), result


main(globals())
