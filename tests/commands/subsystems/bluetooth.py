"""The Bluetooth controller and its peers, against the generic kernel."""
from pathlib import Path

from harness import (check_workloads, default_kernel, functions, fuzz, generic_kernel, long, main,
                     planted, run_programs, trapline, write)

CONTROLLER = "hci = bluetooth_controller()\n"
CHANNEL = "channel = bluetooth_socket$l2cap(hci, AUTO, 0x1001, 0, [])\n"
READ = 'read$bluetooth(channel, ""/64)\n'
IS_THERE = "s = socket$hci()\nioctl$HCIDEVRESTAT(s, AUTO, 0)\n"
CONNECTION = "bluetooth_mgmt$get_conn_info(AUTO, hci, @classic)\n"
FD = "a descriptor"

# In the style of syzkaller's descriptions, which make no controller.
USERS_OWN = """
resource sock_mine[sock]
syz_init_net_socket$bt_l2cap(domain const[31], kind const[0x805], protocol const[0]) sock_mine
syz_emit_vhci(data ptr[in, array[int8]], size bytesize[data])
bind$mine(fd sock_mine, address ptr[in, array[int8]], size len[address])
connect$mine(fd sock_mine, address ptr[in, array[int8]], size len[address])
kill$mine(group const[0], signal const[9])
"""

# Each program, and the results of its last calls. The order matters.
CASES = {
    "data from the peer arrives": (
        CONTROLLER + CHANNEL + READ + 'bluetooth_send$basic(AUTO, AUTO, AUTO, @short="010203")\n'
        + READ, ["EAGAIN", "0", "3"]),
    "the controller goes with its program": (IS_THERE, ["ENODEV"]),
    "it outlasts the program's descriptors": (
        CONTROLLER + "close_range(3, 16)\nbluetooth_mgmt$set_powered(AUTO, hci, &AUTO=0)\n"
        "bluetooth_mgmt$set_powered(AUTO, hci, &AUTO=1)\n", ["0", "0"]),
    "it can be unplugged": (
        CONTROLLER + IS_THERE + "bluetooth_unplug(hci)\nioctl$HCIDEVRESTAT(s, AUTO, 0)\n",
        ["0", "0", "ENODEV"]),
    "its worker dies": (CONTROLLER + CHANNEL + "kill$mine()\n", []),
    "it has gone with that worker": (IS_THERE, ["ENODEV"]),
    "a rule makes one command fail": (
        CONTROLLER + "bluetooth_alter$failure(AUTO, 0x0405, 0, 0, 0, 4)\n" + CHANNEL + CHANNEL,
        ["EHOSTDOWN", FD]),
    "a rule holds an event back": (
        CONTROLLER + "bluetooth_alter$event(AUTO, 0x03, 0, 3)\nbluetooth_dial$classic(hci)\n"
        + CONNECTION + "bluetooth_wait(hci)\n" + CONNECTION, ["ENOTCONN", "0", "0"]),
    "a wrong nonce ends a pairing": (
        "hci = bluetooth_controller(AUTO, 0, 2)\n"
        "bluetooth_alter$smp(AUTO, 4, 0, 0, 0, 2)\nbluetooth_dial$le_pairing(hci)\n",
        ["ECONNREFUSED"]),
    "a management status is an error": (
        CONTROLLER + "bluetooth_mgmt$set_powered(AUTO, hci, &AUTO=7)\n", ["EINVAL"]),
    "bad arguments": (
        "bluetooth_controller(nil)\nbluetooth_wait()\n" + CONTROLLER
        + "bluetooth_send$signal(AUTO, AUTO, AUTO, nil, 4)\nbluetooth_send$signal()\n"
        "bluetooth_mgmt$set_le(AUTO, hci, nil, 1)\nsyz_emit_vhci(nil, 4)\n"
        "bluetooth_socket$l2cap(hci, AUTO, 1, 0, nil, 1)\n",
        ["EFAULT", "ENODEV", "0", "EFAULT", "ENOTCONN", "EFAULT", "EFAULT", "EFAULT"]),
    "a user's socket finds a link": (
        'channel = syz_init_net_socket$bt_l2cap()\n'
        'bind$mine(channel, "1f00000000000000000004000100")\n'
        'connect$mine(channel, "1f000000aaaaaaaaaa1104000100")\n'
        'syz_emit_vhci("02c920060002000400aabb")\n' + READ, ["0", "0", "11", "2"]),
}


def test_workloads():
    check_workloads(generic_kernel(), "bluetooth/*")


def test_programs():
    described = write("d.txt", USERS_OWN)
    outcomes = run_programs([text for text, _ in CASES.values()], generic_kernel(), "--catalog",
                            described)
    for (name, (_, expected)), results in zip(CASES.items(), outcomes, strict=True):
        last = results[len(results) - len(expected):]
        assert all(result == wanted or (wanted == FD and result.isdigit())
                   for result, wanted in zip(last, expected, strict=True)), (name, results)


@long
def test_calls_are_left_out_without_vhci():
    said = trapline("fuzz", default_kernel(), "-g", "bluetooth", "-c", "getpid", "-N", 2000).stderr
    assert "left out" in said and "Bluetooth" not in said, said


@long
def test_fault_is_found_and_reproduced():
    result = fuzz(*planted("smp_distribute_keys"), "-g", "bluetooth", "-t", 300, "-C", 2,
                  "--stop-on-crash", status=1)
    [crash] = result["crashes"]
    assert crash["reproduced"] and "bluetooth_" in Path(crash["dir"], "repro.c").read_text()
    assert "repro.c crashed 3 of 3" in Path(crash["dir"], "repro.log").read_text()


def test_kernel_threads_are_covered():
    fuzz(generic_kernel(), "-c", "bluetooth_controller", "--no-workloads", "-N", 1600)
    assert {"hci_rx_work", "hci_cmd_work"} <= functions().keys()


main(globals())
