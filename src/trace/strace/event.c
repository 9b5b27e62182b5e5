#include "trace/strace/event.h"

#include <fcntl.h>
#include <linux/sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FLAG(name)                                                                                 \
	{                                                                                          \
#name, name                                                                        \
	}

static const struct flag {
	const char *name;
	uint32_t value;
} flags[] = {
	FLAG(O_WRONLY),
	FLAG(O_RDWR),
	FLAG(O_ACCMODE),
	FLAG(O_CREAT),
	FLAG(O_EXCL),
	FLAG(O_TRUNC),
	FLAG(O_PATH),
	FLAG(O_TMPFILE),
	FLAG(AT_SYMLINK_NOFOLLOW),
	FLAG(AT_SYMLINK_FOLLOW),
	FLAG(RENAME_EXCHANGE),
	FLAG(RENAME_NOREPLACE),
	FLAG(CLONE_THREAD),
};

uint32_t strace_flags(struct span text)
{
	const char *at = text.start;
	uint32_t value = 0;

	if (g_str_has_prefix(at, "{flags="))
		at += strlen("{flags=");
	for (;; at++) {
		size_t length = strspn(at, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");

		value |= g_ascii_isdigit(*at) ? strtoul(at, NULL, 0) : 0;
		for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
			if (!strncmp(flags[i].name, at, length) && !flags[i].name[length])
				value |= flags[i].value;
		if (*(at += length) != '|')
			return value;
	}
}

static char *read_whole_text(const char *text)
{
	bool cut = false;
	g_autofree char *bytes = strace_read_text(text, &cut);

	return cut ? NULL : g_steal_pointer(&bytes);
}

static bool means_cwd(struct span fd)
{
	return g_str_has_prefix(fd.start, "AT_FDCWD") || (int)strtol(fd.start, NULL, 0) == AT_FDCWD;
}

static char *read_base(const struct span *fd, const char *name, const char *cwd)
{
	int via;

	if (name && shape_path_via_fd(name, &via))
		return NULL;
	if (name && *name == '/')
		return g_strdup("/");

	char *told = fd ? strace_read_fd_path(*fd) : NULL;
	return told || (fd && !means_cwd(*fd)) ? told : g_strdup(cwd);
}

static bool read_place(struct event *event, int which, const struct strace_call *call,
		       const char *cwd)
{
	const struct shape *shape = event->shape;
	const struct span *fd = shape->fd[which] ? &call->arguments[shape->fd[which] - 1] : NULL;
	const char *text =
		shape->path[which] ? call->arguments[shape->path[which] - 1].start : NULL;

	if (text && shape->quirk == QUIRK_SOCKET_ADDRESS && *text == '{') {
		text = strstr(text, "sun_path=\"");
		if (!text)
			return false;
		text = strchr(text, '"');
	}

	g_autofree char *name =
		text && !g_str_has_prefix(text, "NULL") ? read_whole_text(text) : g_strdup("");
	event_set_place(event, which, read_base(fd, name, cwd), name, 0);
	return true;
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

struct event *strace_event(const char *name, const struct shape *shape,
			   const struct strace_call *call, const char *cwd)
{
	uint32_t given = shape->flags ? strace_flags(call->arguments[shape->flags - 1])
			 : shape->action == ACTION_OPEN ? OPEN_CREAT_FLAGS
							: 0;

	if (!shape_applies(shape, given))
		return NULL;

	g_autoptr(Event) event = event_new(name, shape);
	event->flags = given;
	event->error = call->result ? strace_error(call->result) : 0;
	for (int which = 0; which < 2; which++)
		if ((shape->fd[which] || shape->path[which]) &&
		    !read_place(event, which, call, cwd))
			return NULL;
	if (shape->action == ACTION_EXEC) {
		event->cwd = g_strdup(cwd);
		read_words(event, call->arguments[shape->path[0]].start);
	} else if (shape->action == ACTION_OPEN) {
		if (call->result && !event->error)
			event->reached = strace_read_fd_path(
				(struct span){ call->result, strchrnul(call->result, ' ') });
		if (!(given & O_CREAT))
			event->novelty = NOVELTY_OLD;
		else if (given & O_EXCL)
			event->novelty = NOVELTY_NEW;
	}
	return g_steal_pointer(&event);
}

char *strace_new_folder(const struct strace_call *call, const char *cwd)
{
	g_autofree char *name = read_whole_text(call->arguments[0].start);

	if (!name)
		return strace_read_fd_path(call->arguments[0]);
	if (*name == '/')
		return g_steal_pointer(&name);
	if (!cwd || strlen(cwd) + strlen(name) >= PATH_MAX)
		return NULL;
	return *cwd == '/' ? g_canonicalize_filename(name, cwd) : g_build_filename(cwd, name, NULL);
}
