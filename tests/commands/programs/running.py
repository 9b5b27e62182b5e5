"""The executor, seen through `trapline run`."""
import re

from harness import OPEN_FAULTY, default_kernel, faulty, long, main, refused, trapline, write

PIPE = "pipe2(&AUTO={<r0=>-1, <r1=>-1}, 0)\n"
CREATE = "r0 = openat(-100, &AUTO='./file0\\x00', 0xc2, 0x180)\n"  # O_CREAT | O_EXCL | O_RDWR


def run(programs, *options):
    text = "".join(f"# program {number}\n{program}" for number, program in enumerate(programs, 1))
    done = trapline("run", write("test.prog", text), default_kernel(), *options)
    return [re.findall(r"  # (?:= )?(?:-1 )?(.*)", part)
            for part in done.stdout.split("\n\n")], done


def test_results_feed_later_calls():
    [results], done = run([PIPE + "write(r1, &AUTO='hello', 5)\nread(r0, &AUTO=\"\"/9, 9)\n"
                           "close(r1)\nclose(r1)\n"])
    assert results == ["0", "5", "5", "0", "EBADF (Bad file descriptor)"]
    trapline("fuzz", "--dry-run", "--seeds", write("again.prog", done.stdout))


def test_blocked_and_async_calls():
    read = "read(r0, &AUTO=\"\"/9, 9)"
    results, _ = run([PIPE + read + "\ngetppid()\n",
                      PIPE + read + " (async)\nwrite(r1, &AUTO='abc', 3)\n",
                      PIPE + read + " (async)\n",
                      "nanosleep(&AUTO={0, 50000000}, 0)\n"])
    cut_short = "EINTR (it blocked, and was cut short)"
    assert results == [["0", cut_short, "1"], ["0", "3", "3"], ["0", cut_short], ["0"]]


def test_one_worker_runs_many_programs_and_tidies_up():
    queue = "msgget(5, 0x780)\n"  # IPC_CREAT | IPC_EXCL
    page = "&(0x7f0000800000/0x1000)=nil, 0x1000"
    untidy = f"getpid()\n{CREATE}{queue}getrandom$pages({page}, 0)\nmunmap({page})\n"
    dropping = ("setuid$root()\ngetuid() (async)\ngetgid() (unprivileged)\ngetuid() (async)\n"
                "getgroups(0, 0)\nsetuid$root() (unprivileged)\nchroot$same()\n")
    (first, second, _, third, dropped, after), _ = run(
        [untidy, untidy, "umask(0x3f)\n", "getpid()\numask(0)\n", dropping, "getuid()\n"])
    assert first[1] == "3" and first[2].isdigit() and first[3] == "4096"
    assert second[:2] == first[:2] and second[2].isdigit() and second[3] == "4096"
    assert third[0] != first[0] and third[1] != "63"
    assert [result[:5] for result in dropped] == ["0", "0", "65534", "65534", "0", "EPERM", "EPERM"]
    assert after == ["0"]


def test_worker_survives_or_is_replaced():
    unmap_arguments = ("munmap(&(0x7f0000000000/0x10000)=nil, 0x10000)\n"
                       + CREATE.replace("&AUTO", "&(0x7f0000000000)"))
    block_every_signal = "rt_sigprocmask(2, &AUTO=-1, 0, 8)\npause()\n"
    results, done = run([unmap_arguments, "kill(0, 9)\ngetppid()\n", "kill(0, 19)\n",
                         block_every_signal, CREATE])
    assert results == [["0", "EFAULT (Bad address)"], ["no result"] * 2, ["no result"],
                       ["0", "no result"], ["3"]]
    assert done.stderr.count("died or got stuck") == 3


def test_coverage_belongs_to_the_call():
    # The sleep lets interrupts and other tasks run, which must add nothing.
    sleep = "nanosleep(&AUTO={0, 300000000}, 0)\n"
    [results], _ = run(["getppid()\n" * 9 + sleep + CREATE], "--coverage", "emulator")
    edges = [int(re.search(r"(\d+) edges", result)[1]) for result in results]
    assert 10 < sorted(edges[:9])[4] < 100 and len(set(edges[:9])) <= 3
    assert edges[9] < 900 and edges[10] > 300


def test_guest_options_reach_the_guest():
    def show(path):
        return (f"r0 = openat(-100, &AUTO='{path}\\x00', 0, 0)\n"
                "read(r0, &AUTO=\"\"/999, 999)\n")
    paths = ["/sys/devices/system/cpu/online", "/sys/class/dmi/id/product_name",
             "/sys/module/kernel/parameters/pause_on_oops", "/sys/class/net/eth0/address"]
    results, _ = run(map(show, paths), "--cpus", 2, "--memory", "300M", "--append",
                     "pause_on_oops=12345", "--qemu-args", "-smbios 'type=1,product=a b'")
    assert [result[1][:5] for result in results] == ["4", "4", "6", "EBADF"]


def test_console_text_stays_text():
    _, done = run([OPEN_FAULTY + "ioctl$FAULTY_SAY(r0, AUTO)\n"], *faulty())
    assert "?]0;title? WARNING: CPU" in done.stderr and "\033" not in done.stderr


@long
def test_log_of_syzkaller():
    log = ("09:14:02 executing program 3:\n" + PIPE + "[    9.000001] a console's line\n"
           "write(r1, &AUTO=ANY=[@ANYBLOB='abc', @ANYRES32=r0], AUTO)\n")
    done = trapline("run", write("log0", log), default_kernel())
    assert re.findall(r"  # = (.*)", done.stdout) == ["0", "7"]


@long
def test_log_that_runs_in_part_is_inconclusive():
    log = write("log0", "executing program 0:\nsyz_frob()\nexecuting program 1:\ngetppid()\n")
    done = trapline("run", log, default_kernel(), status=3)
    assert "getppid()  # = 1" in done.stdout
    assert "log0:2:1: unknown call" in done.stderr and "only 1 of the log's 2" in done.stderr


def test_bad_program():
    refused("run", write("bad.prog", "getpid()\n\ngetpdi()\n"), saying=["bad.prog:3:1", "getpid"])


main(globals())
