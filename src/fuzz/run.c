#include "fuzz/run.h"

#include "base/failure.h"

void run_wait(const struct run *run, double seconds)
{
	double due = run_seconds(run) + seconds;

	while (run_is_fuzzing(run) && run_seconds(run) < due)
		g_usleep(RUN_IDLE_US);
}

void run_say(const struct run *run, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	g_autofree char *message = g_strdup_vprintf(format, values);
	va_end(values);
	run->say(message, run->say_data);
}

void run_fail(struct run *run, GError *error)
{
	if (run->failure || g_error_matches(error, FAILURE, FAILURE_CANCELLED))
		g_error_free(error);
	else
		run->failure = error;
	g_atomic_int_set(run->stop, 1);
}
