"""Played USB devices, against the generic kernel."""
import json
from pathlib import Path

from harness import (check_workloads, default_kernel, functions, fuzz, generic_kernel, long, main,
                     planted, run_programs, trapline, write)

FD = "a descriptor"
DESCRIBED = "kill$mine(group const[0], signal const[9])\n"
ANY_DEVICE = "usb_open$bus_attribute(-1, '/sys/bus/usb/devices/*-[1-9]/idVendor', 0)\n"
MODEM = "usb = usb_attach$acm(3, AUTO, AUTO, AUTO, AUTO, 0, {})\ntty = usb_open$acm(usb)\n"
CP210X = "usb:v10C4pEA60d*dc*dsc*dp*ic*isc*ip*in* cp210x"
READ = 'syz_usb_ep_read(usb, 2, AUTO, ""/64)\n'

# A mouse's descriptors, and the 21 bytes of its report descriptor.
MOUSE = ("120100020000004009120100000100000001" "090222000101008032" "090400000103000000"
         "092111010001221500" "0705830308000a")
REPORT = "05010902a101093015812500257f750895018106c0"


def vendor(speed=3, odd="", alias=""):
    return (f"usb = usb_attach$vendor({speed}, AUTO, AUTO, AUTO, "
            f"{{[{odd}], AUTO, AUTO}}, '{alias}')\n")


def unplugged_at(nth):
    return f"@fault=@unplug={{{{AUTO, AUTO, AUTO, AUTO, {nth}}}}}"


def speed_text(speed):
    return vendor(speed) + "file = usb_open$attribute(usb, 'speed')\nread$usb_attribute(file)\n"


# Each program, and the results of its last calls. The order matters.
CASES = {
    "data goes both ways": (
        MODEM.format(0) + "write$typed(tty, [@word])\n" + READ
        + "syz_usb_ep_write(usb, 0x81, AUTO, 'ok\\n')\nread$typed(tty, \"\"/64)\n",
        ["5", "5", "3", "3"]),
    "the device goes with its program": (ANY_DEVICE, ["ENOENT"]),
    "a write waits until it is read": (
        MODEM.format(1) + READ + "write$typed(tty, [@word])\n" + READ + READ,
        ["ETIMEDOUT", "5", "5", "ETIMEDOUT"]),
    "it can be unplugged": (
        vendor() + ANY_DEVICE + "syz_usb_disconnect(usb)\n" + ANY_DEVICE, [FD, "0", "ENOENT"]),
    "its worker dies": (vendor() + "kill$mine()\n", []),
    "it has gone with that worker": ("nanosleep({0, 500000000})\n" + ANY_DEVICE, ["ENOENT"]),
    "it is unplugged while it is enumerated": (vendor(odd=unplugged_at(3)), ["ENODEV"]),
    "the speed is 480": (speed_text(3), ["4"]),
    "and then 12": (speed_text(2), ["3"]),
    "and then 5000": (speed_text(5), ["5"]),
    "an alias brings its module": (
        vendor(alias=CP210X) + "usb_open$attribute(usb, '*:*/ttyUSB*/port_number')\n", [FD]),
    "the program answers each request": (
        f'usb = syz_usb_connect(3, AUTO, "{MOUSE}", 0)\nsyz_usb_control_io(usb, 0, 0)\n'
        f'syz_usb_control_io(usb, {{AUTO, 0, [&AUTO={{0, 0x22, AUTO, "{REPORT}"}}]}}, 0)\n'
        "raw = usb_open$hidraw(usb)\nsyz_usb_ep_write(usb, 0x83, AUTO, \"05\")\n"
        'read$hidraw(raw, ""/8)\n', [FD, "0", "0", FD, "1", "1"]),
    "bad arguments": (
        "usb_attach$vendor(3, 18, nil)\nusb_attach$vendor(3, 0x100000)\n"
        "usb_attach$vendor(3, AUTO, AUTO, 8, nil)\nsyz_usb_ep_write(-1)\n"
        "syz_usb_disconnect(0)\nsyz_usb_ep_write(-1, 1, 4, nil)\nsyz_usb_connect(3, 0, 0, 0)\n",
        ["EFAULT", "EINVAL", "EFAULT", "EBADF", "ENOTSOCK", "EFAULT", "ENODEV"]),
    "the program speaks usbip": ('usb = syz_usbip_server_init(3)\nread(usb, ""/64)\n', ["48"]),
}


def test_programs():
    outcomes = run_programs([text for text, _ in CASES.values()], generic_kernel(), "--catalog",
                            write("d.txt", DESCRIBED))
    for (name, (_, expected)), results in zip(CASES.items(), outcomes, strict=True):
        last = results[len(results) - len(expected):]
        assert all(result == wanted or (wanted == FD and result.isdigit())
                   for result, wanted in zip(last, expected, strict=True)), (name, results)


@long
def test_workloads():
    check_workloads(generic_kernel(), "usb/*")


@long
def test_calls_are_left_out_without_vhci():
    said = trapline("fuzz", default_kernel(), "-c", "syz_usb_*", "-c", "getpid", "-N", 200).stderr
    assert "using 1 call" in said, said


@long
def test_module_is_aimed_at_by_two_workers():
    fuzz(generic_kernel(), "-c", "usb_attach$vendor", "--module", "ch341", "-C", 2, "-N", 600)
    assert any(name.startswith("ch341_port_probe") for name in functions())


@long
def test_fault_is_reproduced_with_its_driver():
    """The fault's stack does not pass through the driver that the alias names."""
    seed = vendor(alias=CP210X) + "usb_open$any_serial(usb)\n"
    result = fuzz(*planted("usb_serial_generic_read_bulk_callback"), "--seeds",
                  write("s.prog", seed), "-c", "usb_open$any_serial", "-N", 100,
                  "--stop-on-crash", status=1)
    [crash] = result["crashes"]
    assert crash["reproduced"] and "usb_attach" in Path(crash["dir"], "repro.c").read_text()
    assert "repro.c crashed 3 of 3" in Path(crash["dir"], "repro.log").read_text()
    assert "cp210x" in json.loads(Path(crash["dir"], "guest.json").read_text())["modules"]


main(globals())
