#include "fuzz/losses.h"

/* A death that comes late strikes in any call. After so many it is a finding with no call. */
#define MOST_UNEXPLAINED 3

struct loss {
	enum guest_state state;
	const struct syscall *call;
};

struct losses {
	GArray *all;
};

struct losses *losses_new(void)
{
	struct losses *losses = g_new(struct losses, 1);

	losses->all = g_array_new(false, false, sizeof(struct loss));
	return losses;
}

void losses_free(struct losses *losses)
{
	if (!losses)
		return;
	g_array_unref(losses->all);
	g_free(losses);
}

/* Whether one like it was in the same call; and in @others, how many were not. */
static bool is_known(struct campaign *campaign, struct loss loss, unsigned *others)
{
	RUN_LOCKED(campaign);
	const GArray *all = campaign->losses->all;
	bool known = false;

	for (size_t i = 0; i < all->len; i++) {
		const struct loss *earlier = &g_array_index(all, struct loss, i);

		known |= earlier->state == loss.state && earlier->call == loss.call;
		*others += earlier->state == loss.state && earlier->call != loss.call;
	}
	return known;
}

static void remember(struct campaign *campaign, struct loss loss, bool was_tried)
{
	RUN_LOCKED(campaign);

	g_array_append_val(campaign->losses->all, loss);
	if (!was_tried)
		campaign->doubt =
			"a guest died with no report, and its programs could not be tried again";
}

struct report *losses_judge(struct campaign *campaign, const struct guest_end *end)
{
	struct loss loss = { end->state, end->last_call };
	g_auto(Outcome) again = { 0 };
	unsigned others = 0;

	if (!is_known(campaign, loss, &others)) {
		bool was_tried = history_replay(end->history, end->machine, &again);
		bool died = was_tried && guest_died_silently(again.state);

		if (died && again.running != loss.call)
			loss.call = NULL;
		remember(campaign, loss, was_tried);
		/* This time the kernel may have got its report out. */
		if (was_tried && again.state == GUEST_REPORTED)
			return g_steal_pointer(&again.report);
		if (!died && others + 1 < MOST_UNEXPLAINED)
			return NULL;
		if (!died)
			loss.call = NULL;
	}
	guest_report_silent_death(end->guest, end->state, loss.call);
	return guest_take_report(end->guest);
}
