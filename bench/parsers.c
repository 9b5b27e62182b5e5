/* libFuzzer's way into each of our parsers; $PARSER says which. None of them runs a call. */
#include "base/autoclose.h"
#include "crash/saved/saved.h"
#include "prog/import/corpus_db.h"
#include "prog/import/transcript.h"
#include "prog/text/text.h"
#include "trace/strace/strace.h"
#include "vm/transport/lanes.h"
#include "watch/request.h"

#include <stdlib.h>
#include <sys/mman.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct catalog *builtin(void)
{
	static struct catalog *catalog;

	return catalog = catalog ?: catalog_load(true, NULL, NULL);
}

static void try_descriptions(const GString *input)
{
	const struct catalog_source sources[] = {
		{ "a.txt", input->str },
		{ "a.txt.const", "arches = amd64\n__NR_ioctl = 16\n__NR_openat = 257\n" },
	};

	catalog_free(catalog_compile(sources, G_N_ELEMENTS(sources), NULL));
}

/* What parses must print as text that parses. */
static void try_programs(const GString *input)
{
	g_autoptr(Prog) prog = prog_parse(builtin(), input->str, NULL);
	g_autoptr(GString) text = g_string_new(NULL);

	if (!prog)
		return;
	prog_print(prog, text);
	g_autoptr(Prog) again = prog_parse(builtin(), text->str, NULL);
	g_assert(again || text->len > PROG_MAX_TEXT_MIB << 20);
}

static void ignore_event(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const struct event *event)
{
}

static void try_strace(const GString *input)
{
	g_autoptr(Transcript) transcript = transcript_new(builtin());
	struct sink sink = { .notice = ignore_event, .witness = { transcript_add, transcript } };
	autoclose int fd = memfd_create("log", MFD_CLOEXEC);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
	g_autoptr(Trace) trace = trace_new();

	memset(sink.wants, WANT_COUNT | WANT_EVERY, sizeof(sink.wants));
	if (write(fd, input->str, input->len) >= 0)
		strace_read((char *[]){ path, NULL }, &sink, trace, NULL);
}

static void try_console(const GString *input)
{
	g_ptr_array_unref(report_find_all(input->str, input->len, 10));
}

static void try_watches(const GString *input)
{
	watch_request_free(watch_request_parse((const char *[]){ input->str, NULL }, NULL));
}

static bool ignore_record(G_GNUC_UNUSED const char *text, G_GNUC_UNUSED size_t offset,
			  G_GNUC_UNUSED void *data, G_GNUC_UNUSED GError **err)
{
	return true;
}

static void try_corpus(const GString *input)
{
	corpus_db_read(input, ignore_record, NULL, NULL);
}

/* The input is all that a guest answers to two jobs. */
static void try_ring(const GString *input)
{
	static struct lanes_memory memory = {
		.start = { .lane_count = 1, .result_ring_size = 4096, .use_kcov = 1 },
		.field_counts = { 2 },
	};
	GQueue finished = G_QUEUE_INIT;

	if (!memory.shared) {
		memory.shared =
			g_aligned_alloc0(1, wire_lane_offset(&memory.start, 1), WIRE_PAGE_SIZE);
		memory.shared->magic = WIRE_MAGIC;
		memory.plugin = g_aligned_alloc0(1, sizeof(struct wire_plugin), WIRE_PAGE_SIZE);
		memory.plugin->zones[memory.plugin->zone_count++] =
			(struct wire_zone){ 0xffffffff81000000, 1 << 24, 1, WIRE_ZONE_COUNTED };
		memory.filter = g_malloc0(WIRE_FILTER_SIZE);
	}
	struct wire_lane_ends guest = wire_lane_ends(memory.shared, &memory.start, 0);
	memset(guest.lane, 0, sizeof(*guest.lane));
	g_autoptr(Lanes) lanes = lanes_new(&memory);

	for (int trace = WIRE_TRACE_NEW; trace <= WIRE_TRACE_COMPARISONS; trace++)
		lanes_submit(lanes, 0,
			     job_new(prog_parse(builtin(), "getpid()\ngetppid()", NULL), trace));
	guest.lane->results.written = MIN(input->len, memory.start.result_ring_size);
	memcpy(guest.results.data, input->str, guest.lane->results.written);
	lanes_collect(lanes, &finished);
	g_queue_clear_full(&finished, (GDestroyNotify)job_free);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct {
		const char *name;
		void (*try)(const GString *input);
	} parsers[] = {
		{ "descriptions", try_descriptions },
		{ "programs", try_programs },
		{ "strace", try_strace },
		{ "console", try_console },
		{ "watches", try_watches },
		{ "corpus", try_corpus },
		{ "ring", try_ring },
	};
	g_autoptr(GString) input = g_string_new_len((const char *)data, size);

	for (size_t i = 0; i < G_N_ELEMENTS(parsers); i++) {
		if (!g_strcmp0(getenv("PARSER"), parsers[i].name)) {
			parsers[i].try(input);
			return 0;
		}
	}
	g_error("set PARSER to one of the names in bench/parsers.c");
}
