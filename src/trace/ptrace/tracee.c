#include "trace/ptrace/tracee.h"

#include "abi/calls.h"
#include "base/autoclose.h"
#include "trace/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/user.h>

/* The kernel's own limits on one argument of a program, and on all of them. */
#define LONGEST_WORD (32 * PAGE_SIZE)
#define MOST_WORD_BYTES (6 << 20)

/* The kernel's own codes, from ERESTARTSYS on. */
#define FIRST_RESTART_ERROR 512
#define LAST_RESTART_ERROR 516

bool tracee_read(int tid, uint64_t address, void *buffer, size_t size)
{
	struct iovec ours = { buffer, size }, theirs = { (void *)address, size };

	return process_vm_readv(tid, &ours, 1, &theirs, 1, 0) == (ssize_t)size;
}

/* A page at a time, since the next one may not be mapped. */
static char *read_text(int tid, uint64_t address, size_t limit)
{
	g_autoptr(GString) text = g_string_new(NULL);
	char page[PAGE_SIZE];

	while (text->len < limit) {
		size_t size = PAGE_SIZE - (address + text->len) % PAGE_SIZE;

		if (!tracee_read(tid, address + text->len, page, size))
			return NULL;
		g_string_append_len(text, page, strnlen(page, size));
		if (memchr(page, '\0', size))
			return g_string_free(g_steal_pointer(&text), false);
	}
	return NULL;
}

struct process tracee_process(int tid)
{
	struct process process = { .pid = proc_number(tid, "Tgid", 10) };
	g_autofree char *name = proc_status(tid, "Name");

	g_strlcpy(process.name, name ? name : "", sizeof(process.name));
	return process;
}

int64_t tracee_interrupted_call(int tid)
{
	struct user_regs_struct registers;

	if (ptrace(PTRACE_GETREGS, tid, 0, &registers))
		return -1;

	int error = -(int)registers.rax;
	return error == EINTR || (error >= FIRST_RESTART_ERROR && error <= LAST_RESTART_ERROR)
		       ? (int64_t)registers.orig_rax
		       : -1;
}

static uint64_t argument(const struct stopped_call *call, unsigned from_one)
{
	uint32_t carried = 0;

	if (!slot_is_socketcall(call->slot))
		return call->arguments[from_one - 1];
	tracee_read(call->tid, call->arguments[1] + (from_one - 1) * sizeof(carried), &carried,
		    sizeof(carried));
	return carried;
}

/* Fails if the address names no file. One that cannot be read gives a NULL @name. */
static bool read_socket_path(const struct stopped_call *call, unsigned at, char **name)
{
	struct sockaddr_un address = { 0 };
	size_t size = MIN((uint32_t)argument(call, at + 1), sizeof(address));

	if (!tracee_read(call->tid, argument(call, at), &address, size))
		return true;
	*name = g_strndup(address.sun_path, sizeof(address.sun_path));
	return address.sun_family == AF_UNIX && **name;
}

static void set_place(const struct stopped_call *call, struct event *event, int which,
		      const char *name)
{
	const struct shape *shape = event->shape;
	int fd = shape->fd[which] ? (int)argument(call, shape->fd[which]) : AT_FDCWD;
	int skip = name ? shape_path_via_fd(name, &fd) : 0;
	g_autofree char *link = name && *name == '/' && !skip ? g_strdup("root")
				: fd == AT_FDCWD              ? g_strdup("cwd")
							      : g_strdup_printf("fd/%d", fd);
	struct stat unused;

	event_set_place(event, which, proc_path(call->tid, link), name, skip);
	if (!name || shape->action != (which ? ACTION_RENAME : ACTION_OPEN))
		return;

	g_autofree char *path = g_strdup_printf("/proc/%d/%s%s%s", call->tid, link,
						name[skip] ? "/" : "", name + skip);
	if (!fstatat(AT_FDCWD, path, &unused, which ? AT_SYMLINK_NOFOLLOW : 0))
		event->novelty = NOVELTY_OLD;
	else if (errno == ENOENT)
		event->novelty = NOVELTY_NEW;
}

static bool read_place(const struct stopped_call *call, struct event *event, int which)
{
	const struct shape *shape = event->shape;
	uint64_t address = shape->path[which] ? argument(call, shape->path[which]) : 0;
	g_autofree char *name = NULL;

	if (shape->quirk != QUIRK_SOCKET_ADDRESS)
		name = address ? read_text(call->tid, address, PATH_MAX) : g_strdup("");
	else if (!read_socket_path(call, shape->path[which], &name))
		return false;
	if (which && shape->action == ACTION_SYMLINK)
		event_set_place(event, which, NULL, name, 0);
	else
		set_place(call, event, which, name);
	return true;
}

static void read_words(const struct stopped_call *call, struct event *event)
{
	size_t width = slot_has_short_pointers(call->slot) ? sizeof(uint32_t) : sizeof(uint64_t);
	uint64_t list = argument(call, event->shape->path[0] + 1);

	event->more_words = list;
	for (size_t bytes = 0; list && bytes < MOST_WORD_BYTES; list += width) {
		uint64_t address = 0;

		if (!tracee_read(call->tid, list, &address, width))
			return;
		event->more_words = address;

		char *text = address ? read_text(call->tid, address, LONGEST_WORD) : NULL;
		if (!text)
			return;
		bytes += strlen(text) + 1 + width;
		event_add_word(event, text, false);
	}
}

static uint32_t read_flags(const struct stopped_call *call, const struct shape *shape)
{
	uint32_t flags = OPEN_CREAT_FLAGS;

	if (!shape->flags)
		return shape->action == ACTION_OPEN ? flags : 0;
	if (shape->quirk != QUIRK_FLAGS_IN_MEMORY)
		return argument(call, shape->flags);
	tracee_read(call->tid, argument(call, shape->flags), &flags, sizeof(flags));
	return flags;
}

struct event *tracee_event(const struct stopped_call *call, const struct shape *shape)
{
	uint32_t flags = read_flags(call, shape);

	if (!shape_applies(shape, flags))
		return NULL;

	g_autoptr(Event) event = event_new(abi_name(call->slot), shape);
	event->flags = flags;
	for (int which = 0; which < 2; which++)
		if ((shape->fd[which] || shape->path[which]) && !read_place(call, event, which))
			return NULL;
	if (shape->action == ACTION_EXEC) {
		event->cwd = proc_path(call->tid, "cwd");
		read_words(call, event);
	}
	event->process = tracee_process(call->tid);
	return g_steal_pointer(&event);
}

/* From a copy of the descriptor: the server need not have asked for the address. */
static uint16_t peer_port(int pid, int fd)
{
	autoclose int process = pidfd_open(pid, 0);
	autoclose int copy = pidfd_getfd(process, fd, 0);
	struct sockaddr_in6 peer = { 0 }; /* IPv4 has its port in the same place */
	socklen_t size = sizeof(peer);

	/* Unlike getpeername(), this answers after a reset. It wants the exact size. */
	if (getsockopt(copy, SOL_SOCKET, SO_PEERNAME, &peer, &size)) {
		size = sizeof(struct sockaddr_in);
		getsockopt(copy, SOL_SOCKET, SO_PEERNAME, &peer, &size);
	}
	return peer.sin6_family == AF_INET || peer.sin6_family == AF_INET6 ? ntohs(peer.sin6_port)
									   : 0;
}

/* A script has more arguments than it was given, and the last of the new ones is its name. */
static void read_shebang(int tid, struct event *event)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/cmdline", tid), *words = NULL;
	g_autoptr(GPtrArray) starts = g_ptr_array_new();
	size_t size = 0;

	g_file_get_contents(path, &words, &size, NULL);
	for (size_t at = 0; at < size; at += strlen(words + at) + 1)
		g_ptr_array_add(starts, words + at);
	if (starts->len > MAX(event->words->len, 1) && !event->more_words)
		event_set_shebang(event, words, size,
				  starts->pdata[starts->len - MAX(event->words->len, 1)]);
}

void tracee_complete(int tid, struct event *event, int64_t result)
{
	if (result < 0) {
		event->error = -result;
	} else if (event->shape->action == ACTION_ACCEPT) {
		event->peer_port = peer_port(event->process.pid, result);
	} else if (event->shape->action == ACTION_EXEC) {
		event->reached = proc_path(tid, "exe");
		read_shebang(tid, event);
	} else if (event->shape->action == ACTION_OPEN) {
		g_autofree char *link = g_strdup_printf("fd/%d", (int)result);

		event->reached = proc_path(tid, link);
	}
}

bool tracee_refuse(int tid)
{
	return !ptrace(PTRACE_POKEUSER, tid, offsetof(struct user_regs_struct, orig_rax), -1L) &&
	       !ptrace(PTRACE_POKEUSER, tid, offsetof(struct user_regs_struct, rax), (long)-EPERM);
}
