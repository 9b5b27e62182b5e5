#include "fuzz/crashes/silent_deaths.h"

struct death {
	enum guest_state state;
	const struct syscall *call;
};

struct silent_deaths {
	struct run *run;
	GArray *all;
};

struct silent_deaths *silent_deaths_new(struct run *run)
{
	struct silent_deaths *deaths = g_new(struct silent_deaths, 1);

	deaths->run = run;
	deaths->all = g_array_new(false, false, sizeof(struct death));
	return deaths;
}

void silent_deaths_free(struct silent_deaths *deaths)
{
	if (!deaths)
		return;
	g_array_unref(deaths->all);
	g_free(deaths);
}

/* Whether one like it was in the same call; and in @others, how many were not. */
static bool is_known(struct silent_deaths *deaths, struct death death, unsigned *others)
{
	RUN_LOCKED(deaths->run);
	const GArray *all = deaths->all;
	bool known = false;

	for (size_t i = 0; i < all->len; i++) {
		const struct death *earlier = &g_array_index(all, struct death, i);

		known |= earlier->state == death.state && earlier->call == death.call;
		*others += earlier->state == death.state && earlier->call != death.call;
	}
	return known;
}

static void remember(struct silent_deaths *deaths, struct death death, bool was_tried)
{
	RUN_LOCKED(deaths->run);

	g_array_append_val(deaths->all, death);
	if (!was_tried)
		deaths->run->doubt =
			"a guest died with no report, and its programs could not be tried again";
}

struct report *silent_deaths_judge(struct silent_deaths *deaths, const struct guest_end *end)
{
	struct death death = { end->state, end->last_call };
	g_auto(Outcome) again = { 0 };
	unsigned others = 0;

	if (!is_known(deaths, death, &others)) {
		bool was_tried = history_replay(&end->history, end->machine, &again);
		bool died = was_tried && guest_died_silently(again.state);

		if (died && again.running != death.call)
			death.call = NULL;
		remember(deaths, death, was_tried);
		/* This time the kernel may have got its report out. */
		if (was_tried && again.state == GUEST_REPORTED)
			return g_steal_pointer(&again.report);
		if (!died && others + 1 < CRASH_MAX_UNEXPLAINED)
			return NULL;
		if (!died)
			death.call = NULL;
	}
	guest_report_silent_death(end->guest, end->state, death.call);
	return guest_take_report(end->guest);
}
