#include "arch/arch.h"

#include "arch/x86/plugin.h"

#include <asm/ptrace.h>
#include <linux/audit.h>

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

/*
 * With SMEP and SMAP, a bare use of a user pointer faults. XSAVE is what real processors save
 * their state with, and QEMU's emulator needs xsaveopt beside it.
 */
#define EMULATED_PROCESSOR "qemu64,+smep,+smap,+xsave,+xsaveopt"

/* Some distributions build all code for a later x86-64, and so the agent and its libc too. */
#define X86_64_V2 ",+ssse3,+sse4.1,+sse4.2,+popcnt"
#if defined(__AVX2__)
#define BASELINE_FEATURES X86_64_V2 ",+avx,+avx2,+bmi1,+bmi2,+f16c,+fma,+abm,+movbe"
#elif defined(__SSE4_2__)
#define BASELINE_FEATURES X86_64_V2
#else
#define BASELINE_FEATURES ""
#endif

/*
 * With either extension, programs would reach the nested virtualisation of the host's own kernel.
 * Set like this, they stay off under any -cpu that does not name them.
 */
#define NO_NESTING "-global", "x86_64-cpu.vmx=off", "-global", "x86_64-cpu.svm=off"

static const uint8_t counting_firmware[] = {
	0x66, 0xb9, 0x00, 0x00, 0x00, 0x02, /* mov $0x2000000, %ecx */
	0x66, 0x49,                         /* 1: dec %ecx */
	0x75, 0xfc,                         /* jnz 1b */
	0xb0, 0x2a,                         /* mov $42, %al */
	0xe6, 0xf4,                         /* out %al, $0xf4 */
	0xf4,                               /* hlt */
};

static const int argument_offsets[] = {
	offsetof(struct pt_regs, rdi), offsetof(struct pt_regs, rsi), offsetof(struct pt_regs, rdx),
	offsetof(struct pt_regs, rcx), offsetof(struct pt_regs, r8),  offsetof(struct pt_regs, r9),
};

const struct arch_info arch_info = {
	.name = "x86-64",
	.debian_name = "amd64",
	.elf_machine = EM_X86_64,
	.abis = {
		[ABI_NATIVE] = { AUDIT_ARCH_X86_64, "amd64", "SCMP_ARCH_X86_64" },
		[ABI_COMPAT] = { AUDIT_ARCH_I386, "386", "SCMP_ARCH_X86" },
		[ABI_X32] = { AUDIT_ARCH_X86_64, NULL, "SCMP_ARCH_X32" },
	},
	.last_call_of_linux_3_2 = 311,
	.first_recent_call = 335,
	.compat_vdso_saved_words = 3,
	.boot = {
		.source_kconfig = "arch/x86/Kconfig",
		.image_name = "bzImage",
		.image_in_build = "/arch/x86/boot/bzImage",
		/*
		 * The watchdog gets a stack from a hung kernel by an NMI. The emulator's counter is
		 * sound, and any other clock is a slow device.
		 */
		.arguments = "console=ttyS0 unknown_nmi_panic tsc=reliable no_timer_check",
		/* Else the kernel maps the rings uncached, and KVM on AMD does as it says. */
		.kvm_arguments = "nopat",
		/* The checks know four levels of page tables, whatever -cpu the user gives. */
		.tcg_arguments = "no5lvl",
		.longest_command_line = 2047,
		.console_path = "/dev/ttyS0",
		.console_needs = "CONFIG_SERIAL_8250_CONSOLE=y",
		.compat_needs = "CONFIG_IA32_EMULATION=y, and perhaps --append ia32_emulation=on",
	},
	.qemu = {
		.program = "qemu-system-x86_64",
		.debian_package = "qemu-system-x86",
		.tcg_arguments = LIST("-cpu", (EMULATED_PROCESSOR BASELINE_FEATURES)),
		.kvm_arguments = LIST("-cpu", "host", NO_NESTING),
		.firmware = {
			.rom_size = 0x10000,
			.entry_offset = 0xfff0,
			.code = counting_firmware,
			.code_size = sizeof(counting_firmware),
			.counting_size = 10,
			.exit_device = "isa-debug-exit,iobase=0xf4",
			.exit_status = 85, /* the device doubles the value written, and adds one */
		},
		.stray_breakpoint_kind = "int3",
		/* The marked byte is after the breakpoint, which may be gone by now. */
		.stray_breakpoint_code = "^.* (?!cc <cc)\\w\\w <",
	},
	.symbols = {
		.interrupt_entries = LIST("asm_sysvec_", "asm_common_interrupt",
					  "asm_spurious_interrupt", "asm_exc_nmi"),
		.exception_entries = LIST("asm_exc_"),
		.uncounted = LIST(
			/* These run before an interrupt's entry point does. */
			"irq_entries_start", "spurious_entries_start",
			/* Thunks would hide the edge from caller to callee. */
			"__x86_indirect_", "__x86_return_thunk",
			/* Leaves that run all the time. */
			"clear_page_", "memcpy_orig", "memset_orig", "rep_movs_alternative",
			/* What a kprobe runs when it is hit. */
			"optimized_callback", "kprobe_int3_handler"),
	},
	.call = { ARCH_CALL_SIZE, "\x0f\x1f\x44\x00\x00", ARCH_JUMP_TO_NEXT },
	.kprobe = {
		.argument_offsets = argument_offsets,
		.argument_count = sizeof(argument_offsets) / sizeof(*argument_offsets),
		.stack_pointer_offset = offsetof(struct pt_regs, rsp),
		.return_address_size = sizeof(uint64_t),
	},
};
