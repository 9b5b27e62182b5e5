"""Rule sets and queueing disciplines, and the packets that are sent through them."""
import re

from harness import (ROOT, default_kernel, fuzz, generic_kernel, long, main, rows, run_programs,
                     trapline, write)

ROUTER = "router = create_router(0, 1500)\n"
DATAGRAMS = "play_flow$udp(router, AUTO, &AUTO={AUTO, [@reply=AUTO]})\n"


def test_workloads_are_accepted_and_carry_packets():
    paths = sorted(path for folder in ("netfilter", "tc")
                   for path in ROOT.glob(f"workloads/{folder}/*.prog"))
    text = "".join(f"# program\n{path.read_text()}" for path in paths)
    said = trapline("run", write("test.prog", text), generic_kernel()).stdout
    parts = dict(zip((path.stem for path in paths), said.split("\n\n"), strict=True))

    refused = [(name, line[:40], line.split("  # ")[-1])
               for name, part in parts.items() for line in part.splitlines()
               if "(" in line and not re.search(r"  # = \d+(, netlink: ok)?$", line)]
    assert not refused, refused

    def forwarded(name):
        return [int(n) for n in re.findall(r"^play_flow.*  # = (\d+)", parts[name], re.M)]

    # With a wrong checksum, number or translated address, NAT would drop the later packets.
    assert forwarded("nft-nat")[0] == 7 and all(forwarded("nft-nat")), forwarded("nft-nat")
    assert forwarded("nfqueue-verdicts") == [0], "they wait for their verdicts"


def test_pseudo_calls_count_packets_and_refuse_bad_arguments():
    cases = {
        ROUTER + DATAGRAMS: "2",
        ROUTER + "play_flow$tcp(router, &AUTO=@ip6=AUTO)\n": "8",
        "loopback_exchange(2, 1, 2000, 100, 3)\n": "3",
        "loopback_exchange(10, 2, 2000, 100, 2)\n": "2",
        "send_frames(1, AUTO, AUTO, 1000)\n": "64",
        ROUTER + ROUTER.replace("router =", "again ="): "EBUSY",
        "create_router(0, 1)\n": "EINVAL",
        "play_flow$udp(-1)\n": "EBADF",
        ROUTER + "play_flow$udp(router, 0x0)\n": "EFAULT",
        ROUTER + "play_flow$udp(router, AUTO, 0x0, 100)\n": "EFAULT",
        ROUTER + "play_flow$udp(router, AUTO, AUTO, -1)\n": "EINVAL",
        "send_frames(1, AUTO, 5000, 1)\n": "EINVAL",
        "send_frames(99, AUTO, AUTO, 1)\n": "ENXIO",
        "loopback_exchange(1, 1, 2000, 100, 3)\n": "EINVAL",
        "replace_ebtable$filter(-1, AUTO, 1, -1, AUTO, 5000)\n": "E2BIG",
    }
    results = run_programs(list(cases), default_kernel())
    assert [result[-1] for result in results] == list(cases.values()), results


@long
@rows({"pseudo-call": ("send_frames(1, AUTO, AUTO, 2)",),
       "plain send": ("u = socket$udp4()\nsendto$udp4(u, 'ab', AUTO, 0, &AUTO={AUTO, 0, AUTO})",)})
def test_packets_that_are_held_do_not_keep_their_namespace(send):
    limit = ("f = open(&AUTO='/proc/sys/user/max_net_namespaces', 1, 0)\n"
             "write(f, &AUTO='4', AUTO)\n# pause: 1 s\n")
    options = "{{AUTO, {AUTO, AUTO, AUTO, {0, 3000}}}, @void}"
    plug = f"{{{'AUTO, ' * 5}{{{'AUTO, ' * 7}{options}}}}}"
    held = f"s = socket$tc()\nwrite$qdisc_plug(s, &AUTO=[{plug}])\n{send}\n"
    results = run_programs([limit] + [held] * 8, default_kernel())
    assert results[-1][-1] == "2", results


@long
def test_a_campaign_gets_its_messages_accepted():
    # It may meet one of the kernel's own bugs.
    fuzz(generic_kernel(), "-g", "nft_sets,qdiscs,traffic", "-t", "60", "--no-repro", status=None)
    said = trapline("report", "trapline.out").stdout
    accepted, variants = map(int, re.findall(r"netlink +(\d+) of (\d+)", said)[0])
    assert accepted >= 0.7 * variants, (accepted, variants)


main(globals())
