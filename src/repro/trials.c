#include "repro/trials.h"

void trials_clear(struct trials *trials)
{
	g_clear_pointer(&trials->best, script_free);
	outcome_clear(&trials->outcome);
	g_clear_pointer(&trials->failed, g_hash_table_unref);
	g_clear_pointer(&trials->others, g_ptr_array_unref);
	g_clear_error(&trials->failure);
}

/* The call that a guest died silently in is not known if it had returned, or if C made it. */
static bool is_wanted(const struct trials *trials, const struct outcome *outcome)
{
	const struct report *report = outcome->report;

	if (g_str_equal(report->title, trials->title) ||
	    !g_strcmp0(report->title, trials->title_today))
		return true;
	if (guest_died_silently(outcome->state))
		return g_str_equal(report->kind, trials->title) ||
		       (g_str_equal(report->title, report->kind) &&
			g_str_has_prefix(trials->title, report->kind));
	return !g_strcmp0(report->kind, trials->kind);
}

bool trials_judge(struct trials *trials, const struct outcome *outcome)
{
	const char *title = outcome->report ? outcome->report->title : NULL;

	trials->count++;
	if (!title || is_wanted(trials, outcome))
		return title;
	if (!trials->others)
		trials->others = g_ptr_array_new_with_free_func(g_free);
	if (!g_ptr_array_find_with_equal_func(trials->others, title, g_str_equal, NULL))
		g_ptr_array_add(trials->others, g_strdup(title));
	return false;
}

static char *digest_of(const struct script *script)
{
	g_autoptr(GString) text = g_string_new(NULL);

	script_print(script, text);
	return g_compute_checksum_for_string(G_CHECKSUM_SHA1, text->str, text->len);
}

bool trials_try(struct trials *trials, struct script *taken)
{
	g_autoptr(Script) script = taken;
	g_auto(Outcome) outcome = { 0 };

	trials->out_of_time = trials->deadline && g_get_monotonic_time() > trials->deadline;
	if (trials_are_over(trials) || !script->steps->len)
		return false;
	if (!trials->failed)
		trials->failed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree char *digest = digest_of(script);
	if (g_hash_table_contains(trials->failed, digest) ||
	    !trials->run(trials->data, script, &outcome, &trials->failure))
		return false;
	if (!trials_judge(trials, &outcome)) {
		g_hash_table_add(trials->failed, g_steal_pointer(&digest));
		return false;
	}
	if (outcome.steps_begun && outcome.steps_begun < script->steps->len)
		g_array_set_size(script->steps, outcome.steps_begun);
	script_free(trials->best);
	trials->best = g_steal_pointer(&script);
	outcome_clear(&trials->outcome);
	trials->outcome = outcome;
	outcome = (struct outcome){ 0 };
	return true;
}
