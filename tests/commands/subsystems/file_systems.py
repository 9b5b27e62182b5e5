"""Work on mounted file systems: the workloads, bulk calls, overlayfs and FUSE."""
from pathlib import Path

from harness import (ROOT, check_workloads, default_kernel, functions, fuzz, generic_kernel, long,
                     main, planted, rows, run_programs, trapline)

DISKS = sorted(path.name for path in (ROOT / "workloads/disks").iterdir())
FUSE = "root = mount_fuse()\nfile = openat$disk(root, 'small', 2)\n"
EXT4 = ("root = mount_disk$ext4(AUTO, {'ext4-4k\\x00'}, 0, {})\n"
        "file = openat$disk(root, 'file2', 0x42, 0600)\n")
READ = 'pread64(file, ""/100, AUTO, 0)\n'
LAYERS = "'lowerdir=lower,upperdir=upper,workdir=work'"
LOOKUP, READING, WRITING = 1, 15, 16


def check_last_results(cases, kernel):
    results = run_programs(list(cases), kernel)
    assert [result[-1] for result in results] == list(cases.values()), results


def test_each_group_has_its_workloads():
    for name in [*DISKS, "fuse"]:
        wanted = {path.stem for path in ROOT.glob(f"workloads/*/{name}/*.prog")}
        listed = set(trapline("list", "workloads", "-g", name).stdout.split())
        assert wanted and wanted <= listed, (name, wanted - listed)


def test_fuse_serves_and_can_be_damaged():
    by_hand = ("device = open$fuse()\ncontext = fsopen$fuse()\n"
               "fsconfig$fuse_device(context, AUTO, AUTO, {device})\nfsconfig$fuse_root(context)\n"
               "fsconfig$fuse(context, AUTO, 'user_id')\nfsconfig$fuse(context, AUTO, 'group_id')\n"
               "fsconfig$create(context)\n")
    handle = 'syz_fuse_handle_req(device, ""/8192, AUTO, [%s])\n'
    init = '&AUTO="50000000000000000000000000000000070000001f"/80'
    check_last_results({
        FUSE + READ: "60",
        FUSE + "pwrite64(file, 'hello', AUTO, 70)\nagain = openat$disk(root, 'hard', 2)\n"
        'pread64(again, ""/100, AUTO, 0)\n': "75",
        FUSE + "repeat_names(root, 0, 0, 1, 20, 30)\nrepeat_names(root, 5, 0, 2, 20, 30)\n": "10",
        FUSE + f"damage_fuse$error(root, {WRITING}, 0, 1, 28)\nwrite(file, 'a', 1)\n": "ENOSPC",
        FUSE + f"damage_fuse$error(root, {WRITING}, 1, 1, 28)\nwrite(file, 'a', 1)\n": "1",
        FUSE + f"damage_fuse$size(root, {READING}, 0, 1, 0, -1, 0, -8)\n" + READ: "52",
        # A node id of 0 says that there is no such name.
        FUSE + f"damage_fuse(root, {LOOKUP}, 0, 1, 0, 0, 0)\nstat('large')\n": "ENOENT",
        FUSE + "notify_fuse(root, @forget_inode={AUTO, AUTO, 0, {2}}, AUTO)\n": "40",
        FUSE + "notify_fuse(root, 0x0, 40)\n": "EFAULT",
        "damage_fuse()\n": "ENOTCONN",
        "mount_fuse(AUTO, 0x0)\n": "EFAULT",
        "mount_fuse(AUTO, AUTO, {[{'max_read=x'}]})\n": "EINVAL",
        by_hand + handle % init: "0",
        by_hand + handle % "": "EFAULT",
        # Each mount and its server ended with their program.
        "stat('served')\n": "ENOENT",
    }, default_kernel())


def test_bulk_calls_settings_and_overlays():
    overlay = (f"layers = open$overlay_layers()\nroot = mount_overlay$again(layers, {LAYERS})\n"
               "file = openat$disk(root, 'small', 2)\npwrite64(file, 'hello', AUTO, 70)\n")
    check_last_results({
        EXT4 + "repeat_ranges(file, 1, 0, 100, 0x2000, 5)\nlseek(file, 0, 2)\n": "32868",
        EXT4 + "repeat_ranges(file, 11, 0, 100, 0, 5)\n": "EINVAL",
        EXT4 + "repeat_names(root, 1, 7, 2, 3, 4)\nrmdir('11cd')\n": "0",
        EXT4 + "repeat_names(file, 7, 1, 1, 2, 0, 9)\nfgetxattr(file, 'user.2', '', 0)\n": "9",
        EXT4 + "swap_to_file(file, 32, 0, 4)\n": "0",
        EXT4 + "swap_to_file(file, 32, 0, 4)\nswapon('file2', 0)\n": "EINVAL",
        EXT4 + "write_disk_setting$ext4(root, 'mb_stats', '1')\n": "1",
        EXT4 + "write_disk_setting$ext4(root, '../features/lazy_itable_init', '1')\n": "EINVAL",
        EXT4 + "read_disk_settings(root, 0x0)\n": "EFAULT",
        overlay + READ: "75",
        overlay + "file2 = openat(layers, 'lower/small', 0)\nlseek(file2, 0, 2)\n": "60",
        "mount_overlay(AUTO, 'lowerdir=missing')\n": "ENOENT",
    }, generic_kernel())


@long
@rows({"btrfs": ("disks/btrfs/*",), "xfs": ("disks/xfs/*",), "ext4": ("disks/ext4/*",),
       "others": (*(f"disks/{name}/*" for name in DISKS if name not in ("btrfs", "xfs", "ext4")),
                  "files/*/*")})
def test_workloads_succeed(*patterns):
    check_workloads(generic_kernel(), *patterns)


@long
@rows({"fuse": ("fuse", "fuse_create_open"), "overlayfs": ("overlayfs", "ovl_copy_up_flags")})
def test_a_planted_fault_gets_a_reproducer(group, function):
    result = fuzz(*planted(function), "-g", group, "-t", 300, "--stop-on-crash", status=1)
    [crash] = result["crashes"]
    assert "repro.c crashed 3 of 3" in Path(crash["dir"], "repro.log").read_text()


@long
def test_generated_programs_get_answers_from_fuse():
    fuzz(default_kernel(), "-g", "fuse", "--no-workloads", "-N", 6000, "-s", 1)
    assert functions().get("fuse_create_open"), "no file was made on FUSE"


main(globals())
