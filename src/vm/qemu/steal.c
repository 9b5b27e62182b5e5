#include "vm/qemu/steal.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SAMPLE_US (250 * G_TIME_SPAN_MILLISECOND)
#define ANSWER_US (100 * G_TIME_SPAN_MILLISECOND)

/* By then it is likelier to be stuck on a lock of its own than to be paused. */
#define LONGEST_STILL_US (5 * G_TIME_SPAN_MINUTE)

/* So long between two samples means that we were suspended, and perhaps the whole machine. */
#define SUSPENDED_US (2 * G_TIME_SPAN_SECOND)

/* Less than the first may be the error of sampling. The second is over a stall detector's wait. */
#define LEAST_DEBT_US G_TIME_SPAN_SECOND
#define MOST_DEBT_US (30 * G_TIME_SPAN_SECOND)

struct thread {
	long id;
	int64_t processor_us;
	bool is_asleep; /* by its own choice, and not stopped or waiting for the host */
};

struct steal {
	struct qemu *qemu;
	struct monitor *monitor;
	GArray *threads; /* at the last sample */
	int64_t sampled_at, total_us;
	unsigned still_samples; /* in a row, in which it did not run at all */
	int64_t debt_us; /* what was lost less what was got, in the worst stretch up to now */
};

static bool read_thread(const char *folder, const char *id, struct thread *thread)
{
	g_autofree char *path = g_build_filename(folder, id, "stat", NULL), *text = NULL;
	const char *after_name =
		g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
	unsigned long user, system;
	char state;

	if (!after_name ||
	    sscanf(after_name, ") %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lu %lu", &state,
		   &user, &system) != 3)
		return false;
	*thread = (struct thread){ strtol(id, NULL, 10),
				   (user + system) * G_USEC_PER_SEC / sysconf(_SC_CLK_TCK),
				   state == 'S' };
	return true;
}

static GArray *read_threads(GPid pid)
{
	g_autofree char *folder = g_strdup_printf("/proc/%d/task", pid);
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
	GArray *threads = g_array_new(false, false, sizeof(struct thread));
	struct thread thread;

	for (const char *id; dir && (id = g_dir_read_name(dir));)
		if (read_thread(folder, id, &thread))
			g_array_append_val(threads, thread);
	return threads;
}

struct steal *steal_new(struct qemu *qemu, struct monitor *monitor)
{
	struct steal *steal = g_new(struct steal, 1);

	*steal = (struct steal){ qemu, monitor, read_threads(qemu_pid(qemu)),
				 .sampled_at = g_get_monotonic_time() };
	return steal;
}

void steal_free(struct steal *steal)
{
	if (!steal)
		return;
	g_array_unref(steal->threads);
	g_free(steal);
}

static struct thread thread_before(const struct steal *steal, long id)
{
	for (size_t i = 0; i < steal->threads->len; i++)
		if (g_array_index(steal->threads, struct thread, i).id == id)
			return g_array_index(steal->threads, struct thread, i);
	return (struct thread){ .is_asleep = true };
}

/* A frozen or paused QEMU sleeps just as one with an idle guest does. */
static bool is_paused(const struct steal *steal)
{
	struct talk talk = { steal->monitor, g_get_monotonic_time() + ANSWER_US };
	json_auto_t *reply = talk_call(&talk, "query-status", "", -1, NULL);
	const char *status = json_string_value(json_object_get(reply, "status"));

	return !status || g_str_equal(status, "paused") || g_str_equal(status, "debug");
}

/* Of the last @span_us. A thread that wanted a processor at both ends had only what it used. */
static int64_t time_got(const struct steal *steal, const GArray *threads, int64_t span_us)
{
	int64_t least_of_waiting = span_us, most = 0;

	for (size_t i = 0; i < threads->len; i++) {
		const struct thread *now = &g_array_index(threads, struct thread, i);
		struct thread before = thread_before(steal, now->id);
		int64_t used = now->processor_us - before.processor_us;

		most = MAX(most, used);
		if (!now->is_asleep && !before.is_asleep)
			least_of_waiting = MIN(least_of_waiting, used);
	}
	if (span_us > SUSPENDED_US)
		return MIN(least_of_waiting, most);
	return least_of_waiting && !most && is_paused(steal) ? 0 : least_of_waiting;
}

int64_t steal_total_us(struct steal *steal)
{
	int64_t now = g_get_monotonic_time(), span_us = now - steal->sampled_at;

	if (span_us < SAMPLE_US)
		return steal->total_us;
	GArray *threads = read_threads(qemu_pid(steal->qemu));
	int64_t got = time_got(steal, threads, span_us), lost = span_us - got;

	g_array_unref(steal->threads);
	steal->threads = threads;
	steal->sampled_at = now;
	steal->debt_us = CLAMP(steal->debt_us + lost - got, 0, MOST_DEBT_US);
	steal->still_samples = got ? 0 : steal->still_samples + 1;
	if (steal->still_samples > LONGEST_STILL_US / SAMPLE_US)
		qemu_kill(steal->qemu);
	return steal->total_us += lost;
}

bool steal_is_recent(struct steal *steal)
{
	steal_total_us(steal);
	return steal->debt_us > LEAST_DEBT_US;
}
