#include "trace/reader/operands.h"

#include "trace/process/proc.h"
#include "trace/reader/peek.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/user.h>

/* The kernel's own limits on one argument of a program, and on all of them. */
#define LONGEST_WORD (32 * PAGE_SIZE)
#define MOST_WORD_BYTES (6 << 20)

static uint64_t argument(const struct event *event, unsigned from_one)
{
	return event->arguments[from_one - 1];
}

static void read_flags(int tid, struct event *event)
{
	const struct shape *shape = event->shape;
	uint64_t given = shape->flags ? argument(event, shape->flags) : 0;

	event->flags = shape->action == ACTION_OPEN ? OPEN_CREAT_FLAGS : 0;
	if (shape->flags && shape->quirk != QUIRK_FLAGS_IN_MEMORY)
		event->flags = (uint32_t)given;
	else if (given && !peek_bytes(tid, given, &event->flags, sizeof(event->flags)))
		event->unread |= 1U << (shape->flags - 1);
}

void operands_read_arguments(const struct held_call *call, struct event *event)
{
	unsigned skip = slot_is_ipc(call->slot);
	int tid = call->caller->tid;

	for (unsigned i = 0; i + skip < EVENT_ARGUMENTS; i++) {
		if (!slot_is_socketcall(call->slot))
			event->arguments[i] = call->arguments[i + skip];
		else if (!peek_bytes(tid, call->arguments[1] + i * sizeof(uint32_t),
				     &event->arguments[i], sizeof(uint32_t)))
			event->unread |= 1U << i;
	}
	read_flags(tid, event);
}

/* Of an array of pointers and sizes, which msghdr and iovec are too. */
static bool read_word(const struct held_call *call, uint64_t array, size_t index, uint64_t *word)
{
	size_t width = slot_word_size(call->slot);

	*word = 0;
	return peek_bytes(call->caller->tid, array + index * width, word, width);
}

static bool read_member(const struct held_call *call, const struct event *event, unsigned message,
			enum message_word member, uint64_t *word)
{
	return read_word(call, argument(event, event->shape->data),
			 message * MESSAGE_WORDS + member, word);
}

bool operands_read_address(const struct held_call *call, struct event *event, unsigned message)
{
	const struct shape *shape = event->shape;
	uint64_t start = 0, size = 0;

	if (shape->quirk == QUIRK_SOCKET_ADDRESS) {
		start = argument(event, shape->path[0]);
		size = argument(event, shape->path[0] + 1);
	} else if (shape_has_address(shape) &&
		   (!read_member(call, event, message, MESSAGE_NAME, &start) ||
		    (start && !read_member(call, event, message, MESSAGE_NAME_SIZE, &size)))) {
		return false;
	}
	size = start ? MIN((uint32_t)size, sizeof(event->address.bytes)) : 0;
	if (size && !peek_bytes(call->caller->tid, start, &event->address.bytes, size))
		return false;
	event->address.size = size;
	return true;
}

static bool append(int tid, GByteArray *data, uint64_t start, uint64_t size, bool *more)
{
	size_t before = data->len, kept = MIN(size, EVENT_MOST_DATA - before);

	*more |= kept < size;
	g_byte_array_set_size(data, before + kept);
	return !kept || peek_bytes(tid, start, data->data + before, kept);
}

static bool append_vector(const struct held_call *call, GByteArray *data, uint64_t vector,
			  uint64_t count, bool *more)
{
	for (size_t i = 0; i < MIN(count, SHAPE_MOST_VECTORS) && !*more; i++) {
		uint64_t start, size;

		if (!read_word(call, vector, 2 * i, &start) ||
		    !read_word(call, vector, 2 * i + 1, &size) ||
		    !append(call->caller->tid, data, start, size, more))
			return false;
	}
	return true;
}

static bool append_text(int tid, GByteArray *data, uint64_t start)
{
	g_autofree char *text = peek_text(tid, start, PATH_MAX);

	return text && g_byte_array_append(data, (uint8_t *)text, strlen(text));
}

static bool read_data(const struct held_call *call, struct event *event, unsigned message,
		      GByteArray *data)
{
	uint64_t start = argument(event, event->shape->data), count;
	bool *more = &event->more_data;
	int tid = call->caller->tid;

	switch (event->shape->layout) {
	case LAYOUT_ETHTOOL:
		return event->flags == SHAPE_ETHTOOL &&
		       read_word(call, start + SHAPE_IFREQ_DATA, 0, &start) &&
		       append(tid, data, start, sizeof(uint32_t), more);
	case LAYOUT_WORD:
		return append(tid, data, start, sizeof(uint32_t), more);
	case LAYOUT_TEXT:
		return append_text(tid, data, start);
	case LAYOUT_BUFFER:
		return append(tid, data, start, argument(event, event->shape->data + 1), more);
	case LAYOUT_VECTOR:
		return append_vector(call, data, start, argument(event, event->shape->data + 1),
				     more);
	default:
		return read_member(call, event, message, MESSAGE_VECTOR, &start) &&
		       read_member(call, event, message, MESSAGE_VECTOR_COUNT, &count) &&
		       append_vector(call, data, start, count, more);
	}
}

void operands_read_data(const struct held_call *call, struct event *event, unsigned message)
{
	if (!event->shape->data ||
	    (event->shape->action == ACTION_WRITE && event->descriptor.family != AF_NETLINK))
		return;

	g_autoptr(GByteArray) data = g_byte_array_new();
	if (read_data(call, event, message, data))
		event->data = g_byte_array_free_to_bytes(g_steal_pointer(&data));
}

static void set_place(int tid, struct event *event, int which, int fd, const char *name)
{
	int skip = name ? shape_path_via_fd(name, &fd) : 0;
	g_autofree char *link = name && *name == '/' && !skip ? g_strdup("root")
				: fd == AT_FDCWD              ? g_strdup("cwd")
							      : g_strdup_printf("fd/%d", fd);
	struct stat unused;

	event_set_place(event, which, proc_path(tid, link), name, skip);
	if (!name || event->shape->action != (which ? ACTION_RENAME : ACTION_OPEN))
		return;

	g_autofree char *path =
		g_strdup_printf("/proc/%d/%s%s%s", tid, link, name[skip] ? "/" : "", name + skip);
	if (!fstatat(AT_FDCWD, path, &unused, which ? AT_SYMLINK_NOFOLLOW : 0))
		event->novelty = NOVELTY_OLD;
	else if (errno == ENOENT)
		event->novelty = NOVELTY_NEW;
}

static void read_place(int tid, struct event *event, int which)
{
	const struct shape *shape = event->shape;
	uint64_t address = shape->path[which] ? argument(event, shape->path[which]) : 0;
	g_autofree char *name = address ? peek_text(tid, address, PATH_MAX) : g_strdup("");

	if (which && shape->action == ACTION_SYMLINK)
		event_set_place(event, which, NULL, name, 0);
	else
		set_place(tid, event, which,
			  shape->fd[which] ? (int)argument(event, shape->fd[which]) : AT_FDCWD,
			  name);
}

static void read_socket_place(int tid, struct event *event)
{
	g_autofree char *name = address_path(&event->address);

	if (name)
		set_place(tid, event, 0, AT_FDCWD, name);
	else
		event_set_place(event, 0, g_strdup(""), "", 0);
}

static void read_words(const struct held_call *call, struct event *event)
{
	uint64_t list = argument(event, event->shape->path[0] + 1), address;

	event->more_words = list;
	for (size_t bytes = 0; list && bytes < MOST_WORD_BYTES;) {
		if (!read_word(call, list, event->words->len, &address))
			return;
		event->more_words = address;

		char *text = address ? peek_text(call->caller->tid, address, LONGEST_WORD) : NULL;
		if (!text)
			return;
		bytes += strlen(text) + 1 + slot_word_size(call->slot);
		event_add_word(event, text, false);
	}
}

void operands_read_places(const struct held_call *call, struct event *event)
{
	const struct shape *shape = event->shape;
	int tid = call->caller->tid;

	if (shape_has_address(shape)) {
		read_socket_place(tid, event);
		return;
	}
	for (int which = 0; which < 2; which++)
		if (shape->fd[which] || shape->path[which])
			read_place(tid, event, which);
	if (shape->action == ACTION_EXEC) {
		event->cwd = proc_path(tid, "cwd");
		read_words(call, event);
	}
}
