"""The kernel's verdicts on netlink requests, and the descriptions of the network."""
import re
from pathlib import Path

from harness import (ROOT, check_workloads, default_kernel, fuzz, generic_kernel, long, main,
                     planted, report, sample_campaign, sql, trapline, write)

ROUTE = "s = socket$route()\n"
ADD_ADDRESS = ("sendto$route_address(s, &AUTO=[@add4={AUTO, AUTO, 0x605, 0, 0, "
               "{AUTO, 24, 0, 0, 1, {{{AUTO, AUTO, @own}}, []}}}])\n")
UNKNOWN_LINK = ("sendto$route_tunnel(s, &AUTO=[@plain={AUTO, AUTO, 0x401, 0, 0, {0, 0, 0, 0, 0, 0, "
                "{AUTO, @void, {{AUTO, AUTO, {{{AUTO, AUTO, 'nothing\\x00'}}, AUTO}}}}}}])\n")
DUMP_LINKS = "sendto$route_dump(s, &AUTO={AUTO, 18, AUTO, 0, 0, AUTO})\n"
READ = 'recvfrom$netlink(s, &AUTO=""/8192, AUTO)\n'
UNKNOWN_KIND = "EOPNOTSUPP (Unknown device type)"

# In the style of syzkaller's descriptions.
USERS_OWN = """
resource sock_mine[sock_netlink]
socket$mine(domain const[16], kind const[3], protocol const[0]) sock_mine
sendmsg$mine(fd sock_mine, message ptr[in, my_header], flags const[0])
my_header {
    name array[const[0, intptr], 2]
    vector ptr[in, my_vector]
    count const[1, intptr]
    control array[const[0, intptr], 3]
}
my_vector {
    base ptr[in, array[int32]]
    size bytesize[base, intptr]
}
"""


def run(programs, *options):
    """For each program, each call's result and verdict."""
    text = "".join(f"# program\n{program}" for program in programs)
    said = trapline("run", write("test.prog", text), default_kernel(), *options).stdout
    return [re.findall(r"  # = (?:-1 )?(\w+).*?(?:, netlink: (.*))?$", part, re.M)
            for part in said.split("\n\n")]


def verdicts(results):
    return [verdict for _, verdict in results[1:]]


def test_run_shows_verdicts_and_later_calls_do_not_notice():
    def mine(flags):
        return f"sendmsg$mine(m, &AUTO={{AUTO, &AUTO={{&AUTO=[32, {flags << 16 | 18}, 0, 0, 0, " \
               "999, 0, 0], AUTO}, AUTO, AUTO})\n"

    unread, read, dumps, own = run([
        ROUTE + ADD_ADDRESS * 2 + UNKNOWN_LINK, ROUTE + UNKNOWN_LINK * 2 + READ * 3,
        ROUTE + DUMP_LINKS * 2 + READ * 4, "m = socket$mine()\n" + mine(1) + mine(0)],
        "--catalog", write("mine.txt", USERS_OWN))
    assert verdicts(unread) == ["ok", "EEXIST (ipv4: Address already assigned)", UNKNOWN_KIND]
    # Each error is still there, and holds nothing but the request after its own 20 bytes.
    assert verdicts(read)[:2] == ["EOPNOTSUPP (Operation not supported)", ""]
    assert [result for result, _ in read[3:]] == [str(20 + int(read[1][0]))] * 2 + ["EAGAIN"]
    # The first dump has not gone on, so the second was refused.
    assert verdicts(dumps)[:2] == ["ok", ""] and dumps[4][0] == str(20 + int(dumps[2][0])), dumps
    assert verdicts(own) == ["ENODEV (No such device)", ""], "the second is no request"


def test_report_lists_what_never_succeeded():
    sample_campaign(5)
    result = report()
    assert result["never_succeeded"] == [
        {"call": "write$new_vlan", "tries": 46, "error": "EINVAL", "reason": "link not specified"},
        {"call": "acct", "tries": 3, "error": "EPERM", "reason": None},
        {"call": "write$netdev", "tries": 1, "error": None, "reason": None}]
    assert [result[key] for key in ("variants", "netlink_variants",
                                    "netlink_variants_acknowledged")] == [5, 3, 1]
    sql("UPDATE acks SET reason = ? WHERE error = 22", "a\033[2J\nb")
    text = trapline("report").stdout
    assert "netlink   1 of 3 variants (33%) acknowledged without error\n" in text
    assert "  write$new_vlan (46 tries): EINVAL: a?[2J?b\n  acct (3 tries): EPERM\n" in text


def test_campaign_counts_verdicts():
    sample_campaign(5)
    result = fuzz(default_kernel(), "-c", "getpid", "-N", 50, "--seeds",
                  write("seed", ROUTE + ADD_ADDRESS + UNKNOWN_LINK))
    failures = {call["call"]: call for call in result["never_succeeded"]}
    assert failures["sendto$route_tunnel"]["reason"] == "Unknown device type"
    assert failures["write$new_vlan"]["tries"] == 46 and "sendto$route_address" not in failures
    assert (result["netlink_variants"], result["netlink_variants_acknowledged"]) == (5, 2)


def test_relay_drops_and_changes_frames():
    start = ("peer = create_peer$relayed(&AUTO={<near=>-1, <far=>-1})\n"
             "theirs = socket_in_peer$udp4(peer)\n"
             "bind$udp4(theirs, &AUTO={AUTO, 0, @any})\nours = socket$udp4()\n")
    send = "sendto$link_udp4(ours, &AUTO='hello', AUTO, 0, &AUTO={AUTO, 0, @neighbour}, AUTO)\n"
    receive = 'recvfrom(theirs, &AUTO=""/16, AUTO)\n'
    # The first datagram is dropped, the second repeated, and the third told that it has 2 bytes.
    relay = "relay_frames(near, far, &AUTO=[{1}, {2}, {5, 10, 5}], AUTO)\n"
    relayed, hostile = run([start + send * 3 + relay + receive * 4,
                            "create_peer$relayed(0x1)\nsocket_in_peer$udp4(-1)\n"
                            "relay_frames(-1, -1)\nemit_sctp(-1, 0x0, 64)\n"])
    assert [result for result, _ in relayed[-4:]] == ["5", "5", "2", "EAGAIN"], relayed
    assert [result for result, _ in hostile] == ["EFAULT", "EBADF", "EBADF", "EFAULT"]


@long
def test_planted_fault_is_reproduced():
    seed = ROOT / "workloads/transports/peer-sctp-collision.prog"
    [crash] = fuzz(*planted("sctp_sf_do_5_2_4_dupcook"), "-g", "sctp", "--seeds", seed, "-t", 600,
                   "--no-workloads", "--stop-on-crash", status=1)["crashes"]
    assert crash["reproduced"] and "relay_frames" in Path(crash["dir"], "repro.c").read_text()
    assert "repro.c crashed 3 of 3" in Path(crash["dir"], "repro.log").read_text()


@long
def test_workloads_succeed():
    check_workloads(generic_kernel(), "netlink/*", "genetlink/*", "links/*", "transports/*")


main(globals())
