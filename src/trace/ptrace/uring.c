#include "trace/ptrace/uring.h"

#include "arch/arch.h"
#include "trace/process/proc.h"
#include "trace/reader/peek.h"

#include <linux/io_uring.h>
#include <stdlib.h>
#include <string.h>

#define QUEUED "\nSQEs:"
#define EPOLL_CTL " opcode:EPOLL,"

/* Some kernels do not list the entries of some rings, and those then count as other work. */
static void read_queue(const struct held_call *call, struct trace *trace)
{
	g_autofree char *file = g_strdup_printf("fdinfo/%d", (int)call->arguments[0]);
	g_autofree char *info = proc_text(call->caller->tid, file);
	const char *at = info ? strstr(info, QUEUED) : NULL;
	long unexplained = at ? strtol(at + strlen(QUEUED), NULL, 10) : -1;

	for (; at && (at = strstr(at + 1, EPOLL_CTL)); unexplained--)
		trace->ring_epoll_ctl = true;
	trace->ring_other |= unexplained != 0;
}

void uring_check_call(const struct held_call *call, struct trace *trace)
{
	const char *name = abi_name(call->slot);
	struct io_uring_params wanted;

	/* With SQPOLL, the kernel takes work with no call. */
	if (!g_strcmp0(name, "io_uring_setup"))
		trace->ring_other |= !peek_bytes(call->caller->tid, call->arguments[1], &wanted,
						 sizeof(wanted)) ||
				     wanted.flags & IORING_SETUP_SQPOLL;
	else if (!g_strcmp0(name, "io_uring_enter") && !trace->ring_other)
		read_queue(call, trace);
}
