#include "gate/load/idle.h"

#include <inttypes.h>

#define NOTICE_S 5
/* For the work that a timer starts. */
#define AFTER_TIMER_S 2

/*
 * In seconds. A launched server's later runs will be as short as this one was, while an attached
 * one may be met at any point of its day.
 */
static const struct patience {
	int least;
	int calm;   /* with no new kind of call */
	int timers; /* the longest sleep that is waited out */
	int most;
} launched = { 2, 2, 10, 20 }, attached = { 6, 11, 30, 60 };

static const struct patience *patience_of(const struct watch *watch)
{
	return watch->subject->attach ? &attached : &launched;
}

/* A relative timeout does not say how much of it is left, so the first sight of one counts. */
static bool was_noted(const struct watch *watch, const struct sleeper *sleeper)
{
	for (unsigned i = 0; watch->sleepers && i < watch->sleepers->len; i++) {
		const struct sleeper *earlier = &g_array_index(watch->sleepers, struct sleeper, i);

		if (earlier->tid == sleeper->tid)
			return earlier->us >= sleeper->us;
	}
	return false;
}

void idle_note_sleepers(struct watch *watch, const GArray *pids)
{
	int64_t limit = (watch->subject->idle ?: patience_of(watch)->timers) * G_TIME_SPAN_SECOND;
	int64_t *unawaited = &watch->session->unawaited;
	GArray *sleepers = threads_list_sleepers(pids);

	for (unsigned i = 0; i < sleepers->len; i++) {
		const struct sleeper *sleeper = &g_array_index(sleepers, struct sleeper, i);

		if (sleeper->us > limit && watch->subject->attach)
			*unawaited = MAX(*unawaited, sleeper->us);
		else if (sleeper->us <= limit && !was_noted(watch, sleeper))
			watch->last_timer =
				MAX(watch->last_timer, g_get_monotonic_time() + sleeper->us);
	}
	g_clear_pointer(&watch->sleepers, g_array_unref);
	watch->sleepers = sleepers;
}

static int64_t find_end(const struct watch *watch, int64_t start)
{
	const struct patience *patience = patience_of(watch);
	int64_t sleep = watch->last_timer - start + AFTER_TIMER_S * G_TIME_SPAN_SECOND;
	int64_t calm = watch->new_kind - start + patience->calm * G_TIME_SPAN_SECOND;

	if (watch->subject->idle)
		return start + (int64_t)(watch->subject->idle * G_TIME_SPAN_SECOND);
	return start + CLAMP(MAX(sleep, calm), patience->least * G_TIME_SPAN_SECOND,
			     patience->most * G_TIME_SPAN_SECOND);
}

void idle_watch(struct watch *watch)
{
	g_autoptr(GArray) pids = server_processes(watch->server, watch->live);
	struct session *session = watch->session;
	int64_t start = g_get_monotonic_time();

	idle_note_sleepers(watch, pids);

	int64_t seconds = (find_end(watch, start) - start) / G_TIME_SPAN_SECOND;
	if (seconds >= NOTICE_S)
		watch->subject->say("watching the idle server for periodic work, for about %" PRId64
				    " seconds; Ctrl-C ends that early",
				    seconds);
	session->idle = watch_open_round(watch);
	while (g_get_monotonic_time() < find_end(watch, start) && watch_pause(watch))
		counts_free(watch_counts(watch));
	watch_close_round(watch, &session->idle);
	watch->stopped = NULL;
}
