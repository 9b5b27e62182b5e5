"""scenes.py SCENE: makes calls, and leaves in expected.json the events that they must be."""
import ctypes
import errno
import fcntl
import json
import os
import signal
import socket
import struct
import sys
import threading
from socket import AF_INET, AF_INET6, AF_NETLINK, AF_UNIX, SOCK_DGRAM, SOCK_RAW, SOCK_STREAM

LIBC = ctypes.CDLL(None)
CLONE_NEWUSER, CLONE_NEWPID, CLONE_NEWNET, CLONE_INTO_CGROUP = 1 << 28, 1 << 29, 1 << 30, 1 << 33
NOOP = struct.pack("IHHII", 16, 1, 0, 0, 0)
expected = []


def expect(call, **fields):
    expected.append({"call": call, **fields})


def ip(host, port):
    if ":" in host:
        return (struct.pack("H", AF_INET6) + struct.pack("!HI", port, 0)
                + socket.inet_pton(AF_INET6, host) + bytes(4)).hex()
    return (struct.pack("H", AF_INET) + struct.pack("!H", port) + socket.inet_aton(host)
            + bytes(8)).hex()


def unix(name):
    return (struct.pack("H", AF_UNIX) + name).hex()


def namespaces():
    return [os.stat(f"/proc/self/ns/{kind}").st_ino
            for kind in ("mnt", "net", "uts", "ipc", "user", "pid", "pid_for_children")]


def address_of(buffer):
    return ctypes.addressof(buffer)


def tcp():
    for family, host in ((AF_INET, "127.0.0.1"), (AF_INET6, "::1")):
        server, client, late = (socket.socket(family) for _ in range(3))
        server.bind((host, 0))
        port = server.getsockname()[1]
        expect("bind", address=ip(host, 0), base="", name="", family=family)
        server.listen()
        client.connect((host, port))
        there, here = ip(host, port), ip(host, client.getsockname()[1])
        expect("connect", kind="socket", inode=os.fstat(client.fileno()).st_ino, family=family,
               type=SOCK_STREAM, protocol=socket.IPPROTO_TCP, network=namespaces()[1],
               address=there, local=here, peer=there, refused=False)
        taken = server.accept()[0]
        expect("accept4", result=taken.fileno(), local=there, peer=here)
        client.send(b"no event")
        server.setblocking(False)
        LIBC.accept4(server.fileno(), None, None, 0)
        server.close()
        late.connect_ex((host, port))
        expect("connect", error=errno.ECONNREFUSED, refused=True, peer="")


def local():
    server, client = socket.socket(AF_UNIX), socket.socket(AF_UNIX)
    server.bind("door")
    expect("bind", base=os.getcwd(), name="door", local=unix(b"door\0"), type=SOCK_STREAM)
    server.listen()
    client.bind("\0guest")
    expect("bind", address=unix(b"\0guest"), base="", name="")
    client.connect(os.path.abspath("door"))
    expect("connect", base="/", name=os.path.abspath("door"), local=unix(b"\0guest"))
    server.accept()
    expect("accept4", family=AF_UNIX, local=unix(b"door\0"), peer=unix(b"\0guest"))
    box, sender = socket.socket(AF_UNIX, SOCK_DGRAM), socket.socket(AF_UNIX, SOCK_DGRAM)
    box.bind("box")
    expect("bind", type=SOCK_DGRAM)
    sender.sendmsg([b"x"], [], 0, "box")
    expect("sendmsg", base=os.getcwd(), name="box", data=None, local=unix(b""), peer="")
    sender.connect("box")
    expect("connect", name="box")
    sender.send(b"no event")


def netlink():
    route = socket.socket(AF_NETLINK, SOCK_RAW, socket.NETLINK_ROUTE)
    generic = socket.socket(AF_NETLINK, SOCK_DGRAM, 16)
    route.send(NOOP)
    expect("sendto", family=AF_NETLINK, type=SOCK_RAW, protocol=0, data=NOOP.hex(), address="",
           result=16, network=namespaces()[1], more_data=False)
    os.write(generic.fileno(), NOOP)
    expect("write", protocol=16, data=NOOP.hex(), base="")
    os.writev(route.fileno(), [NOOP[:3], b"", NOOP[3:]])
    expect("writev", data=NOOP.hex())
    route.sendmsg([NOOP * 700, NOOP * 700])
    expect("sendmsg", data=(NOOP * 1024).hex(), more_data=True, address="")
    bodies = [ctypes.create_string_buffer(NOOP * n, 16 * n) for n in (1, 2)]
    vectors = [(ctypes.c_size_t * 2)(address_of(body), len(body)) for body in bodies]
    messages = b"".join(struct.pack("8Q", 0, 0, address_of(each), 1, 0, 0, 0, 0)
                        for each in vectors)
    LIBC.sendmmsg(route.fileno(), ctypes.create_string_buffer(messages), 2, 0)
    expect("sendmmsg", data=NOOP.hex(), result=2)
    expect("sendmmsg", data=(NOOP * 2).hex())
    LIBC.write(route.fileno(), ctypes.c_void_p(8), 16)
    expect("write", data=None, error=errno.EFAULT)


def streams():
    """Each way in which a socket whose writes matter gets to be a standard stream."""
    datagrams = socket.socket(AF_INET, SOCK_DGRAM)
    datagrams.bind(("127.0.0.1", 0))
    expect("bind")
    datagrams.connect(datagrams.getsockname())
    expect("connect")
    for land in (lambda fd: os.dup2(fd, 0), lambda fd: os.dup2(fd, 0, False), LIBC.dup,
                 lambda fd: fcntl.fcntl(fd, fcntl.F_DUPFD, 0),
                 lambda fd: fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, 0)):
        os.close(0)
        land(datagrams.fileno())
        os.write(0, b"x")
        expect("write", protocol=socket.IPPROTO_UDP, peer=ip(*datagrams.getsockname()), data=None)
        os.dup2(2, 0)
    go = threading.Event()
    other = threading.Thread(target=lambda: go.wait() and os.write(0, NOOP))
    other.start()
    os.close(0)
    LIBC.socket(AF_NETLINK, SOCK_RAW, 0)
    go.set()
    other.join()
    expect("write", data=NOOP.hex(), pid=os.getpid())
    if not (child := os.fork()):
        os._exit(os.write(0, NOOP))
    os.waitpid(child, 0)
    expect("write", data=NOOP.hex(), pid=child)


def files():
    os.write(os.open("other", os.O_WRONLY | os.O_CREAT), b"no event")
    expect("openat", kind="file", inode=os.stat("other").st_ino, reached=os.path.abspath("other"))
    os.dup2(os.open("followed", os.O_WRONLY), 1)
    expect("openat", flags=os.O_WRONLY | os.O_CLOEXEC)
    os.write(1, b"x")
    expect("write", kind="file", base=os.path.abspath("followed"), name="", result=1, data=None)
    kinds = {"folder": os.open(".", os.O_RDONLY), "device": os.open("/dev/null", os.O_RDONLY),
             "pipe": os.pipe()[0], "other": LIBC.eventfd(0, 0), "none": 999,
             "process": os.pidfd_open(os.getpid())}
    for kind, fd in kinds.items():
        LIBC.fchdir(fd)
        expect("fchdir", kind=kind, target=os.getpid() if kind == "process" else 0)
    LIBC.syscall(1000, *map(ctypes.c_long, (1, 2, 3, 4, 5, 1 << 40)))
    expect("syscall_0x3e8", arguments=[1, 2, 3, 4, 5, 1 << 40], error=errno.ENOSYS, kind="none")


def memory():
    os.memfd_create("name")
    expect("memfd_create", data=b"name".hex())
    link_query = ctypes.create_string_buffer(struct.pack("II", 10, 0))
    any_socket = socket.socket(AF_INET, SOCK_DGRAM)
    fcntl.ioctl(any_socket, 0x8946, struct.pack("16sQ16x", b"lo", address_of(link_query)))
    expect("ioctl", flags=0x8946, data="0a000000")
    fcntl.ioctl(any_socket, 0x8913, struct.pack("16s24x", b"lo"))
    expect("ioctl", flags=0x8913, data=None)
    LIBC.syscall(435, struct.pack("11Q", CLONE_INTO_CGROUP, *[0] * 9, 999), 88)
    expect("clone3", flags=CLONE_INTO_CGROUP, error=errno.EBADF)


def processes():
    os.setpgid(0, 0)
    LIBC.prctl(15, b"renamed")
    if not (child := os.fork()):
        os.kill(os.getpid(), signal.SIGTERM)
    os.waitpid(child, 0)
    expect("clone", result=child, pid=os.getpid(), group=os.getpid(), comm="renamed",
           namespaces=namespaces())
    expected.append({"call": "", "pid": child, "status": signal.SIGTERM})
    older, before = socket.socket(AF_NETLINK, SOCK_RAW), namespaces()
    LIBC.unshare(CLONE_NEWUSER | CLONE_NEWNET)
    assert namespaces()[1] != before[1]
    expect("unshare", namespaces=namespaces())
    older.send(NOOP)
    expect("sendto", namespaces=namespaces(), network=before[1])
    socket.socket(AF_NETLINK, SOCK_RAW).send(NOOP)
    expect("sendto", network=namespaces()[1])


def samples():
    for i in range(70):
        os.getsid(0)
        os.close(os.open(".", os.O_RDONLY))
        if i < 64:
            expect("getsid", sample=True)
        expect("openat", sample=False, kind="folder", reached=os.getcwd())


os.umask(0o22)
globals()[sys.argv[1]]()
os.umask(0o22)
with open("expected.json", "w") as out:
    json.dump(expected, out)
