"""Descriptions whose calls only work together, and the namespaces that some programs get."""
from pathlib import Path

from harness import (OPEN_FAULTY, check_workloads, default_kernel, faulty, functions, fuzz, long,
                     main, run_programs, write)

READ_ADDRESSES = ("a = open$net_table(&AUTO='/proc/net/if_inet6')\n"
                  "read$proc(a, &AUTO=\"\"/2048, AUTO)\n")
LOOPBACK_DOWN = "d = socket$udp4()\nioctl$SIOCSIFFLAGS(d, AUTO, &AUTO={'lo', 0})\n"
READ_MOUNTS = ("m = open$mount_table(&AUTO='/proc/self/mounts')\n"
               "read$proc(m, &AUTO=\"\"/2048, AUTO)\n")
MOUNT = "mount$tmpfs(AUTO, &AUTO=@here, AUTO, 0, &AUTO='')"
PIPE = "pipe2(&AUTO={<r=>-1, <w=>-1}, 0)\n"


def run(programs, *options):
    return run_programs(programs, default_kernel(), *options)


def test_changes_to_the_network_and_to_mounts_end_with_their_program():
    down, after, start, before, mounted, _, raced, unmounted = run([
        "getpid()\n" + LOOPBACK_DOWN + READ_ADDRESSES, "getpid()\n" + READ_ADDRESSES,
        "getpid() (async)\n", READ_MOUNTS, f"{MOUNT}\n{READ_MOUNTS}", "getpid() (async)\n",
        f"{MOUNT} (async)\n{READ_MOUNTS}", READ_MOUNTS])
    assert down[2] == down[-1] == "0" and int(after[-1]) > 0, (down, after)
    assert down[0] == after[0] == start[0], "the network costs no worker"
    assert int(mounted[-1]) > int(before[-1]) and raced == mounted and unmounted == before


@long
def test_recipes_work():
    request = "@write={AUTO, 0, 0, w, AUTO, &AUTO='hello', 5}"
    page = "&AUTO={[" + request + ", @control" * 3 + "]}"
    ring = (f"{PIPE}u = io_uring_setup$streams(AUTO, &AUTO={{0, 0, @plain, 0, 1, 0, 0, AUTO, "
            f"{{AUTO, {page}}}, AUTO}})\nio_uring_enter$all(u)\nread(r, &AUTO=\"\"/9, 9)\n")
    family = ("g = socket$generic()\na = write$find_ethtool(g)\n"
              "read$found_ethtool(g, &AUTO={AUTO, <id=>0}, AUTO, a)\n"
              "write$ethtool_get(g, &AUTO={AUTO, id, 1, 0, 0, {11, AUTO, 0, AUTO}}, AUTO)\n"
              "recvfrom$netlink(g, &AUTO=\"\"/16, 16, 0x20)\n")
    arp = ("@arp={@all, AUTO, AUTO, {AUTO, AUTO, AUTO, AUTO, 1, "
           "[{[4, 4, 4, 4, 4, 4], @neighbour}, {AUTO, @own}]}}")
    tap = ("t = open$tun(AUTO, 0x802)\ns = socket$udp4()\nioctl$make_tap(t)\nioctl$address_tap(s)\n"
           f"ioctl$raise_tap(s)\nwrite$frame(t, &AUTO={arp}, AUTO)\n"
           + "read$frame(t, &AUTO=\"\"/99, 99)\n" * 4)
    terminal = ("m = open$pty()\nioctl$unlock_pty(m)\nt = ioctl$TIOCGPTPEER(m)\n"
                "write$typed(t, &AUTO=[@word], AUTO)\nread$typed(m, &AUTO=\"\"/9, 9)\n")
    mount = "c = fsopen$tmpfs()\nfsconfig$create(c)\nm = fsmount(c)\nopenat$in_mount(m, AUTO, 66)\n"
    program = "p = bpf$load_xdp()\nbpf$run_xdp(AUTO, &AUTO={p, 0, 34, 0, AUTO}, AUTO)\n"
    ring, family, tap, terminal, mount, program = run(
        [ring, family, tap, terminal, mount, program])
    assert ring[-1] == terminal[-1] == "5", (ring, terminal)
    assert int(family[-1]) > 76, f"an error would only quote the question: {family}"
    assert "42" in tap[-4:], "an answer to ARP"
    assert (mount[-1], program[-1]) == ("5", "0"), (mount, program)


def test_workloads_succeed():
    """Those of the other folders need the generic kernel, and have their tests in subsystems/."""
    check_workloads(default_kernel(), "bpf/*", "core/*", "drivers/*", "files/*", "io_uring/*",
                    "net/*", "process/*")


@long
def test_workloads_seed_a_campaign():
    # The group has one workload, whose 7 calls all succeed.
    first = fuzz(default_kernel(), "-g", "userfaultfd", "-N", 1, "-s", 1)
    other = fuzz(default_kernel(), "-g", "userfaultfd", "-N", 1, "-s", 1, "--no-workloads")
    assert (first["calls"], first["calls_succeeded"]) == (7, 7)
    assert (other["calls"], other["calls_succeeded"]) != (7, 7)


@long
def test_generated_programs_pass_the_verifier():
    result = fuzz(default_kernel(), "-c", "bpf$load_filter,bpf$create_hash", "-N", 1500, "-s", 1)
    assert result["calls_succeeded"] > result["calls"] / 2, result
    assert functions().get("do_jit"), "no program was compiled"


@long
def test_reproducer_in_c_has_its_own_network():
    # The fault needs 3, which it gets only if no link has an address.
    seed = (LOOPBACK_DOWN + "t = open$net_table(&AUTO='/proc/net/if_inet6')\nn = read$counted(t)\n"
            + OPEN_FAULTY + "ioctl$FAULTY_ARM(r0, AUTO, n+3)\nioctl$FAULTY_FIRE(r0)\n")
    counted = write("counted.txt", "resource size[int32]: 9\n"
                    "read$counted(fd fd, buf ptr[out, array[int8, 99]], count len[buf]) size\n")
    [crash] = fuzz(default_kernel(), *faulty(), "--catalog", counted, "--seeds",
                   write("seed", seed), "-c", "getpid", "--stop-on-crash", "-N", 5000,
                   status=1)["crashes"]
    assert "if (isolate_network())" in Path(crash["dir"], "repro.c").read_text()
    assert "repro.c crashed 3 of 3" in Path(crash["dir"], "repro.log").read_text()


main(globals())
