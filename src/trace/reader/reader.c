#include "trace/reader/reader.h"

#include "arch/arch.h"
#include "trace/process/proc.h"
#include "trace/reader/descriptor.h"
#include "trace/reader/operands.h"

#include <errno.h>
#include <string.h>

struct reader {
	const struct sink *sink;
	struct socket_info *sockets;
	const struct shape *shapes[SLOT_COUNT];
	uint8_t samples[SLOT_COUNT];
};

struct reader *reader_new(const struct sink *sink)
{
	struct reader *reader = g_new0(struct reader, 1);

	reader->sink = sink;
	reader->sockets = socket_info_new();
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		reader->shapes[slot] = shape_find(abi_name(slot));
	return reader;
}

void reader_free(struct reader *reader)
{
	if (reader)
		socket_info_free(reader->sockets);
	g_free(reader);
}

void reader_resample(struct reader *reader)
{
	memset(reader->samples, 0, sizeof(reader->samples));
}

static void free_event(void *event)
{
	event_free(event);
}

static int descriptor_argument(const struct event *event)
{
	return event->arguments[event->shape->descriptor - 1];
}

/* @start has all that the events of the call share, and owns nothing. */
static struct event *read_event(const struct held_call *call, const struct event *start,
				unsigned message, bool readable)
{
	struct event *event = event_new(start->call, start->shape);

	memcpy(event->arguments, start->arguments, sizeof(event->arguments));
	event->unread = start->unread;
	event->flags = start->flags;
	event->descriptor = start->descriptor;
	event->address = start->address;
	event->sample = start->sample;
	event->process = *caller_process(call->caller);
	caller_describe(call->caller, event);
	operands_read_data(call, event, message);
	if (readable)
		operands_read_places(call, event);
	return event;
}

GPtrArray *reader_enter(struct reader *reader, const struct held_call *call)
{
	unsigned want = reader->sink->wants[call->slot];
	bool sample = want & WANT_SAMPLE && reader->samples[call->slot] < MOST_SAMPLES;
	const struct shape *shape = reader->shapes[call->slot];

	if (!sample && !(want & (WANT_EVENT | WANT_EVERY)))
		return NULL;

	struct event start = { .shape = shape, .sample = sample };
	reader->samples[call->slot] += sample;
	operands_read_arguments(call, &start);
	if (!sample && !(want & WANT_EVERY) && !shape_applies(shape, start.flags))
		return NULL;
	start.call = event_call_name(call->slot, call->number);
	start.descriptor.kind = DESCRIPTOR_NONE;
	if (shape->descriptor)
		start.descriptor = descriptor_identify(reader->sockets, call->caller,
						       descriptor_argument(&start));

	GPtrArray *events = NULL;
	for (unsigned i = 0; i < shape_message_count(shape, start.arguments[2]); i++) {
		start.address = (struct address){ 0 };

		bool readable = operands_read_address(call, &start, i);
		if (start.sample || want & WANT_EVERY || shape->action != ACTION_WRITE ||
		    sink_follows(reader->sink, &start)) {
			events = events ? events : g_ptr_array_new_with_free_func(free_event);
			g_ptr_array_add(events, read_event(call, &start, i, readable));
		}
		start.sample = false;
	}
	return events;
}

void reader_describe(struct reader *reader, const struct held_call *call, GPtrArray *events)
{
	for (unsigned i = 0; events && i < events->len; i++) {
		struct event *event = events->pdata[i];

		if (event->shape->descriptor && event->descriptor.kind == DESCRIPTOR_SOCKET)
			socket_info_describe(reader->sockets, call->caller,
					     descriptor_argument(event), &event->descriptor);
	}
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

static void add_result(struct reader *reader, struct caller *caller, struct event *event)
{
	enum action action = event->shape->action;
	struct descriptor *descriptor = &event->descriptor;

	if (action == ACTION_OPEN || action == ACTION_ACCEPT) {
		*descriptor = descriptor_identify(reader->sockets, caller, event->result);
		if (descriptor->kind == DESCRIPTOR_SOCKET)
			socket_info_describe(reader->sockets, caller, event->result, descriptor);
	}
	if (action == ACTION_OPEN) {
		g_autofree char *link = g_strdup_printf("fd/%d", (int)event->result);

		event->reached = proc_path(caller->tid, link);
	} else if (action == ACTION_EXEC) {
		event->reached = proc_path(caller->tid, "exe");
		read_shebang(caller->tid, event);
	}
}

static void note_socket(struct reader *reader, const struct held_call *call, GPtrArray *events,
			int64_t result)
{
	const char *name = abi_name(call->slot);

	if (!g_strcmp0(name, "socket")) {
		struct event made = { .shape = reader->shapes[call->slot] };

		operands_read_arguments(call, &made);
		socket_info_note_made(reader->sockets, call->caller, result, made.arguments);
	} else if (events && !g_strcmp0(name, "connect")) {
		struct event *event = events->pdata[0];

		socket_info_note_peer(reader->sockets, event->descriptor.inode, &event->address);
		if (event->descriptor.family == AF_UNIX)
			event->descriptor.peer = event->address;
	}
}

static void fail_events(struct reader *reader, GPtrArray *events, int error)
{
	const struct event *first = events->pdata[0];

	for (unsigned i = 0; i < events->len; i++)
		((struct event *)events->pdata[i])->error = error;
	if (first->shape->action == ACTION_ACCEPT && !first->sample &&
	    !(sink_wants(reader->sink, first->call) & WANT_EVERY))
		g_ptr_array_set_size(events, 0);
}

void reader_leave(struct reader *reader, const struct held_call *call, GPtrArray *events,
		  int64_t result)
{
	bool failed = shape_is_error(result);

	if (!failed)
		note_socket(reader, call, events, result);
	if (events && failed)
		fail_events(reader, events, -result);
	reader_describe(reader, call, events);
	for (unsigned i = 0; events && i < events->len; i++) {
		struct event *event = events->pdata[i];

		caller_describe(call->caller, event);
		event->result = failed ? 0 : result;
		if (!failed)
			add_result(reader, call->caller, event);
	}
}

void reader_abandon(struct reader *reader, GPtrArray *events)
{
	const struct event *first = events ? events->pdata[0] : NULL;

	/* These are nothing without their result. */
	if (first && (first->shape->action == ACTION_ACCEPT || first->shape->forks))
		fail_events(reader, events, EINTR);
}

bool reader_follows(struct reader *reader, struct caller *caller, int fd)
{
	const struct event write = { .descriptor =
					     descriptor_identify(reader->sockets, caller, fd) };

	return sink_follows(reader->sink, &write);
}
