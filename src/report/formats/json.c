/* The summary, for scripts. */
#include "report/coverage/patch.h"
#include "report/formats/formats.h"
#include "report/text/figures.h"

#include <jansson.h>

static json_t *answer_as_json(enum answer answer)
{
	return answer == ANSWER_UNKNOWN ? json_null() : json_boolean(answer == ANSWER_YES);
}

static json_t *crashes_as_json(const GArray *crashes)
{
	json_t *list = json_array();

	for (size_t i = 0; i < crashes->len; i++) {
		const struct crash_count *crash = &g_array_index(crashes, struct crash_count, i);
		g_autofree char *dir = g_utf8_make_valid(crash->dir, -1);

		json_array_append_new(
			list,
			json_pack("{ss sI ss sb ss so ss? so ss?}", "title", crash->title, "count",
				  (json_int_t)crash->count, "dir", dir, "reproduced",
				  crash->state == CRASH_REPRODUCED, "state",
				  figure_state(crash->state), "on_base",
				  answer_as_json(crash->on_base), "base_note", crash->base_note,
				  "in_modules", answer_as_json(crash->in_modules), "same_bug_as",
				  crash->same_bug_as));
	}
	return list;
}

static json_t *focus_as_json(const struct focus_count *focus)
{
	if (!focus->functions->len)
		return json_null();
	json_t *unreached = json_array();

	for (size_t i = 0; i < focus->functions->len; i++) {
		const struct focus_function *function =
			&g_array_index(focus->functions, struct focus_function, i);

		if (!function->blocks)
			json_array_append_new(unreached, json_string(function->name));
	}
	return json_pack("{sI sI sI so? so}", "functions", (json_int_t)focus->functions->len,
			 "functions_reached", (json_int_t)focus->reached, "blocks",
			 (json_int_t)focus->blocks, "points",
			 focus->has_points ? json_integer(focus->points) : NULL, "unreached",
			 unreached);
}

static json_t *unreached_as_json(const GArray *functions)
{
	json_t *list = json_array();

	for (size_t i = 0; i < functions->len; i++) {
		const struct module_function *function =
			&g_array_index(functions, struct module_function, i);

		json_array_append_new(
			list,
			json_pack("{ss sI ss? so?}", "name", function->name, "bytes",
				  (json_int_t)function->size, "caller", function->caller,
				  "distance",
				  function->caller ? json_integer(function->distance) : NULL));
	}
	return list;
}

static json_t *modules_as_json(const GArray *modules)
{
	json_t *list = json_array();

	for (size_t i = 0; i < modules->len; i++) {
		const struct module_count *module = &g_array_index(modules, struct module_count, i);

		json_array_append_new(list,
				      json_pack("{ss sI sI so}", "name", module->name, "functions",
						(json_int_t)module->functions, "functions_reached",
						(json_int_t)module->reached, "unreached",
						unreached_as_json(module->unreached)));
	}
	return list;
}

static json_t *lines_as_json(const GArray *lines, enum reach reach)
{
	json_t *numbers = json_array();

	for (size_t i = 0; i < lines->len; i++) {
		const struct patched_line *line = &g_array_index(lines, struct patched_line, i);

		if (line->reach == reach)
			json_array_append_new(numbers, json_integer(line->number));
	}
	return numbers;
}

static json_t *patch_as_json(const struct patch_coverage *patch)
{
	if (!patch)
		return json_null();
	json_t *files = json_array();

	for (size_t i = 0; i < patch->files->len; i++) {
		const struct patched_file *file = patch->files->pdata[i];

		json_array_append_new(
			files, json_pack("{ss sb so so so so}", "name", file->name, "built",
					 file->path != NULL, "reached",
					 lines_as_json(file->lines, REACH_RAN), "unreached",
					 lines_as_json(file->lines, REACH_MISSED), "unsure",
					 lines_as_json(file->lines, REACH_UNSURE), "without_code",
					 lines_as_json(file->lines, REACH_UNMEASURED)));
	}
	return json_pack("{si si sb ss? so}", "lines", patch->lines, "lines_reached",
			 patch->reached, "applied", patch->is_applied, "error", patch->problem,
			 "files", files);
}

static json_t *watches_as_json(const GArray *watches)
{
	json_t *list = json_array();

	for (size_t i = 0; i < watches->len; i++) {
		const struct watch_count *watch = &g_array_index(watches, struct watch_count, i);

		json_array_append_new(list, json_pack("{ss sI sI sb}", "watch", watch->text,
						      "states", (json_int_t)watch->states, "steps",
						      (json_int_t)watch->steps, "capped",
						      watch->caps != NULL));
	}
	return list;
}

static json_t *strategies_as_json(const GArray *strategies)
{
	json_t *list = json_array();

	for (size_t i = 0; i < strategies->len; i++) {
		const struct strategy_count *count =
			&g_array_index(strategies, struct strategy_count, i);

		json_array_append_new(list, json_pack("{ss sI sf}", "name", count->name, "edges",
						      (json_int_t)count->found, "time_share",
						      count->time_share));
	}
	return list;
}

static json_t *failures_as_json(const GArray *failures)
{
	json_t *list = json_array();

	for (size_t i = 0; failures && i < failures->len; i++) {
		const struct call_failure *call = &g_array_index(failures, struct call_failure, i);
		struct error_name error = figure_error(call->error);

		json_array_append_new(list, json_pack("{ss sI ss? ss?}", "call", call->name,
						      "tries", (json_int_t)call->tries, "error",
						      call->error > 0 ? error.text : NULL, "reason",
						      *call->reason ? call->reason : NULL));
	}
	return list;
}

static void write_summary(const struct report_job *job, GString *out)
{
	g_autoptr(PatchCoverage) patch = patch_coverage_new(job, NULL);
	const struct summary *summary = job->summary;
	const struct run_stats *run = &summary->run;
	const struct {
		const char *key;
		json_t *value;
	} members[] = {
		{ "kernel", json_string(summary->kernel) },
		{ "accel", json_string(summary->accel) },
		{ "coverage", json_string(summary->coverage) },
		{ "seconds", json_real(run->seconds) },
		{ "seconds_to_first_program", json_real(run->seconds_to_first_program) },
		{ "programs", json_integer(run->programs) },
		{ "calls", json_integer(run->calls) },
		{ "calls_succeeded", json_integer(run->calls_succeeded) },
		{ "syscalls_succeeded", json_integer(run->syscalls_succeeded) },
		{ "variants", json_integer(summary->calls.tried) },
		{ "netlink_variants", json_integer(summary->calls.netlink_tried) },
		{ "netlink_variants_acknowledged", json_integer(summary->calls.netlink_accepted) },
		{ "waiting", json_real(run->waiting) },
		{ "blocks", json_integer(summary->blocks) },
		{ "edges", json_integer(summary->edges) },
		{ "states", json_integer(summary->states) },
		{ "corpus", json_integer(summary->corpus) },
		{ "guest_restarts", json_integer(run->guest_restarts) },
		{ "modules", modules_as_json(summary->modules) },
		{ "patch", patch_as_json(patch) },
		{ "crashes", crashes_as_json(summary->crashes) },
		{ "focus", focus_as_json(&summary->focus) },
		{ "watches", watches_as_json(summary->watches) },
		{ "never_succeeded", failures_as_json(summary->calls.failures) },
	};
	json_auto_t *object = json_object();

	for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
		json_object_set_new(object, members[i].key, members[i].value);
	if (summary->strategies) {
		json_object_set_new(object, "strategies", strategies_as_json(summary->strategies));
		json_object_set_new(object, "restart_seconds", json_real(summary->restart_seconds));
	}
	g_autofree char *text = json_dumps(object, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
	g_string_append_printf(out, "%s\n", text);
}

void report_json(const struct summary *summary, GString *out)
{
	write_summary(&(struct report_job){ summary->store, .summary = summary }, out);
}

bool report_write_json(const struct report_job *job, GString *out, G_GNUC_UNUSED GError **err)
{
	write_summary(job, out);
	return true;
}
