"""Pseudo-calls, wherever a system call can be."""
import re
from pathlib import Path

from harness import default_kernel, faulty, fuzz, long, main, rows, trapline, write

MISSING, BAD, DENIED = "ENOENT", "EFAULT", "EACCES"
UNMAP = "munmap(&(0x7f0000201000/0x1000)=nil, 0x1000)"

# Each call, its result for root, and for another user if that differs.
CALLS = [
    ("syz_open_dev('/dev/null', 7, 2)", "3"),
    ("syz_open_dev('/dev/vcsa#', 21, 2)", "3", DENIED),
    ("syz_open_dev('/dev/vcsa#', 12, 2)", MISSING),
    ("syz_open_dev('/dev/tty##', 36, 2)", "3", DENIED),  # tty63 is the last
    ("syz_open_dev('/dev/tty##', 46, 2)", MISSING),
    ("syz_open_dev('/dev/none#', 0, 0x42)", MISSING),  # O_CREAT
    ("syz_open_dev(0, 0, 2)", BAD),
    ("syz_open_dev(0xffffffffffffffff, 0, 2)", BAD),
    ("syz_open_dev$char(0xc, 1, 0x105)", "3"),
    ("syz_open_dev$char(0xc, 1, 200)", MISSING),
    ("syz_open_dev$block(0xb, 1, 5)", MISSING),
]


def results(text, *options):
    done = trapline("run", write("test.prog", text), default_kernel(), *options)
    return re.findall(r"  # = (?:-1 )?(\w+)", done.stdout)


@rows({"root": (True,), "32": long((True, "-a", 32)),
       "userns": long((False, "--sandbox", "userns"))})
def test_open_dev(is_root, *options):
    programs = [f"# program 1\n{call}\n" for call, *_ in CALLS]
    programs.append("# program 1\nr0 = syz_open_dev$char(0xc, 1, 7)\nwrite(r0, 'a', 1)\n"
                    "syz_open_dev('/dev/null', 0, 2) (async)\n")
    programs.append(f"# program 1\n{UNMAP}\n"
                    "syz_open_dev(&(0x7f0000200ff6)='/dev/null', 0, 2)\n"
                    "syz_open_dev(&(0x7f0000201000)='/dev/null', 0, 2)\n")
    assert results("".join(programs), *options) == [
        *(answers[0 if is_root else -1] for _, *answers in CALLS),
        "3", "ENOSPC", "4",  # /dev/full
        "0", "3", BAD]


def test_netlink_helpers_and_timeout():
    write("d.txt", "nanosleep$patient(t ptr[in, array[int64, 2]], left const[0]) (timeout[4000])\n"
          "nanosleep$hasty(t ptr[in, array[int64, 2]], left const[0]) (timeout[50])\n"
          "unshare$network(flags const[0x40000000]) (leaves[process])\n"
          "ioctl$has_ipv4(fd fd, cmd const[0x8915], name ptr[in, string[\"lo\", 40]])\n")
    assert results("syz_genetlink_get_family_id('nlctrl', -1)\n"
                   "syz_genetlink_get_family_id('none', -1)\n"
                   "syz_genetlink_get_family_id(0, -1)\n"
                   "nanosleep$patient(&AUTO=[2, 300000000])\nnanosleep$hasty(&AUTO=[2, 0])\n"
                   "unshare$network()\na = syz_init_net_socket(2, 2, 0)\nioctl$has_ipv4(a)\n"
                   "b = socket$udp4()\nioctl$has_ipv4(b)\n", "--catalog", "d.txt") == [
        "16", MISSING, BAD, "0", "EINTR", "0", "4", "0", "3", "EADDRNOTAVAIL"]


@long
def test_only_calls_with_no_device_are_left_out():
    def opens(name, path):
        return f'syz_open_dev${name}(d ptr[in, string["{path}"]], i intptr, f const[0]) fd\n'
    write("d.txt", opens("first_is_1", "/dev/vcsa#") + opens("two_digits", "/dev/tty##")
          + opens("no_path", "/dev/none#")
          + "syz_open_dev$memory(d const[0xc], major const[1], minor int32[5:5]) fd\n"
          + "syz_open_dev$no_major(d const[0xc], major const[120], minor intptr) fd\n")
    said = trapline("fuzz", default_kernel(), "--catalog", "d.txt", "-g", "d", "-N", 5000).stderr
    assert "left out 2 " in said and "$no_major, syz_open_dev$no_path" in said, said


def test_policy_judges_it_as_openat():
    described = write("d.txt", 'syz_open_dev$a(d ptr[in, string["/dev/a#"]], i intptr) fd\n')
    for arch in 64, 32:
        for denied in "openat", "read":
            listed = trapline("list", "calls", "-a", arch, "--catalog", described, "--policy",
                              write("p.yaml", f"deny: [{denied}]\n")).stdout.split()
            assert ("syz_open_dev$a" in listed) == (denied == "read")


@long
@rows({"64": (), "32": ("-a", 32)})
def test_fault_is_found_and_reproduced(*options):
    module = faulty()[:2]
    write("d.txt", "resource fd_d[fd]\n"
          'syz_open_dev$d(dev ptr[in, string["/dev/faulty"]], id intptr, flags const[2]) fd_d\n'
          "ioctl$WARN(fd fd_d, cmd const[0x4601])\n")
    result = fuzz(default_kernel(), *module, "--catalog", "d.txt", "-g", "d", "-N", 2000,
                  "--stop-on-crash", *options, status=1)
    [crash] = result["crashes"]
    assert crash["reproduced"] and result["syscalls_succeeded"] <= 2
    assert "pseudo_call(syz_open_dev" in Path(crash["dir"], "repro.c").read_text()
    assert "repro.c crashed 3 of 3" in Path(crash["dir"], "repro.log").read_text()


main(globals())
