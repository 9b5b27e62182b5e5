/*
 * dump-events TRACER WANT... -- COMMAND...: prints a line of JSON for each event and each end of a
 * process, and one with the counts. A WANT is CALL, CALL:every, CALL:sample, @FILE to follow a
 * file, or "before" to print what the sink is asked before a call, in place of what it is told
 * after.
 */
#include "arch/arch.h"
#include "trace/live.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static json_t *hex(const void *bytes, size_t size)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (size_t i = 0; i < size; i++)
		g_string_append_printf(text, "%02x", ((const uint8_t *)bytes)[i]);
	return json_string(text->str);
}

static void print(json_t *object)
{
	json_dumpf(object, stdout, JSON_COMPACT);
	putchar('\n');
	json_decref(object);
}

static json_t *pack_descriptor(const struct descriptor *it)
{
	static const char *const kinds[] = { "unknown", "none",   "file",    "folder", "device",
					     "pipe",    "socket", "process", "other" };

	return json_pack("{ss sI si si si sI sb so so si}", "kind", kinds[it->kind], "inode",
			 (json_int_t)it->inode, "family", it->family, "type", it->type, "protocol",
			 it->protocol, "network", (json_int_t)it->network, "refused", it->refused,
			 "local", hex(&it->local.bytes, it->local.size), "peer",
			 hex(&it->peer.bytes, it->peer.size), "target", it->pid);
}

static void print_event(G_GNUC_UNUSED void *data, const struct event *event)
{
	json_t *arguments = json_array(), *namespaces = json_array();
	GBytes *bytes = event->data;

	for (int i = 0; i < EVENT_ARGUMENTS; i++)
		json_array_append_new(arguments, json_integer(event->arguments[i]));
	for (int i = 0; i < NAMESPACE_COUNT; i++)
		json_array_append_new(namespaces, json_integer(event->namespaces[i]));

	json_t *object = json_pack(
		"{ss si ss si so si sI sb so sI so so? sb ss? ss? ss?}", "call", event->call, "pid",
		event->process.pid, "comm", event->process.name, "group", event->group,
		"namespaces", namespaces, "error", event->error, "result",
		(json_int_t)event->result, "sample", event->sample, "arguments", arguments, "flags",
		(json_int_t)event->flags, "address",
		hex(&event->address.bytes, event->address.size), "data",
		bytes ? hex(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) : NULL,
		"more_data", event->more_data, "base", event->places->base, "name",
		event->places->name, "reached", event->reached);
	json_object_update_new(object, pack_descriptor(&event->descriptor));
	print(object);
}

static void ignore_event(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const struct event *event)
{
}

static bool print_question(void *data, G_GNUC_UNUSED const char *call, const struct event *event)
{
	if (event)
		print_event(data, event);
	return false;
}

static void print_end(G_GNUC_UNUSED void *data, const struct process *process, int status)
{
	print(json_pack("{ss si si}", "call", "", "pid", process->pid, "status", status));
}

static void print_counts(const struct counts *counts)
{
	g_autoptr(GPtrArray) all = counts_sorted(counts);
	json_t *made = json_object();

	for (unsigned i = 0; i < all->len; i++) {
		const struct count *count = all->pdata[i];

		json_object_set_new(made, count->call, json_integer(count->made));
	}
	print(json_pack("{ss so}", "call", "", "counts", made));
}

static void add_want(struct sink *sink, const char *want)
{
	g_auto(GStrv) parts = g_strsplit(want, ":", 2);
	struct stat file;
	uint32_t number;

	if (!strcmp(want, "before")) {
		sink->notice = ignore_event;
		sink->refuses = print_question;
	} else if (*want == '@' && !stat(want + 1, &file)) {
		g_hash_table_add(sink->followed, GSIZE_TO_POINTER(file.st_ino));
	} else if (abi_read_number(want, &number)) {
		sink->wants[slot_of(false, number, 0)] = WANT_EVENT;
	} else {
		sink_want(sink, parts[0],
			  !parts[1]                    ? WANT_EVENT
			  : !strcmp(parts[1], "every") ? WANT_EVERY
						       : WANT_SAMPLE);
	}
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
	g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL);
	struct sink sink = { .followed = followed, .notice = print_event, .ended = print_end };
	g_autoptr(Trace) trace = trace_new();
	g_autoptr(GError) err = NULL;
	char **word = argv + 2;

	for (; strcmp(*word, "--") != 0; word++)
		add_want(&sink, *word);

	const struct live_request request = { strcmp(argv[1], "ebpf") ? TRACER_PTRACE : TRACER_EBPF,
					      word + 1, .divert = true };
	struct live *live = live_start(&request, &sink, trace, &err);
	/* As often as can be, to find calls halfway. */
	while (live && !live_wait(live, G_TIME_SPAN_MILLISECOND / 10))
		counts_free(live_counts(live));
	live_stop(live);
	print_counts(trace->counts);

	const char *fault = err ? err->message : trace_gap(trace, SIGHT_ALL);
	if (fault)
		fprintf(stderr, "%s\n", fault);
	return fault || trace->exit_status;
}
