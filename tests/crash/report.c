#include "crash/parse/scan.h"

#include "base/rng.h"
#include "crash/parse/rustname.h"
#include "crash/saved/saved.h"

#include <string.h>

#define TRACE(frames) "Call Trace:\n <TASK>\n" frames " </TASK>\n"
#define AT(function) " " function "+0x1/0x9\n"
#define RIP(function) "RIP: 0010:" function "+0x1/0x9\n"
#define CALL AT("do_syscall_64")
#define WARN_IN(function, callers)                                                                 \
	"WARNING: CPU: 0 PID: 1 at a.c:1" AT(function) RIP(function) TRACE(callers)
#define WARN(function) WARN_IN(function, CALL)
#define PANIC "Kernel panic - not syncing: "
#define NMI PANIC "NMI: Not continuing\nCall Trace:\n <NMI>\n" AT("nmi_panic") AT("exc_nmi")
#define STOPPED "trapline: the kernel stopped answering\n"
#define UNKILLABLE "trapline: a worker cannot be killed\n"
#define END "---[ end trace 0000000000000000 ]---\n"
#define KILLED_INIT PANIC "Attempted to kill init! exitcode=0x9\n" TRACE(AT("do_exit"))
#define RULE "=====================================================\n"
#define ACCESS " to 0xffff0000 of 4 bytes by task 1 on cpu 0:\n"
#define HELD "unregister_netdevice: waiting for veth0 to become free. Usage count = 2\n"
#define TEN(text) text text text text text text text text text text

/* clang-format off */
#define RACE(type, sides, first, second) \
	"BUG: KCSAN: " type " in " sides "\n\nwrite" ACCESS first "\nread" ACCESS second RULE
#define KMSAN(function) "BUG: KMSAN: kernel-infoleak in" AT("_copy_to_user") AT("_copy_to_user") \
	AT(function) "\nUninit was created at:\n" AT("h") RULE "after\n"
#define RUST(frames) "rust_kernel: panicked at pen.rs:4:9:\nwhy\n" \
	"kernel BUG at rust/helpers/bug.c:7!\n" RIP("rust_helper_BUG") TRACE(frames)
#define REDZONE "[Right Redzone overwritten] 0x1\n" \
	"BUG kmalloc-rnd-07-64 (Not tainted): Object corrupt\n"
#define OLD_SLAB "Slab corruption (Not tainted): kmalloc-64 start=ffff0000, len=64\n"
#define LEAKS "kmemleak: 2 new suspected memory leaks (see /sys/kernel/debug/kmemleak)\n"
#define LEAK(function) "unreferenced object 0xffff0000 (size 8):\n" \
	"  comm \"a\", pid 1, jiffies 2\n  backtrace (crc 1):\n" AT("__kmalloc_noprof") AT(function)

static const struct log_case {
	const char *name, *log;
	const char *titles; /* of all its reports, with | between them */
	const char *kept, *dropped; /* in the first one's text, and not in it */
} cases[] = {
	{ "compiler-suffix", "Oops: divide error: 0000 [#1]\r\nRIP: 0010:f.isra.0+0x1/0x9 [m]\r\n",
	  .titles = "divide error in f" },
	{ "caller-id", "[    1.000000][  T12] " PANIC "x\n", .titles = "panic: x" },
	{ "new-warning", "WARNING: mm/a.c:7 at f+0x1/0x9, CPU#1: init/9\n" RIP("f") TRACE(CALL),
	  .titles = "WARNING in f" },
	{ "cut-off", "WARNING: CPU: 0 PID: 1 at a.c:1 f.cold+0x1/0x9\n", .titles = "WARNING in f" },
	{ "message", "before\n------------[ cut here ]------------\nwhy\n" WARN("f") "after\n",
	  "WARNING in f", "why\nWARNING", "after" },
	{ "two", WARN("f") WARN("g"), "WARNING in f|WARNING in g", .dropped = "g+" },
	{ "panic-on-warn", WARN("f") PANIC "kernel: panic_on_warn set ...\n" TRACE(AT("g")),
	  "WARNING in f", .dropped = "panic" },
	{ "only-the-panic", PANIC "Fatal exception\n", .titles = "panic: Fatal exception" },
	{ "other-panic", WARN("f") PANIC "x\n" TRACE(AT("g")),
	  .titles = "WARNING in f|panic in g" },
	{ "next-boot", "list_del corruption\nLinux version 6.1\n" WARN("f"),
	  .titles = "list corruption|WARNING in f" },
	{ "fortify-twice", "memcpy: detected buffer overflow: 9\n" WARN("f")
	  "kernel BUG at lib/string_helpers.c:1!\nOops: invalid opcode: 0000 [#1]\n" TRACE(AT("f")),
	  .titles = "detected buffer overflow in f" },
	{ "two-tasks",
	  "[1.0][ T1] BUG: scheduling while atomic: a/1\n[1.0][ T2] kernel BUG at a:1!\n"
	  "[1.0][ T1] Call Trace:\n[1.0][ T2] Call Trace:\n[1.0][ T2] " AT("g") "[1.0][ T1] "
	  AT("f"), "BUG: scheduling while atomic in f|BUG in g", .dropped = "g+" },
	{ "no-end-mark", "BUG: spinlock bad magic on CPU#0\nCall Trace:\n" AT("f") TEN("a\nb\nc\n"),
	  "BUG: spinlock bad magic in f", .dropped = "a\n" },
	{ "old-slab",
	  "BUG dentry (Not tainted): Poison overwritten\nINFO: Freed in kvfree+0x1/0x9\n"
	  AT("f") TEN(TEN("Object 0000: 6b\nPadding 0000: 5a\n")) TRACE(AT("g")),
	  "slab corruption: Poison overwritten in f", .kept = "g+" },
	{ "both-redzones", "[Left Redzone overwritten] 0x1\n[Right Redzone overwritten] 0x2\n"
	  "BUG a (Not tainted): Object corrupt\n" TRACE(AT("kfree") AT("f")),
	  .titles = "slab corruption: Redzone overwritten in f" },
	{ "recursion", "BUG: TASK stack guard page was hit\n" RIP("leaf") TRACE(TEN(AT("g")
	  AT("f"))), .titles = "stack guard page was hit in f" },
	{ "only-helpers", "kernel BUG at a:1!\n" RIP("kfree") TRACE(AT("rcu_do_batch")
	  AT("kthread")), .titles = "BUG in kfree" },
	{ "below-the-timer",
	  "rcu: INFO: rcu_sched self-detected stall on CPU\nCall Trace:\n <IRQ>\n"
	  AT("rcu_dump_cpu_stacks") AT("update_process_times") AT("hrtimer_interrupt") " </IRQ>\n"
	  RIP("_raw_spin_lock") AT("f"), .titles = "RCU stall in f" },
	{ "lock-history", "WARNING: possible circular locking dependency detected\n-> #1 (a):\n"
	  AT("g") "\nstack backtrace:\n" TRACE(AT("check_noncircular") AT("__mutex_lock") AT("f")),
	  .titles = "WARNING: possible circular locking dependency detected in f" },
	{ "irq-lock-order", "WARNING: SOFTIRQ-safe -> SOFTIRQ-unsafe lock order detected\n"
	  TRACE(AT("lock_acquire") AT("_raw_spin_lock") AT("f")),
	  .titles = "WARNING: SOFTIRQ-safe -> SOFTIRQ-unsafe lock order detected in f" },
	{ "exit-with-lock", "WARNING: a/7 still has locks held!\n"
	  " #0: ffff (b){+.+.}-{3:3}, at: f+0x1/0x9\n" TRACE(AT("do_exit")),
	  .titles = "WARNING: still has locks held in f" },

	{ "kill-init", WARN("f") KILLED_INIT,
	  .titles = "WARNING in f|panic: Attempted to kill init" },
	{ "oops-in-init", "Oops: 0000 [#1]\n" RIP("f") TRACE(CALL) END KILLED_INIT,
	  .titles = "oops in f" },
	{ "panic-of-next-boot", WARN("f") "Linux version 6.1\n" PANIC "Fatal exception\n",
	  .titles = "WARNING in f|panic: Fatal exception" },
	{ "panic-with-no-stack", PANIC "VFS: Unable to mount root fs on unknown-block(8,1)\n",
	  .titles = "panic: VFS: Unable to mount root fs on unknown-block" },
	{ "only-the-file", "kernel BUG at fs/a.c:7!\n", .titles = "BUG in fs/a.c" },
	{ "address-in-heading", "BUG: Dentry ffffa888000000e0{i=1,n=a} still in use\n"
	  TRACE(AT("f")), .titles = "BUG: Dentry in f" },
	{ "old-lockdep", "[ INFO: possible recursive locking detected ]\n" TRACE(AT("f")),
	  .titles = "WARNING: possible recursive locking detected in f" },
	{ "old-frames", "BUG: unable to handle kernel paging request at ffff0000\n"
	  "RIP: 0010:[<ffffffff81000001>]  [<ffffffff81000001>] memcpy+0x1/0x9\nCall Trace:\n"
	  " [<ffffffff81000001>] ?" AT("g") " <IRQ>  [<ffffffff81000001>]" AT("f"),
	  .titles = "unable to handle kernel paging request in f" },
	{ "unknown-handler", "WARNING: CPU: 0 PID: 1 at a.c:1" AT("f") TRACE(AT("new_handler")
	  AT("f")), .titles = "WARNING in f" },
	{ "decoded", "BUG: kernel NULL pointer dereference\nRIP: 0010:memcpy (lib/m.S:3)\n"
	  TRACE("? g (a.c:1) pen\nf.isra.0 (./b.h:1 (discriminator 2) a.c:9) pen\n"),
	  .titles = "NULL pointer dereference in f" },
	{ "inlined", "BUG: KASAN: slab-use-after-free in g a.h:1 [inline]\n"
	  "BUG: KASAN: slab-use-after-free in f+0x1/0x9 a.c:2\nRead of size 1 at addr 0\n"
	  TRACE(" kasan_report+0x1/0x9 r.c:1\n g a.h:1 [inline]\n f+0x1/0x9 a.c:2\n") RULE,
	  .titles = "KASAN: slab-use-after-free Read in f" },

	{ "kasan-tags", "BUG: KASAN: invalid-access in" AT("f") "Write at addr f0ff0000\n"
	  RULE, .titles = "KASAN: invalid-access Write in f" },
	{ "kmsan-twice", KMSAN("f") KMSAN("g"),
	  "KMSAN: kernel-infoleak in f|KMSAN: kernel-infoleak in g", .dropped = "after" },
	{ "race-both-ways", RACE("data-race", "f / g", AT("f"), AT("g"))
	  RACE("data-race", "g.cold [m] / f", AT("g.cold"), AT("f")) RACE("data-race", "f / h",
	  AT("f"), AT("h")), .titles =
	  "KCSAN: data-race in f / g|KCSAN: data-race in f / g|KCSAN: data-race in f / h" },
	{ "race-in-helpers", RACE("data-race", "memcpy / memcpy", AT("memcpy") AT("g"), AT("memcpy")
	  AT("f")), .titles = "KCSAN: data-race in f / g" },
	{ "race-assertion", RACE("assert: race", "f / g", AT("g"), AT("f")),
	  .titles = "KCSAN: assert: race in f / g" },
	{ "race-of-unknown-origin", "BUG: KCSAN: data-race in" AT("f") "\nrace at unknown origin, "
	  "with read" ACCESS AT("f") RULE, .titles = "KCSAN: data-race in f" },
	{ "kfence-freed-by-rcu", "BUG: KFENCE: memory corruption in" AT("rcu_do_batch") "\n"
	  AT("rcu_do_batch") "\nallocated by task 1 on cpu 0 at 1.0s:\n" AT("f") RULE,
	  .titles = "KFENCE: memory corruption in f" },
	{ "ubsan-trap", "UBSAN: array index out of bounds at" AT("f")
	  "Oops: invalid opcode: 0000 [#1]\n" RIP("f") TRACE(CALL),
	  .titles = "UBSAN: array index out of bounds in f" },
	{ "cfi", "CFI failure at f+0x1/0x9 (target: g+0x0/0x9; expected type: 0x1)\n" WARN("f"),
	  .titles = "CFI failure in f" },
	{ "debugobjects", WARN_IN("debug_print_object", AT("debug_object_init") AT("__init_work")
	  AT("f")), .titles = "WARNING in f" },
	{ "rust", RUST(AT("_RNvNtCs1_4core9panicking9panic_fmt")
	  " _RNvNtCs1_4core6option13unwrap_failed+0x9/0x9\n _RNvCs2_3pen6refill+0x9/0x9 [pen]\n"),
	  "rust_kernel: panicked in pen::refill", .kept = "panicked at pen.rs:4:9:\nwhy\n" },
	{ "rust-decoded", RUST(" core::panicking::panic_fmt (p.rs:1)\n"
	  " <pen::Pen as kernel::Device>::open::{closure#0} (pen.rs:4) pen\n"),
	  .titles = "rust_kernel: panicked in <pen::Pen as kernel::Device>::open" },

	{ "slab-noticed-by-another", REDZONE TRACE(AT("alloc_debug_processing") AT("kmalloc")
	  AT("g")), .titles = "slab corruption: Redzone overwritten in kmalloc-64" },
	{ "slab-freed-by-rcu", REDZONE TRACE(AT("kfree") AT("rcu_do_batch")),
	  .titles = "slab corruption: Redzone overwritten in kmalloc-64" },
	{ "slab-allocator", REDZONE "Allocated in" AT("devm_kmalloc") AT("devm_kmalloc") AT("f")
	  "Freed in" AT("h") TRACE(AT("kfree") AT("release_nodes") AT("g")),
	  .titles = "slab corruption: Redzone overwritten in f" },
	{ "slab-own-free", REDZONE "Allocated in" AT("pen_open") TRACE(AT("kfree") AT("pen_close")),
	  .titles = "slab corruption: Redzone overwritten in pen_close" },
	{ "slab-other-free", REDZONE "Allocated in" AT("pen_open") TRACE(AT("kfree") AT("tty_put")),
	  .titles = "slab corruption: Redzone overwritten in pen_open" },
	{ "slab-poison-by-rcu", "BUG a (Not tainted): Poison overwritten\nAllocated in" AT("f")
	  "Freed in" AT("rcu_core") TRACE(AT("g")),
	  .titles = "slab corruption: Poison overwritten in f" },

	{ "slab-wrappers", "BUG a (Not tainted): Poison overwritten\nAllocated in"
	  AT("bitmap_zalloc") AT("pen_open") "Freed in" AT("mempool_kfree") AT("mempool_free")
	  AT("usb_free_urb") AT("pen_close"),
	  .titles = "slab corruption: Poison overwritten in pen_close" },
	{ "slab-before-slub", OLD_SLAB "Last user: (f+0x1/0x9 [pen])\n000: 6b 41\n" OLD_SLAB,
	  "slab corruption in f|slab corruption in kmalloc-64", .kept = "6b 41" },
	{ "slab-error", "slab error in verify_redzone_free(): cache `a': double free detected\n"
	  TRACE(AT("__slab_error") AT("cache_free_debugcheck") AT("kfree") AT("f")),
	  .titles = "slab corruption: double free detected in f" },
	{ "page-poison", "pagealloc: memory corruption\n" TRACE(AT("f"))
	  "pagealloc: single bit error\n" TRACE(AT("g")),
	  .titles = "pagealloc: memory corruption|pagealloc: memory corruption" },

	{ "preemption-disabled-at", "BUG: scheduling while atomic: a/1\nPreemption disabled at:\n"
	  "[<ffffffff81000001>]" AT("g") "CPU: 0 PID: 1\n" TRACE(AT("schedule") AT("f")),
	  .titles = "BUG: scheduling while atomic in f" },
	{ "work-item", "BUG: workqueue leaked atomic, lock or RCU: kworker/0:1[9]\n"
	  "     preempt=0x00000001 lock=0->0 RCU=0->0 workfn=f [pen]\n"
	  TRACE(AT("process_one_work")), .titles = "BUG: workqueue leaked atomic in f" },
	{ "old-work-item", "BUG: workqueue leaked lock or atomic: kworker/0:1/0x1/9\n"
	  "     last function: f+0x0/0x9\n" TRACE(AT("process_one_work")),
	  .titles = "BUG: workqueue leaked lock or atomic in f" },
	{ "lock-of-a-subsystem", "INFO: task a:1 blocked for more than 9 seconds.\n"
	  TRACE(AT("__mutex_lock") AT("rtnl_lock") AT("f")), .titles = "hung task in f" },
	{ "one-line", "BUG: MAX_LOCKDEP_KEYS too low!\n",
	  .titles = "BUG: MAX_LOCKDEP_KEYS too low" },
	{ "unknown-with-a-time", "[    1.000000] BUG: no ink\n", .titles = "BUG: no ink" },
	{ "unknown-with-a-stack", "BUG: no ink\n" TRACE(AT("f")) PANIC "panic_on_warn set\n",
	  .titles = "BUG: no ink in f" },

	{ "found", "trapline: found: odd answer in a$B\n  got 1\n\nafter\n" WARN("f"),
	  "odd answer in a$B|WARNING in f", "  got 1\n", "after" },
	{ "hung-in-user-code", STOPPED NMI "RIP: 0033:0x401000\n </NMI>\n", .titles = "" },
	{ "hung-in-silence", STOPPED, .titles = "" },
	{ "unkillable", UNKILLABLE "[<0>] msleep+0x1/0x9\n[<0>] f+0x1/0x2 [m]\n\nafter\n",
	  "unkillable worker in f", .dropped = "after" },
	{ "unkillable-running", UNKILLABLE "\n" NMI RIP("delay_tsc") " </NMI>\n <TASK>\n" AT("f"),
	  .titles = "unkillable worker in f" },
};

/* What no guest prints, or what is no finding in one. */
static const struct log_case saved_cases[] = {
	{ "arm64-leaf", "Unable to handle kernel paging request at virtual address 0\n"
	  "Internal error: Oops: 0000000096000004 [#1] SMP\npc : __pi_memcpy+0x1/0x9\nlr :" AT("f")
	  "Call trace:\n __pi_memcpy+0x1/0x9 (P)\n" AT("g") END,
	  .titles = "unable to handle kernel paging request in f" },
	{ "arm64-trap", "Internal error: UBSAN: shift out of bounds: 00000000f2005514 [#1]\npc :"
	  AT("f"), .titles = "UBSAN: shift out of bounds in f" },
	{ "arm64-stall", "rcu: INFO: rcu_sched self-detected stall on CPU\nCall trace:\n"
	  AT("dump_backtrace") AT("update_process_times") AT("gic_handle_irq") AT("el1h_64_irq")
	  AT("f"), .titles = "RCU stall in f" },
	{ "arm", "Unhandled fault: page domain fault (0x01b) at 0x00000000\n"
	  "Internal error: : 1b [#1] SMP ARM\nPC is at strlen+0x1/0x9\n"
	  "[<c0000001>] (strlen) from [<c0000002>] (f+0x1/0x9 [pen])\n",
	  .titles = "Unhandled fault: page domain fault in f" },
	{ "arm-new", "Internal error: Oops - undefined instruction: 0 [#1] SMP ARM\nCall trace: \n"
	  " kfree from f+0x1/0x9\n", .titles = "Oops - undefined instruction in f" },
	{ "arm-message", "WARNING: CPU: 0 PID: 1 at r.c:1" AT("refcount_warn_saturate")
	  "refcount_t: underflow; use-after-free.\n refcount_warn_saturate from f+0x1/0x9\n",
	  .titles = "WARNING in f" },
	{ "riscv", "Oops - illegal instruction [#1]\nepc :" AT("memset") " ra :" AT("f")
	  "epc : ffffffff80000001 ra : ffffffff80000002\n[<ffffffff80000001>]" AT("g"),
	  .titles = "Oops - illegal instruction in f" },
	{ "riscv-old", "Oops [#1]\n[<ffffffff80000001>]" AT("memset") "[<ffffffff80000002>]"
	  AT("f"), .titles = "Oops in f" },
	{ "arm64-serror", "SError Interrupt on CPU0, code 0xbf000002 -- SError\npc :" AT("f")
	  PANIC "Asynchronous SError Interrupt\nCall trace:\n" AT("arm64_serror_panic"),
	  .titles = "SError Interrupt in f" },
	{ "powerpc", "BUG: Kernel NULL pointer dereference on read at 0x00000000\n"
	  "Oops: Kernel access of bad area, sig: 11 [#1]\nNIP [c000000000000001]" AT("kfree")
	  "Call Trace:\n[c000000000000010] [c000000000000002] g+0x1/0x9 (unreliable)\n"
	  "[c000000000000020] [c000000000000003]" AT("f"),
	  .titles = "NULL pointer dereference in f" },
	{ "s390", "Unable to handle kernel pointer dereference in virtual kernel address space\n"
	  "Oops: 0038 ilc:3 [#1] SMP\nKrnl PSW : 0704e001 03ff8001 (f+0x1/0x9 [m])\n",
	  .titles = "unable to handle kernel pointer dereference in f" },
	{ "mips", "CPU 0 Unable to handle kernel paging request at virtual address 0\nOops[#1]:\n"
	  "epc   : 80000001" AT("f"), .titles = "unable to handle kernel paging request in f" },
	{ "i386", "divide error: 0000 [#1] SMP\nEIP:" AT("f"), .titles = "divide error in f" },

	{ "leaks", LEAKS LEAK("f") LEAK("g") LEAKS "after\n" WARN("h"),
	  "kmemleak: memory leak in f|kmemleak: memory leak in g|WARNING in h", "jiffies", "g+" },
	{ "leaks-unlisted", LEAKS LEAKS, .titles = "kmemleak: memory leak" },
	{ "device-held", HELD HELD "ref_tracker: veth0@ffff0000 has 1/1 users at\n"
	  AT("netdev_hold") AT("f"),
	  .titles = "unregister_netdevice: waiting for veth to become free in f" },
	{ "device-amid-another", "INFO: task a:1 blocked for more than 9 seconds.\nCall Trace:\n"
	  AT("schedule") HELD AT("f"),
	  .titles = "hung task in f|unregister_netdevice: waiting for veth to become free" },
	{ "no-heading", RIP("f") TRACE(CALL) END PANIC "Fatal exception\n", .titles = "oops in f" },
	{ "no-heading-or-end", "NMI backtrace for cpu 0\n" RIP("f") TRACE(CALL), .titles = "" },
	{ "last-line", "---[ end " PANIC "Fatal exception ]---\n",
	  .titles = "panic: Fatal exception" },
	{ "last-line-again", PANIC "x\n" TRACE(AT("f")) "Kernel Offset: 0\n"
	  "---[ end " PANIC "x ]---\n", .titles = "panic in f" },
	{ "after-login", "box login: INFO: task a:1 blocked for more than 9 seconds.\n"
	  TRACE(AT("f")), .titles = "hung task in f" },
	{ "after-prompt", "root@box:~# BUG: scheduling while atomic: a/1\n" TRACE(AT("f")),
	  .titles = "BUG: scheduling while atomic in f" },
	{ "quoted-lock", "> BUG: spinlock bad magic on CPU#0, a/1\n",
	  .titles = "BUG: spinlock bad magic" },
	{ "prose-before", "BUG: it does not load\n\n" PANIC "Fatal exception\n",
	  .titles = "panic: Fatal exception" },
	{ "two-machines", "10:00:00 a kernel: kernel BUG at a:1!\n"
	  "10:00:00 b kernel: Oops: 0000 [#1]\n10:00:00 b kernel: " RIP("g")
	  "10:00:00 a kernel: " RIP("f"), .titles = "BUG in f|oops in g" },
	{ "picked-out", "vm3.log:" PANIC "a\n" END "  12:00:01 vm-3 | BUG: soft lockup - CPU#0\n",
	  .titles = "panic: a|soft lockup" },
};

/* Even a saved log has no report in these. */
static const char *const saved_noise[] = {
	"Hi,\n\nBUG: the driver does not load\nthanks\n",
	"{\"title\":\"BUG: soft lockup\",\"line\":\"all is well\"}\n",
	"Subject: [PATCH v2] WARNING: possible recursive locking detected\n",
	"+\t/* 1. BUG: this leaks */\n",
	"I saw this: kernel BUG at fs/a.c:1\n",
	"6,1,2,-;process 'a\\x0aBUG: KASAN: x' started\n",
	"12,1,2,-;BUG: written to kmsg\n",
	"{\"MESSAGE\":\"BUG: in an application\",\"_TRANSPORT\":\"stdout\"}\n",
	"_TRANSPORT=syslog\nMESSAGE=BUG: in an application\n",
	"<30>1 2026-12-05T10:00:00Z box app 7 - - BUG: soft lockup\n",
	"[    1.000000] box kernel: hello\n[    1.000000] box app[7]: BUG: soft lockup\n",
};

/* A program can have the kernel print these in a guest. */
static const char *const guest_noise[] = {
	"[    1.000000] a# BUG: KASAN: x\n",
	"[    1.000000] a: pagealloc: memory corruption\n",
	"[    1.000000] a: Call Trace:\n[    1.000000] a: BUG: KASAN: x\n",
	"[    1.000000] a kernel: BUG: KASAN: x\n",
	"[    1.000000] 4,1,2,-;BUG: KASAN: x\n",
	"[    1.000000] > BUG: KASAN: x\n",
	LEAKS,
	HELD,
};

static const char *const noise[] = {
	"",
	"[    1.000000] process 'BUG: KASAN: x' used obsolete call\n",
	"WARNING: the mand mount option is being deprecated\n",
	"BUG: a name[7]: segfault at 8 ip 0\n",
	"BUG: a name invoked oom-killer: gfp_mask=0\n" TRACE(AT("f")),
	"traps: a[7] general protection fault ip:1\n",
	"[    1.000000] trapline: found: through the kernel\n",
	"<12>[    1.000000] BUG: written to kmsg\n",
	"user  :warn  : [    1.000000] BUG: written to kmsg\n",
	"Dec  6 10:00:00 box app[7]: BUG: in an application\n",
};

/* What each of the ways to save a log puts around a line. */
static const struct form {
	const char *before, *after;
} forms[] = {
	{ "", "" },
	{ "[12345.000001] ", "\r" },
	{ "[    1.000001][    C0] ", "" },
	{ "<4>[    1.000001] ", "" },
	{ "kern  :warn  : [    1.000001] ", "" },
	{ "[Sat Dec  5 10:00:00 2026] ", "" },
	{ "[  +0.000012] ", "" },
	{ "2026-12-05T10:00:00,123456+00:00 ", "" },
	{ "Dec  5 10:00:00 box kernel: [    1.000001] ", "\nDec  5 10:00:00 box cron[7]: hello" },
	{ "2026-12-05T10:00:00.123456+01:00 box.lan kernel: ", "" },
	{ "[    1.000001] box kernel: ", "" },
	{ "\033[32m[    1.000001] \033[0m\033[1;31m", "\033[0m" },
	{ "[\u00a0\u00a0 1.000001]\u00a0", "" },
	{ "> [    1.000001] ", "" },
};
/* clang-format on */

struct sample {
	char *log;
	const char *title; /* or NULL */
	bool in_call;
};

static char *read_sample(const char *name)
{
	g_autofree char *path =
		g_test_build_filename(G_TEST_DIST, "../samples/console", name, NULL);
	char *text = NULL;

	g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
	return text;
}

static void test_saved_case(const void *data)
{
	const struct log_case *c = data;
	g_autoptr(GPtrArray) reports = report_find_all(c->log, strlen(c->log), 10);
	g_autoptr(GString) titles = g_string_new(NULL);

	for (size_t i = 0; i < reports->len; i++) {
		const struct report *report = reports->pdata[i];

		g_string_append_printf(titles, "%s%s", i ? "|" : "", report->title);
		g_assert_true(i || !c->kept || strstr(report->text, c->kept));
		g_assert_true(i || !c->dropped || !strstr(report->text, c->dropped));
	}
	g_assert_cmpstr(titles->str, ==, c->titles);
}

static void test_case(const void *data)
{
	const struct log_case *c = data;
	g_autoptr(Report) first = report_find(c->log);
	g_autofree char *title = g_strndup(c->titles, strcspn(c->titles, "|"));

	test_saved_case(c);
	g_assert_true(report_starts_in(c->log));
	g_assert_cmpstr(first ? first->title : "", ==, title);
}

static void check_no_saved_report(const char *log)
{
	g_autoptr(GPtrArray) reports = report_find_all(log, strlen(log), 1);

	g_assert_cmpstr(reports->len ? log : NULL, ==, NULL);
}

static void check_no_guest_report(const char *log)
{
	g_autoptr(Report) report = report_find(log);

	g_assert_cmpstr(report ? report->text : NULL, ==, NULL);
	g_assert_false(report_starts_in(log));
}

static void test_noise(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(noise); i++) {
		check_no_guest_report(noise[i]);
		check_no_saved_report(noise[i]);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(saved_noise); i++)
		check_no_saved_report(saved_noise[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(guest_noise); i++)
		check_no_guest_report(guest_noise[i]);
}

/* clang-format off */
static const struct rust_case {
	const char *symbol, *name;
} rust_cases[] = {
	{ "_RINvCsbDEAoOHLq9P_3pen6refillNtB2_3PenEB2_", "pen::refill" },
	{ "_RNCNvMs0_CsbDEAoOHLq9P_3penNtB7_3Pen5drain0B7_.llvm.1", "<pen::Pen>::drain" },
	{ "_RNvMs1_CsbDEAoOHLq9P_3penINtB5_5TableNtB5_3PenKj3_E5ioctlB5_",
	  "<pen::Table<pen::Pen, 3>>::ioctl" },
	{ "_RNvXs_CsbDEAoOHLq9P_3penTQShFlEbPDNtB4_6DeviceEL_EBw_4open",
	  "<(&mut [u8], fn(i32) -> bool, *const dyn pen::Device) as pen::Device>::open" },
	{ "_RNvYNtCsbDEAoOHLq9P_3pen3PenNtB4_6Device5closeB4_",
	  "<pen::Pen as pen::Device>::close" },
	{ "_ZN3pen3Pen5drain28_$u7b$$u7b$closure$u7d$$u7d$17ha9b3ea6950473686E",
	  "pen::Pen::drain" },
	{ "_ZN40_$LT$pen..Pen$u20$as$u20$pen..Device$GT$4open17h7a9840ecb5eb59d3E",
	  "<pen::Pen as pen::Device>::open" },
	{ "pen[87a1c2]::refill::<pen[87a1c2]::Pen>", "pen::refill" },
	{ "_RNvB_1a", NULL },
	{ "_RNvC3pen99a", NULL },
	{ "_Read", NULL },
};
/* clang-format on */

static void test_rust_names(void)
{
	struct rng rng = { 3 };

	for (size_t i = 0; i < G_N_ELEMENTS(rust_cases); i++) {
		g_autofree char *name = rust_function_name(rust_cases[i].symbol);

		g_assert_cmpstr(name, ==, rust_cases[i].name);
		for (int round = 0; round < 200; round++) {
			g_autofree char *damaged = g_strdup(rust_cases[i].symbol);
			size_t length = strlen(damaged);

			damaged[rng_below(&rng, length)] = damaged[rng_below(&rng, length + 1)];
			g_free(rust_function_name(damaged));
		}
	}
}

static struct report *report_in_first(const char *log, size_t size)
{
	const char *newline = memrchr(log, '\n', size);
	g_autofree char *lines = g_strndup(log, newline ? newline + 1 - log : 0);

	return report_find(lines);
}

/* As a live console grows, a report must be final from the moment that it is complete. */
static void check_growth(const struct sample *sample, const struct report *whole)
{
	size_t too_short = 0, enough = strlen(sample->log);

	while (enough - too_short > 16) {
		size_t middle = (too_short + enough) / 2;
		g_autoptr(Report) report = report_in_first(sample->log, middle);

		*(report && report->complete ? &enough : &too_short) = middle;
	}
	g_autoptr(Report) earliest = report_in_first(sample->log, enough);

	g_assert_true(earliest && earliest->complete);
	g_assert_cmpstr(earliest->title, ==, whole->title);
	g_assert_cmpint(earliest->in_call, ==, whole->in_call);
	g_assert_true(g_str_has_prefix(whole->text, earliest->text));
}

static void check_form(const struct report *plain, const struct form *form)
{
	g_auto(GStrv) lines = g_strsplit(plain->text, "\n", -1);
	g_autoptr(GString) log = g_string_new("------------[ cut here ]------------\n");

	if (strstr(form->before, "C0]"))
		g_string_prepend(log, form->before);
	for (char **line = lines; line[1]; line++)
		g_string_append_printf(log, "%s%s%s\n",
				       g_str_has_prefix(*line, "trapline: ") ? "" : form->before,
				       *line, form->after);
	g_autoptr(GPtrArray) reports = report_find_all(log->str, log->len, 1);

	g_assert_cmpint(reports->len, ==, 1);
	const struct report *report = reports->pdata[0];

	g_assert_cmpstr(report->text, ==, plain->text);
	g_assert_cmpstr(report->title, ==, plain->title);
}

static void test_sample(const void *data)
{
	const struct sample *sample = data;
	g_autoptr(GPtrArray) reports = report_find_all(sample->log, strlen(sample->log), 10);

	g_assert_cmpint(reports->len > 0, ==, sample->title != NULL);
	if (!sample->title)
		return;
	/* One bug has one title, however often it is told. */
	for (size_t i = 0; i < reports->len; i++)
		g_assert_cmpstr(((struct report *)reports->pdata[i])->title, ==, sample->title);

	const struct report *report = reports->pdata[0];
	g_autofree char *lead = g_strconcat(report->kind, " in ", NULL);

	g_assert_true(g_str_has_prefix(report->title, lead) || report->is_out_of_memory);
	g_assert_cmpint(report->in_call, ==, sample->in_call);
	g_assert_true(report_starts_in(sample->log));
	g_assert_true(strstr(report->text, "</TASK>") == g_strrstr(report->text, "</TASK>"));
	check_growth(sample, report);
	/* The samples share the forms between them. */
	for (size_t i = strlen(sample->log) % 5; i < G_N_ELEMENTS(forms); i += 5)
		check_form(report, &forms[i]);
}

static void check_printable(const char *text, const char *allowed)
{
	g_assert_true(g_utf8_validate(text, -1, NULL));
	for (; *text; text = g_utf8_next_char(text))
		g_assert_true(g_unichar_isprint(g_utf8_get_char(text)) || strchr(allowed, *text));
}

static const struct sample *pick(struct rng *rng, const GArray *samples)
{
	return &g_array_index(samples, struct sample, rng_below(rng, samples->len));
}

/* Pieces of each form of saved log, so that every step has damaged input to undo. */
/* clang-format off */
static const char *const pieces[] = {
	"\nContent-Transfer-Encoding: quoted-printable\n\n", "=\n", "=3", "\n--a--\n",
	"\nContent-Transfer-Encoding: base64\n\n",
	"\nContent-Type: a; format=flowed; delsp=yes\n\n",
	"\n{\"MESSAGE\":", "[66,0,300,", "\"\\", "\"}", "\nMESSAGE\n\1", "\nMESSAGE=",
	"\n            ",
	"\n4,1,2,-,ncfrag=0/9;", "4,1,2,-,ncfrag=5/9;", "\n4,1,2,+;\\x0", "\nPanic#1 Part2\n",
	"\033[9", "\033]", "\r", "\b", "#012", "\n> ", " \n", " Call Trace:\n",
	" 10:00:00 a kernel: ",
};
/* clang-format on */

static void test_mangled(const void *samples)
{
	struct rng rng = { 1 };

	for (int round = 0; round < 100; round++) {
		const char *first = pick(&rng, samples)->log, *second = pick(&rng, samples)->log;
		g_autoptr(GString) log =
			g_string_new_len(first, rng_below(&rng, strlen(first)) + 1);

		g_string_append(log, second + rng_below(&rng, strlen(second)));
		for (size_t i = rng_below(&rng, log->len / 40 + 1); i; i--)
			log->str[rng_below(&rng, log->len)] = (char)rng_next(&rng);
		for (size_t i = rng_below(&rng, 30); i; i--)
			g_string_insert(log, i % 10 ? rng_below(&rng, log->len) : log->len,
					pieces[rng_below(&rng, G_N_ELEMENTS(pieces))]);
		/* With no NUL at its end, so that a sanitizer sees a read past it. */
		g_autofree char *bytes = g_memdup2(log->str, log->len);
		g_autoptr(GPtrArray) reports = report_find_all(bytes, log->len, 10);

		for (size_t i = 0; i < reports->len; i++) {
			const struct report *report = reports->pdata[i];

			check_printable(report->title, "");
			check_printable(report->text, "\n\t");
			g_assert_true(*report->kind &&
				      g_str_has_prefix(report->title, report->kind));
		}
	}
}

static void test_other_lines(const void *samples)
{
	struct rng rng = { 2 };

	for (int round = 0; round < 50; round++) {
		const struct sample *sample = pick(&rng, samples);
		g_autoptr(GString) log = g_string_new(NULL);

		for (const char *at = sample->log; *at; at++) {
			g_string_append_c(log, *at);
			if (*at == '\n' && !rng_below(&rng, 4))
				g_string_append(log, "[    9.000000] eth0: \xff link is up\n");
		}
		g_autoptr(Report) report = report_find(log->str);

		g_assert_cmpstr(report ? report->title : NULL, ==, sample->title);
	}
}

#define OOPS(kind, code)                                                                           \
	"Oops: " kind ": 0000 [#1] SMP\n" RIP("f") "Code: " code                                   \
						   "\n" TRACE(CALL "Code: 0f 05 <48>\n")

static void test_lone_breakpoint(void)
{
	static const struct {
		const char *log;
		bool lone;
	} logs[] = {
		{ OOPS("int3", "cc 0f <1f> 44"), true },
		{ OOPS("int3", "00 e9 <f1> 00"), true },
		{ OOPS("int3", "00 cc <1f> 44"), true },
		{ OOPS("int3", "c3 cc <cc> cc"), false },
		{ OOPS("int3", "Unable to access opcode bytes at 0x1."), false },
		{ OOPS("invalid opcode", "00 90 <0f> 0b"), false },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
		g_autoptr(Report) report = report_find(logs[i].log);

		g_assert_cmpint(report_is_lone_breakpoint(report), ==, logs[i].lone);
	}
}

/* Their names start as those of checkers and helpers do. */
static void test_namesakes(void)
{
	g_auto(GStrv) functions = g_strsplit(
		"cfi_probe_chip cfi_check_err_status cpuidle_add_sysfs rb_insert_pages "
		"nmi_interception "
		"warn_dirty_buffer die_kobj_release show_traces_open stack_trace_open "
		"intel_idle_init "
		"refcount_find_entry vmalloc_to_sg free_page_list alloc_page_buffers mutex_fini "
		"raw_read_defaults up_write_ref_node switch_to_super_page msleep_range memcpy_tkip "
		"copy_from_user_state copy_user_syms get_user_ifreq system_call_get",
		" ", -1);

	for (char **function = functions; *function; function++) {
		g_autofree char *log =
			g_strdup_printf("kernel BUG at a:1!\n" RIP("%s") TRACE(AT("g")), *function);
		g_autoptr(Report) report = report_find(log);

		g_assert_cmpstr(report->title + strlen("BUG in "), ==, *function);
	}
}

static void test_flags(void)
{
	g_autofree char *tracked_log = read_sample("slab-poison.log");
	g_autofree char *untracked_log = read_sample("slab-poison-untracked.log");
	g_autoptr(Report) tracked = report_find(tracked_log);
	g_autoptr(Report) untracked = report_find(untracked_log);
	g_autoptr(Report) full = report_find(PANIC "Out of memory: system-wide panic_on_oom\n");
	g_autoptr(Report) init = report_find(PANIC "Attempted to kill init! exitcode=0x0b\n");

	g_assert_true(untracked->lacks_owner && !tracked->lacks_owner && !full->lacks_owner);
	g_assert_true(full->is_out_of_memory && !init->is_out_of_memory);
	g_assert_true(init->killed_init && !full->killed_init);
}

static void sample_clear(void *data)
{
	g_free(((struct sample *)data)->log);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_autofree char *table = read_sample("titles.tsv");
	g_auto(GStrv) cells = g_strsplit_set(g_strchomp(table), "\t\n", -1);
	size_t rows = g_strv_length(cells) / 3;
	g_autoptr(GArray) samples = g_array_sized_new(false, false, sizeof(struct sample), rows);

	g_array_set_clear_func(samples, sample_clear);
	for (size_t i = 1; i < rows; i++) {
		char **row = &cells[3 * i];
		struct sample sample = { read_sample(row[0]), strcmp(row[2], "-") ? row[2] : NULL,
					 !strcmp(row[1], "yes") };
		g_autofree char *name = g_strconcat("/report/sample/", row[0], NULL);

		g_array_append_val(samples, sample);
		g_test_add_data_func(name, &g_array_index(samples, struct sample, i - 1),
				     test_sample);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *name = g_strconcat("/report/", cases[i].name, NULL);

		g_test_add_data_func(name, &cases[i], test_case);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(saved_cases); i++) {
		g_autofree char *name = g_strconcat("/report/saved/", saved_cases[i].name, NULL);

		g_test_add_data_func(name, &saved_cases[i], test_saved_case);
	}
	g_test_add_func("/report/rust-names", test_rust_names);
	g_test_add_func("/report/lone-breakpoint", test_lone_breakpoint);
	g_test_add_func("/report/namesakes", test_namesakes);
	g_test_add_func("/report/flags", test_flags);
	g_test_add_func("/report/noise", test_noise);
	g_test_add_data_func("/report/mangled", samples, test_mangled);
	g_test_add_data_func("/report/other-lines", samples, test_other_lines);
	return g_test_run();
}
