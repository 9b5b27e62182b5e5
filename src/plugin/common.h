/* What the two plugins both do. */
#pragma once
#include "arch/plugin.h"
#include "plugin/qemu.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#define MAX_CPUS 256

static inline bool insn_is(const struct qemu_insn *insn, size_t size, const char *start)
{
	char bytes[ARCH_LONGEST_INSN];

	if (!insn || qemu_plugin_insn_size(insn) != size)
		return false;
	qemu_read_insn(insn, bytes, size);
	return !memcmp(bytes, start, strlen(start));
}

/* It loads the stack pointer from inside the next task, so its address names that task. */
static inline bool insn_switches_task(const struct qemu_insn *before, const struct qemu_insn *insn)
{
	return insn_is(insn, ARCH_INSN_LOAD_STACK) && insn_is(before, ARCH_INSN_SAVE_STACK);
}

/* 0, or why QEMU is not to load the plugin. The host gives no arguments to test only that. */
static inline int check_install(const struct qemu_info *info, int argc, int wanted)
{
	if (info->api > PLUGIN_LAST_API)
		return -ENOTSUP;
	return argc && (argc != wanted || info->most_cpus > MAX_CPUS) ? -EINVAL : 0;
}

/* Maps the descriptor of an argument "NAME=FD". */
static inline void *map_argument(const char *argument, size_t size, int protection, int sharing)
{
	const char *equals = strchr(argument, '=');
	void *memory = mmap(NULL, size, protection, sharing,
			    equals ? (int)strtol(equals + 1, NULL, 10) : -1, 0);

	return memory == MAP_FAILED ? NULL : memory;
}
