"""Calls for caller.c to make, and policies that tell them apart. None changes anything."""
from pathlib import Path

from gating import ACTOR

CALLER = Path(ACTOR).with_name("caller")
TCGETS, TIOCSTI, SETFLAGS, SETFLAGS_32 = 0x5401, 0x5412, 0x40086602, 0x40046602
THREAD, NEWUSER, NEWNET, FS, INTO_CGROUP = 0x10000, 0x10000000, 0x40000000, 0x200, 1 << 33
UPPER = 1 << 32  # the kernel ignores it in an int


def caller(*calls):
    return [CALLER, *" + ".join(calls).split()]


def clone3(flags):
    return f"clone3 64:{flags} 88"


# The kernel refuses each clone with EINVAL: a thread needs more flags, and NEWUSER forbids FS.
BAD_THREAD, BAD_USER = f"clone {THREAD}", f"clone {NEWUSER | FS}"

# A policy, calls that it allows, and calls that it forbids.
BY_ARGUMENT = {
    "deny family": ("socket_families: {deny: [AF_INET6, packet]}",
                    ["socket 1 1", "socket 2 2", "socketpair 1 1 0 32:0"],
                    ["socket 10 1", "socket 17 2", f"socket {UPPER | 10} 1"]),
    "allow family": ("socket_families: {allow: [pf_local, 2]}",
                     ["socket 1 1", f"socket {UPPER | 2} 1"], ["socket 16 3", "socket 99 1"]),
    "deny ioctl": ("ioctls: {deny: [TIOCSTI, FS_IOC_SETFLAGS, SIOCSIF*], deny_except: SIOCSIFMTU}",
                   [f"ioctl -1 {TCGETS}", f"ioctl -1 {TIOCSTI + 1}", "ioctl -1 0x8922"],
                   [f"ioctl -1 {TIOCSTI}", f"ioctl -1 {UPPER | TIOCSTI}", "ioctl -1 0x8914",
                    f"ioctl -1 {SETFLAGS}", f"i386 ioctl -1 {SETFLAGS_32}"]),
    "allow ioctl": ("ioctls: {allow: [TCGETS, '0x1234']}",
                    [f"ioctl -1 {TCGETS}", f"ioctl -1 {UPPER | 0x1234}"],
                    [f"ioctl -1 {TIOCSTI}", "i386 ioctl -1 0x1235"]),
    "deny clone flag": ("clone_flags: {deny: CLONE_NEWUSER|newnet}",
                        [BAD_THREAD, f"unshare {FS}"],
                        [BAD_USER, f"unshare {NEWNET}", f"i386 {BAD_USER}"]),
    "allow clone flag": ("clone_flags: {allow: CLONE_THREAD}",
                         [f"clone {THREAD | 17}"], [BAD_USER, f"unshare {NEWNET}"]),
    "fork": ("deny: fork", [BAD_THREAD], ["clone 17", "fork"]),
    "unshare": ("deny: unshare", [BAD_THREAD], [BAD_USER, f"unshare {FS}"]),
    "rmdir": ("deny: rmdir", ["unlinkat -100 absent 0"], ["unlinkat -100 absent 0x200"]),
    "creat": ("deny: creat", ["open absent/f 1"], ["openat -100 absent/f 0x41"]),
    "setrlimit": ("deny: setrlimit", ["prlimit64 0 4 0 64:0"], ["prlimit64 0 4 64:0,0 0"]),
    "dup": ("deny: dup2+dup", ["fcntl 0 1"], ["fcntl 0 1030 9", "dup3 0 9"]),
}
