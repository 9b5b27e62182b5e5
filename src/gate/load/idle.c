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
} launched = { 2, 2, 10, 20 }, attached = { 6, 11, 60, 120 };

static const struct patience *patience_of(const struct watch *watch)
{
	return watch->subject->attach ? &attached : &launched;
}

void idle_note_sleepers(struct watch *watch, const GArray *pids)
{
	double limit = watch->subject->idle ?: patience_of(watch)->timers;

	threads_read_timeouts(pids, limit * G_TIME_SPAN_SECOND, &watch->timeouts);
}

static int64_t find_end(const struct watch *watch, int64_t start)
{
	const struct patience *patience = patience_of(watch);
	int64_t sleep = watch->timeouts.longest + AFTER_TIMER_S * G_TIME_SPAN_SECOND;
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
	if (watch->subject->attach)
		session->unawaited = watch->timeouts.beyond;
}
