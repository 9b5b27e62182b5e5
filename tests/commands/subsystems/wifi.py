"""Simulated Wi-Fi radios: links between them, frames for them, and their end."""
import re
from pathlib import Path

from harness import (ROOT, default_kernel, fuzz, generic_kernel, long, main, planted, run_programs,
                     trapline, write)

AP = "ap = wifi_start$ap(0, 0, AUTO, &AUTO=@eht80=AUTO, AUTO, nil)\n"
LINK = AP + "station = wifi_associate(ap, 1, 0, 0, AUTO, AUTO, 0xfac04, 0, nil)\n"
DATAGRAM = ("{&AUTO={AUTO, station}, AUTO, &AUTO={&AUTO={AUTO, AUTO, 0x800, @ip=AUTO}, AUTO}, "
            "AUTO, AUTO}")
EXCHANGE = ("out = socket$wifi_packet()\n"
            "in = socket$wifi_packet(AUTO, AUTO, 8)\n"
            f"sendmmsg$wifi_station(out, &AUTO=[{DATAGRAM}], AUTO, 0)\n"
            "wifi_await(ap, 0, 20)\n"
            'read(in, &AUTO=""/100, AUTO)\n')
EXIT = "define __NR_exit_group 231\nexit_group(status int32)\n"
LIST_RADIOS = ("d = open(&AUTO='/sys/kernel/debug/ieee80211', 0, 0)\n"
               'getdents64(d, &AUTO=""/1000, AUTO)\n')


def test_pseudo_calls_build_links_and_refuse_bad_arguments():
    cases = {
        LIST_RADIOS: "96",
        LINK + EXCHANGE: "54",
        LINK + "wifi_associate(station)\n": "EINVAL",
        "wifi_start$ap(0, 0, AUTO, 0x0, 100)\n": "EFAULT",
        "wifi_start$ap(0, 0, AUTO, AUTO, -1)\n": "EMSGSIZE",
        "wifi_receive(1)\n": "ENODEV",
        "s = wifi_start()\nwifi_debugfs(s, '../../clear_warn_once')\n": "EINVAL",
        "syz_80211_inject_frame()\n": "0",
        # It has only ".", ".." and the driver's own two radios again.
        LIST_RADIOS + "\n": "96",
    }
    results = run_programs(list(cases), generic_kernel())
    assert [result[-1] for result in results] == list(cases.values()), results


@long
def test_workloads_are_accepted():
    paths = sorted(ROOT.glob("workloads/wifi/*.prog"))
    text = "".join(f"# program\n{path.read_text()}" for path in paths)
    said = trapline("run", write("test.prog", text), generic_kernel()).stdout
    refused = [(path.stem, call[:40], line.split("  # ")[-1])
               for path, part in zip(paths, said.split("\n\n"), strict=True)
               for call, line in zip(path.read_text().splitlines()[1:], part.splitlines()[1:])
               if not re.search(r"  # = \d+(, netlink: ok)?$", line)
               and not call.endswith("# may fail")]
    assert paths and not refused, refused


@long
def test_descriptions_for_syzkaller_find_their_radios():
    described = write("d.txt", """
resource index[int32]
syz_genetlink_get_family_id$nl80211(name ptr[in, string["nl80211"]], fd fd) index
ioctl$index(fd sock, cmd const[0x8933], request ptr[inout, named])
syz_80211_inject_frame(address ptr[in, array[int8, 6]], frame ptr[in, array[int8]], n len[frame])
syz_80211_join_ibss(name ptr[in, string], ssid ptr[in, array[int8]], n len[ssid], mode int32)
named {
    name string["wlan1", 16]
    index index (out)
} [size[40]]
""")
    # From a stranger in the radios' IBSS to wlan1, which takes the second one.
    frame = "08000000080211000001020000000009505050505050" "0000aaaa030000000800" + "45" * 40
    once = (f'syz_80211_inject_frame(&AUTO="080211000001", &AUTO="{frame}", AUTO)\n'
            "wifi_await(0, 0, 20)\n")
    injection = ("s = socket$wifi_packet(AUTO, AUTO, 8)\nioctl$index(s, AUTO, AUTO)\n" + 2 * once +
                 'read(s, &AUTO=""/100, AUTO)\n')
    joining = "syz_80211_join_ibss('wlan0', 'other', AUTO, 0)\n"
    # The driver's own wlan1 is down, and so cannot leave.
    leaving = ("s = socket$netlink_user(AUTO, AUTO, 16)\n"
               "f = syz_genetlink_get_family_id$nl80211()\n"
               "ioctl$index(s, AUTO, &AUTO={AUTO, <i=>0})\n"
               "write$NL80211_CMD_LEAVE_IBSS(s, &AUTO={AUTO, f, AUTO, AUTO, AUTO, {8, 3, i}})\n")
    results = run_programs([injection, joining], generic_kernel(), "--catalog", described)
    assert [results[0][1:], results[1]] == [5 * ["0"] + ["54"], ["0"]], results
    said = trapline("run", write("a.prog", leaving), generic_kernel(), "--catalog", described)
    assert "netlink: ok" in said.stdout, said.stdout


@long
def test_radios_end_with_a_killed_worker():
    results = run_programs([LINK + "exit_group(0)\n", LIST_RADIOS, LINK], generic_kernel(),
                           "--catalog", write("d.txt", EXIT))
    assert results[1][-1] == "96" and results[2][-1].isdigit(), results


@long
def test_a_kernel_without_the_driver_says_so():
    results = run_programs([AP, "syz_80211_inject_frame()\n"], default_kernel())
    assert results == [["ENOSYS"], ["ENOSYS"]], results


@long
def test_fault_behind_an_association_is_found_and_reproduced():
    result = fuzz(*planted("ieee80211_process_addba_request"), "-g", "wifi", "-t", "600",
                  "--ignore", "^(?!.*planted)", "--stop-on-crash", status=1)
    [crash] = result["crashes"]
    assert crash["reproduced"] and "planted_fault" in Path(crash["dir"], "report").read_text()
    assert "wifi_" in Path(crash["dir"], "repro.c").read_text()
    # The request races with the end of the program, so the reproducer may be one that repeats.
    assert re.search(r"repro.c crashed (\d) of \1", Path(crash["dir"], "repro.log").read_text())


main(globals())
