#include "fuzz/crashes/history.h"

#include "prog/text/text.h"

#include <inttypes.h>

#define MAX_TEXT_BYTES ((PROG_MAX_TEXT_MIB - 1) << 20)

void history_add(struct history *history, const struct job *job)
{
	g_queue_push_tail(&history->jobs, job_copy(job));
	history->count++;
	if (history->jobs.length > HISTORY_LENGTH)
		job_free(g_queue_pop_head(&history->jobs));
}

void history_clear(struct history *history)
{
	g_queue_clear_full(&history->jobs, (GDestroyNotify)job_free);
	history->count = 0;
}

const struct prog *history_last(const struct history *history)
{
	return history->jobs.tail ? ((const struct job *)history->jobs.tail->data)->prog : NULL;
}

bool history_replay(const struct history *history, struct machine *machine, struct outcome *outcome)
{
	g_autoptr(Script) script = script_new((struct timing){ .wait_ms = HISTORY_REPLAY_WAIT_MS });
	const struct guest_plan plan = { .impatient = true, .title = "" }; /* so no check ends it */

	for (const GList *link = history->jobs.head; link; link = link->next) {
		const struct job *job = link->data;

		script_add(script, &(struct step){ job->prog, job->lane });
		script->timing.patience_ms = job->patience_us / 1000;
	}
	return !script->steps->len || replay_script(machine, script, plan, outcome, NULL);
}

static void print_position(const struct job *job, GString *out)
{
	int call = job_running_call(job);

	if (job->finished)
		return;
	if (call >= 0)
		g_string_append_printf(out, "# It was running: call %d, %s, did not return.\n",
				       call + 1, prog_syscall(job->prog, call)->name);
	else
		g_string_append(
			out,
			"# It was running: all calls returned, and its files were being closed.\n");
}

char *history_print(const struct history *history)
{
	g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(g_free); /* newest first */
	const struct job *last = history->jobs.tail ? history->jobs.tail->data : NULL;
	GString *out = g_string_new(NULL);
	uint64_t number = history->count;
	size_t size = 0;

	for (const GList *link = history->jobs.tail; link; link = link->prev, number--) {
		const struct job *job = link->data;
		g_autoptr(GString) piece = g_string_new(NULL);

		script_print_separator(number, job->lane, piece);
		print_position(job, piece);
		prog_print(job->prog, piece);
		if ((size += piece->len + 1) > MAX_TEXT_BYTES)
			break;
		g_ptr_array_add(pieces, g_string_free(g_steal_pointer(&piece), false));
	}
	if (number)
		g_string_append_printf(
			out, "# The guest's first %" PRIu64 " programs are not kept.\n", number);
	if (last && last->patience_us)
		g_string_append_printf(out, "# patience: %u ms\n", last->patience_us / 1000);
	for (size_t i = pieces->len; i--;)
		g_string_append_printf(out, "%s\n", (const char *)pieces->pdata[i]);
	return g_string_free(out, false);
}

static void print_worker(const struct history *history, unsigned lane, GString *out)
{
	const struct job *jobs[HISTORY_POST_MORTEM];
	uint64_t numbers[HISTORY_POST_MORTEM], number = history->count;
	size_t count = 0;

	for (const GList *link = history->jobs.tail; link && count < HISTORY_POST_MORTEM;
	     link = link->prev, number--) {
		jobs[count] = link->data;
		numbers[count] = number;
		count += jobs[count]->lane == lane;
	}
	g_string_append_printf(out, "# Worker %u%s\n\n", lane + 1, count ? "" : " ran nothing.");
	while (count--) {
		script_print_separator(numbers[count], lane, out);
		print_position(jobs[count], out);
		job_print(jobs[count], out);
		if (jobs[count]->worker_died)
			g_string_append(out,
					"# Its process died or got stuck, and was replaced.\n");
		g_string_append_c(out, '\n');
	}
}

char *history_post_mortem(const struct history *history, unsigned workers)
{
	GString *out = g_string_new(NULL);

	for (unsigned lane = 0; lane < workers; lane++)
		print_worker(history, lane, out);
	return g_string_free(out, false);
}
