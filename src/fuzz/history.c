#include "fuzz/history.h"

#include "prog/text.h"

#include <inttypes.h>

void history_add(struct history *history, const struct prog *prog)
{
	struct prog **place = &history->progs[history->count++ % HISTORY_LENGTH];

	prog_free(*place);
	*place = prog_clone(prog);
}

void history_clear(struct history *history)
{
	for (size_t i = 0; i < HISTORY_LENGTH; i++)
		g_clear_pointer(&history->progs[i], prog_free);
	history->count = 0;
}

static void print_position(const struct job *job, GString *out)
{
	for (size_t i = 0; i < prog_length(job->prog); i++) {
		if (!job->results[i].returned) {
			g_string_append_printf(out,
					       "# It was running: call %zu, %s, did not return.\n",
					       i + 1, prog_syscall(job->prog, i)->name);
			return;
		}
	}
	g_string_append(out,
			"# It was running: all calls returned, and its files were being closed.\n");
}

char *history_print(const struct history *history, const GQueue *running)
{
	GString *out = g_string_new(NULL);
	uint64_t number = history->count - MIN(history->count, HISTORY_LENGTH);

	for (; number < history->count; number++) {
		g_string_append_printf(out, PROG_SEPARATOR " %" PRIu64 "\n", number + 1);
		prog_print(history->progs[number % HISTORY_LENGTH], out);
		g_string_append_c(out, '\n');
	}
	for (const GList *link = running->head; link; link = link->next) {
		const struct job *job = link->data;

		g_string_append_printf(out, PROG_SEPARATOR " %" PRIu64 "\n", ++number);
		print_position(job, out);
		prog_print(job->prog, out);
		g_string_append_c(out, '\n');
	}
	return g_string_free(out, false);
}
