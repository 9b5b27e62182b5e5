#include "cli/fuzzing/request.h"

#include "base/failure.h"
#include "prog/import/seeds.h"

void request_clear(struct request *request)
{
	dashboard_free(request->dashboard);
	learning_clear(&request->learning);
	g_clear_pointer(&request->hits, g_hash_table_unref);
	counters_clear(&request->counters);
	exchange_free(request->exchange);
	store_free(request->store);
	base_free(request->base);
	g_strfreev(request->base_paths);
	target_clear(&request->target);
	calls_clear(&request->calls);
	g_strfreev(request->seed_paths);
	g_strfreev(request->ignored);
	g_strfreev(request->victims);
	g_free(request->described);
	optional_modules_free(request->modules);
	drivers_clear(&request->drivers);
	g_strfreev(request->focus_options);
	g_strfreev(request->watch_options);
	focus_free(request->focus);
	watch_request_free(request->watches);
}

static bool *find_described(const struct calls *calls)
{
	const struct catalog *catalog = calls->catalog;
	size_t count = catalog_syscall_count(catalog);
	bool *described = catalog_user_files(catalog)->len || calls->learned.text
				  ? g_new0(bool, count + 1)
				  : NULL;

	for (size_t i = 0; described && i < count; i++)
		described[i] = catalog_syscall(catalog, i)->from_user;
	return described;
}

/* If the user's calls are all set aside, that is why a choice of them matches nothing. */
enum call_use *request_choose_calls(struct request *request, GError **err)
{
	struct calls *calls = &request->calls;
	g_autoptr(GError) cause = NULL;
	enum call_use *uses = !request->drawn_calls || calls_draw(calls, request->drawn_calls,
								  request->seed, &cause)
				      ? selection_make(calls->catalog, &calls->filter, NULL, &cause)
				      : NULL;

	g_free(request->described);
	request->described = find_described(calls);
	if (!uses && (!request->described ||
		      selection_check_described(calls->catalog, request->described, err)))
		g_propagate_error(err, g_steal_pointer(&cause));
	return uses;
}

void request_say_supporters(const struct request *request, const enum call_use *uses)
{
	const struct catalog *catalog = request->calls.catalog;
	g_autoptr(GString) names = g_string_new(NULL);

	for (size_t i = 0; i < catalog_syscall_count(catalog); i++)
		if (uses[i] == CALL_SUPPORTS)
			g_string_append_printf(names, "%s%s", names->len ? ", " : "",
					       catalog_syscall(catalog, i)->name);
	if (names->len)
		command_say("to make what the chosen calls need, also using %s", names->str);
}

static void censor_seeds(const bool *forbidden, GPtrArray *seeds)
{
	size_t removed = 0;

	for (size_t i = seeds->len; i--;) {
		removed += selection_remove_forbidden(forbidden, seeds->pdata[i]);
		if (!prog_length(seeds->pdata[i]))
			g_ptr_array_remove_index(seeds, i);
	}
	if (removed)
		command_say("calls of the seeds that the policy rules out, and so go: %zu",
			    removed);
}

GPtrArray *request_read_seeds(const struct request *request, GError **err)
{
	struct skipped skipped = { 0 };
	GPtrArray *seeds = seeds_read(request->calls.catalog,
				      (const char *const *)request->seed_paths, &skipped, err);

	if (seeds && skipped.count)
		command_say("using %u seeds; passed over %zu that this catalog cannot run (%s)",
			    seeds->len, skipped.count, skipped.first->message);
	g_clear_error(&skipped.first);
	if (seeds && request->calls.forbidden)
		censor_seeds(request->calls.forbidden, seeds);
	return seeds;
}

bool request_open_target(struct request *request, const enum call_use *uses, GPtrArray *seeds,
			 GError **err)
{
	const struct catalog *catalog = request->calls.catalog;
	g_autofree bool *asked = calls_asked_for(&request->calls, uses, seeds);

	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		bool takes_path = uses[i] != CALL_UNUSED && catalog_syscall(catalog, i)->glob;

		/* A short run must not end while the user's own calls wait for the late set-up. */
		asked[i] |= uses[i] != CALL_UNUSED && request->described && request->described[i];
		request->takes_paths |= takes_path;
		request->takes_paths_now |= takes_path && (asked[i] || request->victims);
	}
	if (request->victims && !request->takes_paths)
		return fail(err, FAILURE_INPUT,
			    "-V: none of the chosen calls takes a path of the guest; add -g paths");
	if (!request->target.kernel && !target_open_kernel(&request->target, err))
		return false;
	request->modules = optional_modules_plan(request->target.kernel, catalog, uses, asked);
	drivers_add_modules(&request->drivers, seeds, request->modules->now);
	request->target.optional_modules = (const char *const *)request->modules->now->pdata;
	request->target.chosen.focus = request->focus;
	request->target.prefers_every_check = request->learning.drivers;
	if (!target_open(&request->target, err))
		return false;
	drivers_plan(&request->drivers, &request->target, catalog, uses, asked, seeds);
	if (request->base_paths &&
	    !(request->base =
		      base_open(request->base_paths, request->target.machine, command_say, err))) {
		g_prefix_error(err, "--base: ");
		return false;
	}
	return true;
}
