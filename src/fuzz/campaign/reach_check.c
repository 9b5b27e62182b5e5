#include "fuzz/campaign/reach_check.h"

#include "base/failure.h"
#include "base/order.h"
#include "base/text/plural.h"
#include "crash/parse/modules.h"
#include "fuzz/signal_set.h"
#include "fuzz/steer/states.h"

#include <string.h>

#define KCOV_HOOK "__sanitizer_cov_trace_pc"

struct reach_check {
	const struct focus *focus; /* NULL once it is reached */
	GPtrArray *modules;        /* the names of those that are not reached, */
	GArray *sections;          /* and their struct textmap_section */
	bool has_reached_module;
	bool has_options; /* the focus is more than whole modules, and that more must be reached */
};

/* KCOV says nothing of a module that was built without it. */
static bool can_show(const struct module *module, enum coverage coverage)
{
	size_t size;
	const void *bytes = g_bytes_get_data(module->bytes, &size);

	return coverage != COVERAGE_KCOV || memmem(bytes, size, KCOV_HOOK, strlen(KCOV_HOOK));
}

struct reach_check *reach_check_new(const struct machine *machine, const struct focus *focus)
{
	const struct machine_facts *facts = machine_facts(machine);
	const GPtrArray *modules = machine_spec(machine)->modules;
	struct reach_check *check = g_new0(struct reach_check, 1);

	check->modules = g_ptr_array_new_null_terminated(1, NULL, true);
	check->sections = g_array_new(false, false, sizeof(struct textmap_section));
	if (facts->coverage == COVERAGE_NONE)
		return check;
	check->focus = focus;
	for (size_t i = 0; focus && i < focus_parts(focus)->len; i++)
		check->has_options |=
			!g_array_index(focus_parts(focus), struct focus_part, i).is_implied;
	for (size_t i = 0; i < modules->len; i++) {
		const struct module *module = modules->pdata[i];

		if (module->from_user && can_show(module, facts->coverage))
			g_ptr_array_add(check->modules, module->name);
		else
			check->has_reached_module |= module->from_user;
	}
	for (size_t i = 0; i < textmap_sections(facts->textmap)->len; i++) {
		const struct textmap_section *section =
			&g_array_index(textmap_sections(facts->textmap), struct textmap_section, i);

		if (g_ptr_array_find_with_equal_func(check->modules, section->module, g_str_equal,
						     NULL))
			g_array_append_vals(check->sections, section, 1);
	}
	return check;
}

void reach_check_free(struct reach_check *check)
{
	if (!check)
		return;
	g_ptr_array_unref(check->modules);
	g_array_unref(check->sections);
	g_free(check);
}

static bool is_waiting(const struct reach_check *check)
{
	return check->focus || check->modules->len;
}

static void see_module(struct reach_check *check, const char *name)
{
	unsigned index;

	if (!g_ptr_array_find_with_equal_func(check->modules, name, g_str_equal, &index))
		return;
	g_ptr_array_remove_index(check->modules, index);
	check->has_reached_module = true;
}

static void see_part(struct reach_check *check, const struct focus_part *part)
{
	if (part && !(part->is_implied && check->has_options))
		check->focus = NULL;
}

static void see_location(struct reach_check *check, uint32_t location)
{
	if (check->focus)
		see_part(check, focus_part_at(check->focus, location));
	for (size_t i = check->sections->len; i--;) {
		const struct textmap_section *section =
			&g_array_index(check->sections, struct textmap_section, i);

		if (order_span(location, section->location, section->size))
			continue;
		see_module(check, section->module);
		g_array_remove_index_fast(check->sections, i);
	}
}

void reach_check_see(struct reach_check *check, const struct job *job)
{
	for (size_t i = 0; is_waiting(check) && i < job->edges->len; i++) {
		uint64_t signal = signal_set_at(job->edges, i);

		if (!signal_is_state(signal) && !wire_edge_is_remote(signal))
			see_location(check, wire_edge_to(signal));
	}
}

static void see_function(struct reach_check *check, const char *name)
{
	for (size_t i = 0; check->focus && i < focus_parts(check->focus)->len; i++) {
		const struct focus_part *part =
			&g_array_index(focus_parts(check->focus), struct focus_part, i);

		if (g_str_equal(name, part->function))
			see_part(check, part);
	}
}

void reach_check_see_console(struct reach_check *check, const char *console)
{
	g_autoptr(GArray) frames = is_waiting(check) ? modules_frames(console) : NULL;

	for (size_t i = 0; frames && i < frames->len; i++) {
		const struct stack_frame *frame = &g_array_index(frames, struct stack_frame, i);
		g_autofree char *function = g_strndup(frame->symbol, strcspn(frame->symbol, "."));

		see_function(check, function);
		see_module(check, frame->module ?: "");
	}
}

static void see_block(const struct store_block *block, void *check)
{
	see_location(check, block->location);
}

void reach_check_see_stored(struct reach_check *check, struct store *store)
{
	if (is_waiting(check))
		store_each_block(store, see_block, check);
}

bool reach_check_judge(const struct reach_check *check, struct run *run, GError **err)
{
	g_autofree char *names = g_strjoinv(", ", (char **)check->modules->pdata);
	const char *ending = plural(check->modules->len);

	if (*names && !check->has_reached_module)
		return fail(
			err, FAILURE_CANNOT_RUN,
			"no program reached the module%s %s; describe the calls that lead there "
			"with --catalog and choose them with -g, or give it more time",
			ending, names);
	if (*names)
		run_say(run, "no program reached the module%s %s", ending, names);
	return !check->focus ||
	       fail(err, FAILURE_CANNOT_RUN,
		    "no program reached the focus; choose calls that lead there, give --seeds "
		    "that do, or give it more time");
}
