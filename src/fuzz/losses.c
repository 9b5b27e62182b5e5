#include "fuzz/losses.h"

#include "repro/replay.h"

/* A death that comes late strikes in any call. After so many it is a finding with no call. */
#define MOST_UNEXPLAINED 3
#define WAIT_MS 3000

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

/* Runs the guest's programs once more. If they end the same way, @call stays only if it is to
 * blame. */
static bool comes_again(const struct guest_end *end, const struct syscall **call)
{
	g_autoptr(Script) script = history_script(end->history);
	g_auto(Outcome) outcome = { 0 };

	script->timing.wait_ms = WAIT_MS;
	if (!script->steps->len || !replay_script(end->machine, script, true, &outcome, NULL) ||
	    outcome.state != end->state)
		return false;
	if (outcome.running != *call)
		*call = NULL;
	return true;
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

void losses_judge(struct campaign *campaign, const struct guest_end *end)
{
	struct loss loss = { end->state, end->last_call };
	unsigned others = 0;

	if (!guest_died_silently(end->state))
		return;
	bool known = is_known(campaign, loss, &others);
	if (known || comes_again(end, &loss.call))
		guest_report_silent_death(end->guest, end->state, loss.call);
	else if (others + 1 >= MOST_UNEXPLAINED)
		guest_report_silent_death(end->guest, end->state, NULL);

	RUN_LOCKED(campaign);
	if (!known)
		g_array_append_val(campaign->losses->all, loss);
}
