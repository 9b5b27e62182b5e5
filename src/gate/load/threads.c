#include "gate/load/threads.h"

#include "base/autoclose.h"
#include "trace/process/proc.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>

/* Runtimes spell "for ever" as years. */
#define FOR_EVER_S (24 * 3600)

enum form {
	FORM_MILLISECONDS,
	FORM_TIMESPEC,
	FORM_TIMEVAL
};

/* Arguments count from 1. The time is a deadline if the second, under @mask, is @absolute. */
static const struct sleep {
	long call;
	int timeout;
	enum form form;
	uint32_t mask, absolute;
} sleeps[] = {
	{ SYS_poll, 3, .form = FORM_MILLISECONDS },
	{ SYS_epoll_wait, 4, .form = FORM_MILLISECONDS },
	{ SYS_epoll_pwait, 4, .form = FORM_MILLISECONDS },
	{ SYS_epoll_pwait2, 4, .form = FORM_TIMESPEC },
	{ SYS_ppoll, 3, .form = FORM_TIMESPEC },
	{ SYS_pselect6, 5, .form = FORM_TIMESPEC },
	{ SYS_select, 5, .form = FORM_TIMEVAL },
	{ SYS_nanosleep, 1, .form = FORM_TIMESPEC },
	{ SYS_rt_sigtimedwait, 3, .form = FORM_TIMESPEC },
	{ SYS_clock_nanosleep, 3, FORM_TIMESPEC, TIMER_ABSTIME, TIMER_ABSTIME },
	{ SYS_futex, 4, FORM_TIMESPEC, FUTEX_CMD_MASK, FUTEX_WAIT_BITSET },
};

/* The names of threads that wake only to sleep again. */
static const char *const idle_threads[] = {
	"Common-Cleaner", /* in every JVM, once a minute */
	NULL,
};

static GArray *list_threads(const GArray *pids)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	GArray *all = g_array_new(false, false, sizeof(int));

	for (unsigned i = 0; i < pids->len; i++) {
		int pid = g_array_index(pids, int, i);
		g_autofree char *folder = g_strdup_printf("/proc/%d/task", pid);
		g_autoptr(GArray) tids =
			g_hash_table_contains(seen, GINT_TO_POINTER(pid)) ? NULL : proc_ids(folder);

		for (unsigned k = 0; tids && k < tids->len; k++)
			if (g_hash_table_add(seen, GINT_TO_POINTER(g_array_index(tids, int, k))))
				g_array_append_val(all, g_array_index(tids, int, k));
	}
	return all;
}

bool threads_are_busy(const GArray *pids)
{
	g_autoptr(GArray) tids = list_threads(pids);

	for (unsigned i = 0; i < tids->len; i++) {
		g_autofree char *state = proc_status(g_array_index(tids, int, i), "State");

		if (state && (*state == 'R' || *state == 'D'))
			return true;
	}
	return false;
}

/* In seconds; it is not above 0 if there is none. */
static double timeout_of(int tid, const struct sleep *sleep, char *const *words)
{
	uint64_t value = g_ascii_strtoull(words[sleep->timeout], NULL, 16);

	if (sleep->form == FORM_MILLISECONDS)
		return (int)value / 1e3;

	g_autofree char *path = g_strdup_printf("/proc/%d/mem", tid);
	autoclose int memory = open(path, O_RDONLY | O_CLOEXEC);
	struct timespec time;
	if (!value || memory < 0 || pread(memory, &time, sizeof(time), value) != sizeof(time))
		return 0;

	double seconds = time.tv_sec + time.tv_nsec / (sleep->form == FORM_TIMEVAL ? 1e6 : 1e9);
	if (!sleep->mask || (g_ascii_strtoull(words[2], NULL, 16) & sleep->mask) != sleep->absolute)
		return seconds;

	/* The two clocks are decades apart, so the value says which it is on. */
	double calendar = seconds - g_get_real_time() / 1e6;
	return calendar > 0 ? calendar : seconds - g_get_monotonic_time() / 1e6;
}

static double read_timeout(int tid)
{
	g_autofree char *text = proc_text(tid, "syscall");
	g_auto(GStrv) words = text ? g_strsplit(text, " ", -1) : NULL;

	if (!words || g_strv_length(words) <= 6)
		return 0;
	for (size_t i = 0; i < G_N_ELEMENTS(sleeps); i++)
		if (sleeps[i].call == g_ascii_strtoll(words[0], NULL, 10))
			return timeout_of(tid, &sleeps[i], words);
	return 0;
}

static bool has_no_work(int tid)
{
	g_autofree char *name = proc_status(tid, "Name");

	return name && g_strv_contains(idle_threads, name);
}

GArray *threads_list_sleepers(const GArray *pids)
{
	g_autoptr(GArray) tids = list_threads(pids);
	GArray *sleepers = g_array_new(false, false, sizeof(struct sleeper));

	for (unsigned i = 0; i < tids->len; i++) {
		int tid = g_array_index(tids, int, i);
		double seconds = read_timeout(tid);

		if (seconds > 0 && seconds < FOR_EVER_S && !has_no_work(tid))
			g_array_append_vals(sleepers,
					    &(struct sleeper){ tid, seconds * G_TIME_SPAN_SECOND },
					    1);
	}
	return sleepers;
}
