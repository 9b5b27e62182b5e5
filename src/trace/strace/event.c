#include "trace/strace/event.h"

#include "base/autoclose.h"
#include "trace/stack/locate.h"
#include "trace/strace/parse/address.h"
#include "trace/strace/parse/netlink.h"
#include "trace/strace/parse/value.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/binfmts.h>
#include <stdlib.h>
#include <string.h>

/* In the kernel's order. strace names them, and leaves out those that the flags do not use. */
static const char *const clone_arguments[] = { "flags=", "child_stack=", "parent_tid=",
					       "child_tidptr=", "tls=" };

/* Counting from 0, in the kernel's order. It is empty if strace did not print it. */
static const char *find_argument(const char *name, const struct strace_call *call, unsigned index)
{
	const char *first = call->arguments[0].start, *text;

	/* With -e raw=, they have no names, and are in order. */
	if (strcmp(name, "clone") != 0 || !strstr(first, "flags="))
		return call->arguments[index].start;
	if (index == 1)
		return first;
	text = index < G_N_ELEMENTS(clone_arguments) ? strstr(first, clone_arguments[index]) : NULL;
	return text ? text + strlen(clone_arguments[index]) : "";
}

bool strace_read_flags(const char *name, const struct shape *shape, const struct strace_call *call,
		       uint64_t *flags)
{
	*flags = shape->action == ACTION_OPEN ? OPEN_CREAT_FLAGS : 0;
	if (!shape->flags)
		return true;

	const char *text = find_argument(name, call, shape->flags - 1);
	return shape->quirk == QUIRK_FLAGS_IN_MEMORY ? strace_read_field(text, "flags", flags)
						     : strace_read_number(text, flags);
}

static void read_arguments(struct event *event, const struct strace_call *call)
{
	uint64_t flags;

	for (unsigned i = 0; i < EVENT_ARGUMENTS; i++) {
		const char *text = find_argument(event->call, call, i);

		/* Some are printed only when the call returns. */
		if (*text ? !strace_read_number(text, &event->arguments[i]) : !call->result)
			event->unread |= 1U << i;
	}
	if (!strace_read_flags(event->call, event->shape, call, &flags))
		event->unread |= 1U << (event->shape->flags - 1);
	event->flags = flags;
}

static const struct span *argument(const struct finished_call *finished, unsigned number)
{
	return &finished->call->arguments[number - 1];
}

/* Returns whether it is a standard stream. */
static bool describe(const struct finished_call *finished, struct descriptor *descriptor)
{
	const struct shape *shape = finished->shape;
	struct descriptors *table = finished->context->descriptors;
	bool gives_one = shape->action == ACTION_OPEN || shape->action == ACTION_ACCEPT;

	if (gives_one && finished->call->result && !finished->error)
		return descriptors_describe(table, strace_result_span(finished->call), descriptor);
	if (!shape->descriptor || finished->error == EBADF) {
		*descriptor = (struct descriptor){ .kind = DESCRIPTOR_NONE };
		return false;
	}

	bool is_stream =
		descriptors_describe(table, *argument(finished, shape->descriptor), descriptor);
	/* A socket that the log did not show being made may lead anywhere. */
	if (shape->action == ACTION_WRITE && descriptor->kind == DESCRIPTOR_SOCKET &&
	    !descriptor->type && !is_stream)
		descriptor->kind = DESCRIPTOR_UNKNOWN;
	return is_stream;
}

static bool write_may_matter(const struct finished_call *finished, const struct sink *sink)
{
	const struct shape *shape = finished->shape;
	struct event event = { .shape = shape };
	const char *text = shape->data ? argument(finished, shape->data)->start : "";
	const char *address = shape->path[0] ? argument(finished, shape->path[0])->start
			      : shape->layout == LAYOUT_MESSAGE
				      ? strace_find_field(text, "msg_name")
			      : shape->layout == LAYOUT_MESSAGES ? NULL
								 : "NULL";
	bool is_stream = describe(finished, &event.descriptor);

	return !address || !g_str_has_prefix(address, "NULL") || event.descriptor.inherited ||
	       (!is_stream && sink_follows(sink, &event));
}

bool strace_call_may_matter(const struct finished_call *finished, const struct sink *sink)
{
	const struct shape *shape = finished->shape;
	uint64_t flags;

	if (shape->action == ACTION_WRITE)
		return write_may_matter(finished, sink);
	if (shape->action == ACTION_ACCEPT)
		return !finished->error && finished->call->result && *finished->call->result != '?';
	return !shape->any_of ||
	       !strace_read_flags(finished->name, shape, finished->call, &flags) ||
	       shape_applies(shape, flags);
}

static bool means_cwd(struct span fd)
{
	return g_str_has_prefix(fd.start, "AT_FDCWD") || (int)strtol(fd.start, NULL, 0) == AT_FDCWD;
}

static char *read_base(const struct span *fd, const char *name, const struct context *context)
{
	int via;

	if (name && shape_path_via_fd(name, &via))
		return NULL;
	if (name && *name == '/')
		return g_strdup(context->root);

	char *told = fd ? strace_read_fd_path(*fd) : NULL;
	return told || (fd && !means_cwd(*fd)) ? told : g_strdup(context->cwd);
}

static void read_place(struct event *event, int which, const struct finished_call *finished)
{
	const struct shape *shape = event->shape;
	const struct span *fd = shape->fd[which] ? argument(finished, shape->fd[which]) : NULL;
	const char *text =
		shape->path[which] ? argument(finished, shape->path[which])->start : NULL;
	g_autofree char *name = text && !g_str_has_prefix(text, "NULL")
					? strace_read_whole_text(text)
					: g_strdup("");
	enum descriptor_kind kind = event->descriptor.kind;
	bool has_no_path = !text && shape->descriptor && kind != DESCRIPTOR_UNKNOWN &&
			   kind != DESCRIPTOR_FILE && kind != DESCRIPTOR_FOLDER &&
			   kind != DESCRIPTOR_DEVICE;
	char *base = read_base(fd, name, finished->context);

	event_set_place(event, which, !base && has_no_path ? g_strdup("") : base, name, 0);
}

/* Replaces the first place. @text is NULL if strace did not print the address. */
static void read_address(struct event *event, const char *text, const struct context *context)
{
	g_autofree char *path = NULL;

	g_clear_pointer(&event->places->base, g_free);
	g_clear_pointer(&event->places->name, g_free);
	if (!text || !strace_read_address(text, &event->address))
		event->descriptor.kind = DESCRIPTOR_UNKNOWN; /* or it would pass for having none */
	else if ((path = address_path(&event->address)))
		event_set_place(event, 0, read_base(NULL, path, context), path, 0);
	else
		event_set_place(event, 0, g_strdup(""), "", 0);
}

static void read_words(struct event *event, const char *list)
{
	struct span item;

	if (*list++ != '[') {
		event->more_words = !g_str_has_prefix(list - 1, "NULL");
		return;
	}
	while (!event->more_words && strace_next_item(&list, &item)) {
		bool cut;
		char *text = strace_read_text(item.start, &cut);

		if (text)
			event_add_word(event, text, cut);
		event->more_words = !text;
	}
	event->more_words |= *list != ']';
}

/* As the kernel reads it: an interpreter, and the rest of the line as one argument. */
static char **read_shebang(const char *path)
{
	autoclose int fd = locate_regular_file(path);
	char line[BINPRM_BUF_SIZE] = "";

	if (fd < 0 || read(fd, line, sizeof(line) - 1) < 0 || !g_str_has_prefix(line, "#!"))
		return NULL;
	*strchrnul(line, '\n') = '\0';

	char **words = g_strsplit_set(g_strstrip(line + strlen("#!")), " \t", 2);
	if (!*words)
		g_clear_pointer(&words, g_strfreev);
	else if (words[1])
		g_strchug(words[1]);
	return words;
}

/* A log gives neither where a program's links led nor its #! line. This machine may have both. */
static void find_program(struct event *event)
{
	const struct place *place = event->places;

	if (event->error || !place->base || !*place->base || !place->name)
		return;

	g_autofree char *path = g_build_filename(place->base, place->name, NULL);
	/* There it would be the gate that is found, as by /proc/self/exe. */
	if (g_str_has_prefix(path, "/proc/") || g_str_has_prefix(path, "/dev/fd/"))
		return;
	event->reached = realpath(path, NULL);
	event->shebang = event->reached ? read_shebang(event->reached) : NULL;
}

/* Whether it is /dev/stdout or its like, while that still is one of the standard streams. */
static bool names_stream(const char *path, const struct context *context)
{
	int fd = -1, length = path ? shape_path_via_fd(path, &fd) : 0;

	if (!length)
		fd = !g_strcmp0(path, "/dev/stdout") ? 1 : !g_strcmp0(path, "/dev/stderr") ? 2 : -1;
	return (fd == 1 || fd == 2) && (!length || !path[length]) &&
	       descriptors_is_stream(context->descriptors, fd);
}

static void read_open(struct event *event, const struct strace_call *call,
		      const struct context *context)
{
	if (call->result && !event->error && !names_stream(event->places->name, context))
		event->reached = strace_read_fd_path(
			(struct span){ call->result, strchrnul(call->result, ' ') });
	/* On stderr, a program's output may have run into its flags. */
	const struct span *flags =
		event->shape->flags ? &call->arguments[event->shape->flags - 1] : NULL;
	if (flags && event->unread & 1U << (event->shape->flags - 1) &&
	    !(event->flags & O_ACCMODE) &&
	    !g_strstr_len(flags->start, flags->end - flags->start, "O_RDONLY"))
		event->flags |= O_RDWR;
	if (!(event->flags & O_CREAT))
		event->novelty = NOVELTY_OLD;
	else if (event->flags & O_EXCL)
		event->novelty = NOVELTY_NEW;
}

static void read_message(struct event *event, const char *text, const struct context *context)
{
	const char *iovecs = strace_find_field(text, "msg_iov");

	read_address(event, strace_find_field(text, "msg_name"), context);
	if (iovecs && event->descriptor.family == AF_NETLINK)
		strace_read_netlink_vector(event, iovecs);
}

/* strace prints nothing of what SIOCETHTOOL points to. */
static void read_data(struct event *event, const char *text, const struct context *context)
{
	const struct shape *shape = event->shape;
	bool to_netlink = event->descriptor.family == AF_NETLINK;
	const char *field = *text == '{' ? strchr(text, '=') : NULL;
	uint64_t word;
	char *read;

	if (shape->layout == LAYOUT_WORD && field && strace_read_number(field + 1, &word))
		event->data = g_bytes_new(&(uint32_t){ word }, sizeof(uint32_t));
	else if (shape->layout == LAYOUT_TEXT && (read = strace_read_text(text, &event->more_data)))
		event->data = g_bytes_new_take(read, strlen(read));
	else if (shape->layout == LAYOUT_BUFFER && to_netlink)
		strace_read_netlink_buffer(event, text, event->arguments[shape->data]);
	else if (shape->layout == LAYOUT_VECTOR && to_netlink)
		strace_read_netlink_vector(event, text);
	else if (shape->layout == LAYOUT_MESSAGE || shape->layout == LAYOUT_MESSAGES)
		read_message(event, text, context);
}

/* @data is the text of what the shape's data points to. */
static struct event *read_event(const struct finished_call *finished, const char *data)
{
	const struct shape *shape = finished->shape;
	const struct strace_call *call = finished->call;
	const struct context *context = finished->context;
	struct event *event = event_new(finished->name, shape);

	event->process = finished->process;
	event->group = context->group;
	memcpy(event->namespaces, context->namespaces, sizeof(event->namespaces));
	event->error = finished->error;
	if (call->result && !event->error)
		event->result = strtoull(call->result, NULL, 0);
	read_arguments(event, call);
	describe(finished, &event->descriptor);
	for (int which = 0; which < 2; which++)
		if (shape->quirk != QUIRK_SOCKET_ADDRESS &&
		    (shape->fd[which] || shape->path[which]))
			read_place(event, which, finished);
	if (shape->quirk == QUIRK_SOCKET_ADDRESS)
		read_address(event, argument(finished, shape->path[0])->start, context);
	read_data(event, data, context);
	if (shape->action == ACTION_EXEC) {
		event->cwd = g_strdup(context->cwd);
		read_words(event, call->arguments[shape->path[0]].start);
		find_program(event);
	} else if (shape->action == ACTION_OPEN) {
		read_open(event, call, context);
	}
	return event;
}

GPtrArray *strace_events(const struct finished_call *finished)
{
	const struct shape *shape = finished->shape;
	GPtrArray *events = g_ptr_array_new_with_free_func((GDestroyNotify)event_free);
	const char *data = shape->data ? argument(finished, shape->data)->start : "";
	struct span item;

	if (shape->layout == LAYOUT_MESSAGES && *data == '[')
		for (const char *at = data + 1;
		     events->len < SHAPE_MOST_VECTORS && strace_next_item(&at, &item);)
			g_ptr_array_add(events,
					read_event(finished,
						   strace_find_field(item.start, "msg_hdr") ?: ""));
	if (!events->len)
		g_ptr_array_add(events, read_event(finished, data));
	return events;
}
