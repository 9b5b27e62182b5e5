#include "gate/load/idle.h"

#include <inttypes.h>

#define NOTICE_S 5
/* For the work that a timer starts. */
#define AFTER_TIMER_S 2

/*
 * In seconds. A launched server's later runs will be as short as this one was, while an attached
 * one may be met at any point of its day.
 */
static const struct limits {
	int least;
	int calm;   /* with no new kind of call */
	int timers; /* the longest sleep that is waited out */
	int most;
} launched = { 2, 2, 10, 20 }, attached = { 6, 11, 30, 60 };

static const struct limits *limits_of(const struct tracing *tracing)
{
	return tracing->subject->attach ? &attached : &launched;
}

/* A relative timeout does not say how much of it is left, so the first sight of one counts. */
static bool was_noted(const struct tracing *tracing, const struct sleeper *sleeper)
{
	for (unsigned i = 0; tracing->sleepers && i < tracing->sleepers->len; i++) {
		const struct sleeper *earlier =
			&g_array_index(tracing->sleepers, struct sleeper, i);

		if (earlier->tid == sleeper->tid)
			return earlier->us >= sleeper->us;
	}
	return false;
}

void idle_note_sleepers(struct tracing *tracing, const GArray *pids)
{
	int64_t limit = (tracing->subject->idle ?: limits_of(tracing)->timers) * G_TIME_SPAN_SECOND;
	int64_t *long_sleep_us = &tracing->session->long_sleep_us;
	GArray *sleepers = threads_list_sleepers(pids);

	for (unsigned i = 0; i < sleepers->len; i++) {
		const struct sleeper *sleeper = &g_array_index(sleepers, struct sleeper, i);

		if (sleeper->us > limit && tracing->subject->attach)
			*long_sleep_us = MAX(*long_sleep_us, sleeper->us);
		else if (sleeper->us <= limit && !was_noted(tracing, sleeper))
			tracing->last_timer =
				MAX(tracing->last_timer, g_get_monotonic_time() + sleeper->us);
	}
	g_clear_pointer(&tracing->sleepers, g_array_unref);
	tracing->sleepers = sleepers;
}

static int64_t find_end(const struct tracing *tracing, int64_t start)
{
	const struct limits *limits = limits_of(tracing);
	int64_t sleep = tracing->last_timer - start + AFTER_TIMER_S * G_TIME_SPAN_SECOND;
	int64_t calm = tracing->new_kind - start + limits->calm * G_TIME_SPAN_SECOND;

	if (tracing->subject->idle)
		return start + (int64_t)(tracing->subject->idle * G_TIME_SPAN_SECOND);
	return start + CLAMP(MAX(sleep, calm), limits->least * G_TIME_SPAN_SECOND,
			     limits->most * G_TIME_SPAN_SECOND);
}

void idle_run(struct tracing *tracing)
{
	g_autoptr(GArray) pids = server_processes(tracing->server, tracing->live);
	struct session *session = tracing->session;
	int64_t start = g_get_monotonic_time();

	idle_note_sleepers(tracing, pids);

	int64_t seconds = (find_end(tracing, start) - start) / G_TIME_SPAN_SECOND;
	if (seconds >= NOTICE_S)
		tracing->subject->say(
			"watching the idle server for periodic work, for about %" PRId64
			" seconds; Ctrl-C ends that early",
			seconds);
	session->idle = tracing_open_round(tracing);
	while (g_get_monotonic_time() < find_end(tracing, start) && tracing_pause(tracing))
		counts_free(tracing_counts(tracing));
	tracing_close_round(tracing, &session->idle);
	tracing->stopped = NULL;
}
