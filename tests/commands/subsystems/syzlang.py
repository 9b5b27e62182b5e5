"""The pseudo-calls that syzkaller's descriptions use, each held to what it does in a guest."""
import re
import struct
from ipaddress import ip_address
from pathlib import Path

from harness import (OPEN_FAULTY, default_kernel, faulty, fuzz, generic_kernel, long, main, rows,
                     run_programs, write)

DESCRIPTIONS = """
resource word[int64]
type bytes_in ptr[in, array[int8]]
syz_create_resource$word(value intptr) word
syz_create_resource$name(name ptr[in, filename]) word
syz_io_uring_setup$old(size int32, params bytes_in, rings ptr[out, word], sqes ptr[out, word]) fd
syz_io_uring_submit$old(rings word, sqes word, request bytes_in)
syz_io_uring_complete$old(rings word) fd
syz_clone3$raw(args ptr[in, array[int64, 8]], size bytesize[args]) pid
open$at(name word, flags int32, mode int32) fd
bind$raw(fd fd, address bytes_in, size len[address])
wait4$raw(pid pid, status const[0], flags const[0], usage const[0]) (timeout[3000])
read$slow(fd fd, to buffer[out], size len[to]) (timeout[3000])
mmap$run(at vma, size len[at], prot const[3], flags const[0x11], fd fd, offset const[0]) word
"""
ANY_NUMBER = r"\d+|0x\w+"


def check(cases, *options):
    """Each line of a case ends with a pattern for its result, after `->`, or else succeeds."""
    programs = [[line.strip().partition(" -> ") for line in case.strip().splitlines()]
                for case in cases]
    results = run_programs(["".join(f"{call}\n" for call, _, _ in lines) for lines in programs],
                           *options, "--catalog", write("d.txt", DESCRIPTIONS))
    wrong = [(index, call[:50], result)
             for index, (lines, outcomes) in enumerate(zip(programs, results, strict=True))
             for (call, _, wanted), result in zip(lines, outcomes, strict=True)
             if not re.fullmatch(wanted or ANY_NUMBER, result)]
    assert not wrong, wrong


PROCESSES = ["""
    a = syz_open_procfs(0, 'comm')
    write(a, 'abc') -> 3
    b = syz_open_procfs(-1, 'comm')
    read(b, ""/64) -> 4
    t = gettid()
    syz_open_procfs(t, 'ns/net')
    syz_open_procfs(1, 'comm') -> ENOENT
    syz_open_procfs(0, 0) -> EFAULT
    """, """
    m = open$pty('/dev/ptmx', 0x102)
    syz_open_pts(m, 0x102) -> EIO
    ioctl$unlock_pty(m)
    s = syz_open_pts(m, 0x102)
    write(s, 'ab') -> 2
    read$slow(m, ""/9) -> 2
    syz_open_pts(0, 2) -> ENOTTY
    """, """
    c = syz_clone(0x111, 0, 0, 0, 0, 0)
    syz_pidfd_open(c, 0)
    wait4$raw(c)
    d = syz_clone3$raw([0x100, 0, 0, 0, 17, 0x1000, 0x1000])
    wait4$raw(d)
    syz_clone3(0, 64) -> EFAULT
    syz_clone3(&AUTO, 4096) -> E2BIG
    syz_pidfd_open(1, 0) -> EPERM
    """, """
    n = syz_create_resource$name('./file0')
    syz_memcpy_off(n, 2, 'xyz', 1, 2) -> 0
    open$at(n, 0x42, 0600)
    open('./yzle0', 0, 0)
    syz_memcpy_off(0, 8, 'x') -> EFAULT
    syz_pkey_set(0, 3) -> EINVAL
    syz_btf_id_by_name('vfs_read')
    syz_btf_id_by_name('task_struct') -> ENOENT
    """]


def sqe(opcode, user_data, address="0"):
    start = struct.pack("<BBHiQ", opcode, 0, 0, -100, 0).hex()
    end = struct.pack("<IIQ", 0, 0, user_data).hex()
    return f'&AUTO=ANY=[@ANYBLOB="{start}", @ANYRES64={address}, @ANYBLOB="{end}"/104]'


def ring_case(flags):
    """A ring of one entry, so that the second request wraps around."""
    return f"""
    f = syz_io_uring_setup(1, {{0, 0, {flags}}}, &AUTO=<p=>0, &AUTO=<r=>0, &AUTO=<s=>0) -> 3
    syz_io_uring_complete(p, r) -> EAGAIN
    syz_io_uring_submit(p, r, s, {sqe(18, 1)}) -> 0
    io_uring_enter(f, 1, 1, 1) -> 1
    syz_io_uring_complete(p, r) -> EFAULT
    n = syz_create_resource$name('/dev/null')
    syz_io_uring_submit(p, r, s, {sqe(18, 0x12345, "n")}) -> 0
    io_uring_enter(f, 1, 1, 1) -> 1
    syz_io_uring_complete(p, r) -> 4
    syz_io_uring_modify_offsets(p, r, 80, 1) -> 0
    syz_io_uring_complete(p, r) -> 4
    syz_io_uring_modify_offsets(p, r, 120, 1) -> EINVAL
    syz_io_uring_submit(p, s, s, {sqe(0, 0)}) -> EINVAL
    """


RINGS = [ring_case(0), ring_case(0xc00), f"""
    f = syz_io_uring_setup$old(4, ""/120, &AUTO=<r=>0, &AUTO=<s=>0) -> 3
    syz_io_uring_submit$old(r, s, {sqe(0, 0x23456)}) -> 0
    io_uring_enter(f, 1, 1, 1) -> 1
    syz_io_uring_complete$old(r) -> 0
    syz_io_uring_setup$old(4, ""/120, 0, 0) -> EFAULT
    """]


def checksum(data):
    total = sum(struct.unpack(f">{len(data) // 2}H", data)) % 0xffff
    return struct.pack(">H", 0xffff - total)


def frame(own, peer, protocol, payload, sum_at):
    """A frame for the kernel, at the addresses that syzkaller's descriptions give it."""
    ends = ip_address(peer).packed + ip_address(own).packed
    covered = ends + struct.pack(">HH", protocol, len(payload)) + payload
    payload = payload[:sum_at] + checksum(covered) + payload[sum_at + 2:]
    if ":" in own:
        header = struct.pack(">HIHBB", 0x86dd, 6 << 28, len(payload), protocol, 64)
    else:
        start = struct.pack(">HHIBB", 0x4500, 20 + len(payload), 0, 64, protocol)
        header = b"\x08\x00" + start + checksum(start + ends)
    return '"' + (b"\xaa" * 11 + b"\xbb" + header + ends + payload).hex() + '"'


def packet_case(family, own, peer):
    address = (struct.pack("<H", family) + struct.pack(">H", 9000)
               + (ip_address(own).packed + bytes(8) if family == 2 else bytes(24))).hex()
    datagram = frame(own, peer, 17, struct.pack(">HHHH", 1, 9000, 12, 0) + b"ping", 6)
    syn = frame(own, peer, 6, struct.pack(">HHIIHHI", 1, 9000, 0x1000, 0, 0x5002, 512, 0), 16)
    return f"""
    u = socket({family}, 0x802, 0)
    bind$raw(u, "{address}") -> 0
    syz_emit_ethernet(AUTO, {datagram}, [0, 2, 20, 10]) -> 30
    syz_emit_ethernet(AUTO, {datagram}, 0)
    read(u, ""/9) -> 4
    read(u, ""/9) -> EAGAIN
    t = socket({family}, 1, 0)
    bind$raw(t, "{address}") -> 0
    listen(t, 1)
    syz_extract_tcp_res() -> EAGAIN
    syz_emit_ethernet(AUTO, {syn}, 0)
    syz_extract_tcp_res([0, <a=>0], 0, 5) -> 0
    syz_create_resource$word(a) -> {0x1006}|0x1006
    """


PACKETS = [packet_case(2, "172.20.20.170", "172.20.20.187"),
           packet_case(10, "fe80::aa", "fe80::bb")]


def test_processes_rings_and_packets():
    check(PROCESSES + RINGS + PACKETS, default_kernel())


@long
def test_protection_keys():
    check(["""
    k = pkey_alloc(0, 0)
    pkey_mprotect(&(0x7f0000200000/0x1000), 0x1000, 3, k)
    syz_pkey_set(k, 2) -> 0
    getrandom(&(0x7f0000200000)=""/8, 8, 0) -> EFAULT
    syz_pkey_set(k, 0) -> 0
    getrandom(&(0x7f0000200000)=""/8, 8, 0) -> 8
    """], default_kernel(), "--qemu-args", "-cpu max")


MACHINE = "k = open$kvm()\nm = ioctl$KVM_CREATE_VM(k)\n"
MAP_RUN = "r = mmap$run(&(0x7f0000100000/0x1000), AUTO, 3, 0x11, c)\n"
EXIT_IO, EXIT_HLT = 2, 5


def runs_to(*reasons):
    return "".join(f"ioctl$KVM_RUN(c)\nsyz_kvm_assert_syzos_kvm_exit(r, {n})\n" for n in reasons)


def processor_case(kind, flags, code, *reasons):
    return (f"{MACHINE}c = ioctl$KVM_CREATE_VCPU(m)\n{MAP_RUN}syz_kvm_setup_cpu(m, c, "
            f'&(0x7f0000200000/0x18000), {{{kind}, "{code}", AUTO}}, 1, {flags})\n'
            + runs_to(*reasons))


def commands_case(commands, steps):
    text = b"".join(struct.pack("<QQ", number, 16 + len(data)) + data for number, data in commands)
    return (f"{MACHINE}v = syz_kvm_setup_syzos_vm(m, &(0x7f0000400000/0x400000))\n"
            f'c = syz_kvm_add_vcpu(v, {{0, "{text.hex()}", AUTO}})\n{MAP_RUN}{steps}')


def reports(*values):
    return "".join(f"ioctl$KVM_RUN(c)\nsyz_kvm_assert_syzos_uexit(c, r, {n})\n" for n in values)


def words(*values):
    return struct.pack(f"<{len(values)}Q", *values)


@long
def test_kvm():
    # Each skips the `out` unless its immediate has the size that the mode gives it.
    narrow, wide, widest = "b80000e680", "b80000f4f4e680", "48b80000f4f4f4f4f4f4e680"
    report = bytes.fromhex("48890425000104" "00c3")  # mov [0x40100], rax; ret
    lstar = 0xc0000082
    check([
        *(processor_case(8, flags, narrow, EXIT_IO, EXIT_HLT) for flags in (0, 4)),
        processor_case(16, 0, narrow, EXIT_IO, EXIT_HLT),
        *(processor_case(32, flags, wide, EXIT_IO, EXIT_HLT) for flags in (0, 1, 3, 9)),
        *(processor_case(64, flags, widest, EXIT_IO, EXIT_HLT) for flags in (0, 8)),
        processor_case(64, 0, "0f20c0e680", EXIT_IO),  # mov rax, cr0
        processor_case(64, 8, "0f20c0e680", EXIT_HLT),
        processor_case(8, 16, "0f20c0e680", EXIT_HLT),
        commands_case([(0, words(7)), (101, words(lstar, 0x1234)), (102, words(lstar)),
                       (10, report), (103, words(2, 0x55)), (10, b"\x0f\x20\xd0" + report),
                       (104, words(1, 0x66)), (10, b"\x0f\x21\xc8" + report),
                       (200, words(0x80, 2)), (10, b"\xcd\x80\xc3"), (106, words(0x80, 2, 1))],
                      reports(7, 0x1234, 0x55, 0x66, -2) + runs_to(EXIT_IO) + reports(-1)
                      + "syz_kvm_assert_syzos_uexit(c, r, 7) -> EDOM\n"
                      "syz_kvm_assert_syzos_kvm_exit(r, 2) -> EDOM\n"
                      "syz_kvm_add_vcpu(9, &AUTO) -> EINVAL"),
    ], generic_kernel())


@long
def test_nvme_target_answers():
    connect = struct.pack("<BBBBI", 0, 0, 128, 0, 128).hex()
    check([f'n = syz_socket_connect_nvme_tcp()\nwrite(n, "{connect}"/128) -> 128\n'
           'read$slow(n, ""/256) -> 128'] * 2, generic_kernel())


@long
@rows({"raw data": ("ANY",), "condition": ("@value",)})
def test_crash_of_a_seed_is_reproduced(form):
    """The ring opens the faulty device, so repro.c needs the pseudo-calls and the data."""
    described = write("d.txt", DESCRIPTIONS + """
syz_io_uring_submit$open(p word, r word, s word, request ptr[in, opening])
ioctl$WARN(fd fd, cmd const[0x4601])
opening {
    opcode int8[0:18]
    rest array[const[0, int8], 15]
    name word (if[value[opcode] == 18])
    flags const[0, int64]
    mark const[0x12345, int64]
    end array[const[0, int8], 24]
} [packed]
""")
    argument = sqe(18, 0x12345, "n") if form == "ANY" else '{18, "", @value=n}'
    device = re.findall(r"/dev/\w+", OPEN_FAULTY)[0]
    seed = write("seed.prog", f"""
f = syz_io_uring_setup(1, &AUTO, &AUTO=<p=>0, &AUTO=<r=>0, &AUTO=<s=>0)
n = syz_create_resource$name('{device}')
syz_io_uring_submit$open(p, r, s, {argument})
io_uring_enter(f, 1, 1, 1)
d = syz_io_uring_complete(p, r)
ioctl$WARN(d)
""")
    [crash] = fuzz(default_kernel(), *faulty()[:2], "--catalog", described, "--seeds", seed,
                   "-c", "syz_*$open,syz_*$name,ioctl$WARN,io_uring_enter", "--no-workloads",
                   "-N", 50, "--stop-on-crash", status=1)["crashes"]
    assert form in Path(crash["dir"], "repro.prog").read_text()
    assert "repro.c crashed 3 of 3" in Path(crash["dir"], "repro.log").read_text()


main(globals())
