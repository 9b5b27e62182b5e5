#include "trace/stack/stopped.h"

#include "arch/arch.h"
#include "trace/process/proc.h"

#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>

#define DELETED " (deleted)"

struct copy {
	struct registers registers;
	size_t size;
	char memory[SNAPSHOT_PAGES * SNAPSHOT_PAGE];
};

/* The read stops short at the first page that is not mapped. */
static void read_memory(int tid, struct copy *copy)
{
	size_t size = sizeof(copy->memory) - copy->registers.sp % SNAPSHOT_PAGE;
	struct iovec ours = { copy->memory, size }, theirs = { (void *)copy->registers.sp, size };
	ssize_t got = process_vm_readv(tid, &ours, 1, &theirs, 1, 0);

	copy->size = MAX(got, 0);
}

static bool points_into(const struct copy *copy, const struct mapping *mapping)
{
	size_t size = registers_word_size(&copy->registers), at = 0;

	for (uint64_t word = copy->registers.ip; word < mapping->start || word >= mapping->end;
	     at += size) {
		if (at + size > copy->size)
			return false;
		word = size == sizeof(word) ? *(const uint64_t *)(copy->memory + at)
					    : *(const uint32_t *)(copy->memory + at);
	}
	return true;
}

/* From "START-END rwxp OFFSET MAJOR:MINOR INODE PATH". False if it is no code. */
static bool parse_line(char *at, struct mapping *mapping, struct mapped_file *file)
{
	file->start = mapping->start = strtoull(at, &at, 16);
	file->end = mapping->end = strtoull(at + 1, &at, 16);
	if (at[strlen(" rw")] != 'x')
		return false;
	mapping->offset = strtoull(at + strlen(" rwxp"), &at, 16);

	unsigned major = strtoul(at, &at, 16), minor = strtoul(at + 1, &at, 16);
	file->device = makedev(major, minor);
	file->inode = strtoull(at, &at, 10);
	if (g_str_has_suffix(at, DELETED))
		at[strlen(at) - strlen(DELETED)] = '\0';
	file->path = strchr(at, '/');
	return true;
}

struct stack *stack_of_stopped(int tid, struct modules *modules)
{
	g_autofree char *maps = proc_text(tid, "maps");
	g_autofree struct copy *copy = g_new(struct copy, 1);

	if (!arch_get_registers(tid, &copy->registers) || !maps)
		return NULL;
	read_memory(tid, copy);

	struct stack *stack = stack_new();
	stack_set_snapshot(stack, &copy->registers, copy->memory, copy->size);
	for (char *rest = maps, *line; (line = strsep(&rest, "\n")) && rest;) {
		struct mapped_file file = { .pid = tid };
		struct mapping mapping = { 0 };

		if (!parse_line(line, &mapping, &file) || !points_into(copy, &mapping))
			continue;
		if (file.inode)
			mapping.module = modules_find(modules, &file);
		stack_add_mapping(stack, &mapping);
	}
	return stack;
}
