#include "trace/stack/sent.h"

#include <sys/sysmacros.h>

#define KERNEL_MINOR_BITS 20

static const char *unless_empty(const char *path)
{
	return path && *path ? path : NULL;
}

void stack_add_sent_mapping(struct stack *stack, struct modules *modules,
			    const struct mapping_notice *notice, const char *path,
			    const char *inner_path)
{
	const struct mapped_file file = {
		.pid = notice->pid,
		.parent = notice->parent,
		.start = notice->start,
		.end = notice->end,
		.device = makedev(notice->device >> KERNEL_MINOR_BITS,
				  notice->device % (1U << KERNEL_MINOR_BITS)),
		.inode = notice->inode,
		.size = notice->size,
		.path = unless_empty(path),
		.inner_path = unless_empty(inner_path),
	};

	stack_add_mapping(stack,
			  &(struct mapping){ notice->start, notice->end, notice->offset,
					     file.inode ? modules_find(modules, &file) : NULL });
}

void stack_set_sent_snapshot(struct stack *stack, const GString *sent)
{
	const struct registers *registers = (const void *)sent->str;

	if (sent->len >= sizeof(*registers))
		stack_set_snapshot(stack, registers, registers + 1, sent->len - sizeof(*registers));
}
