#include "guest/agent/watches.h"

#include "base/autoclose.h"
#include "guest/runtime/inject.h"
#include "guest/runtime/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/bpf.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#define SOURCE_TYPE_PATH "/sys/bus/event_source/devices/kprobe/type"
#define LICENCE "Dual MIT/GPL"

/* Each of these functions returns -errno on failure. */

static int find_source(void)
{
	autoclose int fd = open(SOURCE_TYPE_PATH, O_RDONLY | O_CLOEXEC);
	char text[16] = "";

	return fd < 0 || read(fd, text, sizeof(text) - 1) < 0 ? -errno
							      : (int)strtol(text, NULL, 10);
}

static int bpf(enum bpf_cmd command, union bpf_attr *attributes)
{
	int fd = syscall(SYS_bpf, command, attributes, sizeof(*attributes));

	return fd < 0 ? -errno : fd;
}

static int make_board(struct kprobes *kprobes, unsigned slot_count)
{
	size_t size = sizeof(struct wire_board) + slot_count * sizeof(struct wire_slot);
	union bpf_attr attributes;

	/* The kernel checks the whole union, of which an initialiser clears only one member. */
	memset(&attributes, 0, sizeof(attributes));
	attributes.map_type = BPF_MAP_TYPE_ARRAY;
	attributes.key_size = sizeof(uint32_t);
	attributes.value_size = size;
	attributes.max_entries = 1;
	attributes.map_flags = BPF_F_MMAPABLE;
	close_fd(&kprobes->map);
	allow_locked_memory();
	if ((kprobes->map = bpf(BPF_MAP_CREATE, &attributes)) < 0)
		return kprobes->map;

	void *board = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, kprobes->map, 0);
	if (board == MAP_FAILED)
		return -errno;
	kprobes->board = board;
	write_setting("/proc/sys/net/core/bpf_jit_enable", "1");
	return 0;
}

static int load(const struct kprobes *kprobes, struct bpf_insn *code, unsigned length)
{
	union bpf_attr attributes;

	for (unsigned i = 0; i < length; i++)
		if (code[i].code == (BPF_DW | BPF_IMM) && code[i].src_reg == BPF_PSEUDO_MAP_VALUE)
			code[i].imm = kprobes->map;
	memset(&attributes, 0, sizeof(attributes));
	attributes.prog_type = BPF_PROG_TYPE_KPROBE;
	attributes.insns = (uintptr_t)code;
	attributes.insn_cnt = length;
	attributes.license = (uintptr_t)LICENCE;
	return bpf(BPF_PROG_LOAD, &attributes);
}

/* A kprobe's program runs on every processor, and even while its event counts nothing. */
static int place(int source, const char *symbol, bool at_return)
{
	struct perf_event_attr attributes = { .type = source,
					      .size = sizeof(attributes),
					      .config = at_return,
					      .disabled = 1,
					      .kprobe_func = (uintptr_t)symbol };
	int fd = syscall(SYS_perf_event_open, &attributes, -1, 0, -1, PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

/* Returns the event. */
static int attach(const struct kprobes *kprobes, struct wire_probe *probe, int source,
		  bool at_return)
{
	void *code = probe->instructions + (at_return ? probe->lengths[0] : 0);

	probe->step = WIRE_PROBE_LOAD;
	autoclose int program = load(kprobes, code, probe->lengths[at_return]);
	if (program < 0)
		return program;

	probe->step = WIRE_PROBE_PLACE;
	int event = place(source, probe->symbol, at_return);
	if (event < 0)
		return event;

	probe->step = WIRE_PROBE_ATTACH;
	if (!ioctl(event, PERF_EVENT_IOC_SET_BPF, program))
		return event;
	int error = -errno;
	close(event);
	return error;
}

/* A mapping holds the event as its descriptor would, but no worker inherits it. */
static void *hold(int event)
{
	return mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, event, 0);
}

int kprobes_attach(struct kprobes *kprobes, struct wire_probe *probe)
{
	probe->step = WIRE_PROBE_FIND;
	int source = find_source();
	if (source < 0)
		return source;

	probe->step = WIRE_PROBE_MAP;
	int error = kprobes->board ? 0 : make_board(kprobes, probe->slot_count);
	if (error)
		return error;

	autoclose int start = attach(kprobes, probe, source, false);
	autoclose int end = start < 0 ? start : attach(kprobes, probe, source, true);
	if (end < 0)
		return end;

	void *held = hold(start);
	if (held != MAP_FAILED && hold(end) != MAP_FAILED)
		return 0;
	error = -errno;
	munmap(held, getpagesize());
	return error;
}
