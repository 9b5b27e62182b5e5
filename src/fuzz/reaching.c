#include "fuzz/reaching.h"

#include "base/failure.h"
#include "base/order.h"
#include "base/plural.h"
#include "fuzz/edges.h"
#include "fuzz/states.h"
#include "repro/setup/modules.h"

#include <string.h>

#define KCOV_HOOK "__sanitizer_cov_trace_pc"

struct reaching {
	const struct focus *focus; /* NULL once it is reached */
	GPtrArray *modules;        /* the names of those that are not reached, */
	GArray *sections;          /* and their struct textmap_section */
	bool has_reached_module;
};

/* KCOV says nothing of a module that was built without it. */
static bool can_show(const struct module *module, enum coverage coverage)
{
	size_t size;
	const void *bytes = g_bytes_get_data(module->bytes, &size);

	return coverage != COVERAGE_KCOV || memmem(bytes, size, KCOV_HOOK, strlen(KCOV_HOOK));
}

struct reaching *reaching_new(const struct machine *machine, const struct focus *focus)
{
	const struct machine_facts *facts = machine_facts(machine);
	const GPtrArray *modules = machine_spec(machine)->modules;
	struct reaching *reaching = g_new0(struct reaching, 1);

	reaching->modules = g_ptr_array_new_null_terminated(1, NULL, true);
	reaching->sections = g_array_new(false, false, sizeof(struct textmap_section));
	if (facts->coverage == COVERAGE_NONE)
		return reaching;
	reaching->focus = focus;
	for (size_t i = 0; i < modules->len; i++) {
		const struct module *module = modules->pdata[i];

		if (module->from_user && can_show(module, facts->coverage))
			g_ptr_array_add(reaching->modules, module->name);
		else
			reaching->has_reached_module |= module->from_user;
	}
	for (size_t i = 0; i < textmap_sections(facts->textmap)->len; i++) {
		const struct textmap_section *section =
			&g_array_index(textmap_sections(facts->textmap), struct textmap_section, i);

		if (g_ptr_array_find_with_equal_func(reaching->modules, section->module,
						     g_str_equal, NULL))
			g_array_append_vals(reaching->sections, section, 1);
	}
	return reaching;
}

void reaching_free(struct reaching *reaching)
{
	if (!reaching)
		return;
	g_ptr_array_unref(reaching->modules);
	g_array_unref(reaching->sections);
	g_free(reaching);
}

static bool is_waiting(const struct reaching *reaching)
{
	return reaching->focus || reaching->modules->len;
}

static void see_module(struct reaching *reaching, const char *name)
{
	unsigned index;

	if (!g_ptr_array_find_with_equal_func(reaching->modules, name, g_str_equal, &index))
		return;
	g_ptr_array_remove_index(reaching->modules, index);
	reaching->has_reached_module = true;
}

static void see_location(struct reaching *reaching, uint32_t location)
{
	if (reaching->focus && focus_part_at(reaching->focus, location))
		reaching->focus = NULL;
	for (size_t i = reaching->sections->len; i--;) {
		const struct textmap_section *section =
			&g_array_index(reaching->sections, struct textmap_section, i);

		if (order_span(location, section->location, section->size))
			continue;
		see_module(reaching, section->module);
		g_array_remove_index_fast(reaching->sections, i);
	}
}

void reaching_see(struct reaching *reaching, const struct job *job)
{
	for (size_t i = 0; is_waiting(reaching) && i < job->edges->len; i++)
		if (!signal_is_state(edges_at(job->edges, i)))
			see_location(reaching, wire_edge_to(edges_at(job->edges, i)));
}

static void see_function(struct reaching *reaching, const char *name)
{
	for (size_t i = 0; reaching->focus && i < focus_parts(reaching->focus)->len; i++)
		if (g_str_equal(name,
				g_array_index(focus_parts(reaching->focus), struct focus_part, i)
					.function))
			reaching->focus = NULL;
}

void reaching_see_console(struct reaching *reaching, const char *console)
{
	if (!is_waiting(reaching))
		return;

	g_autoptr(GRegex) frame = g_regex_new(MODULES_FRAME, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	for (g_regex_match(frame, console, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *function = g_match_info_fetch(match, 1);
		g_autofree char *module = g_match_info_fetch(match, 2);

		see_function(reaching, function);
		see_module(reaching, module ?: "");
	}
}

static void see_block(const struct store_block *block, void *reaching)
{
	see_location(reaching, block->location);
}

void reaching_see_stored(struct reaching *reaching, struct store *store)
{
	if (is_waiting(reaching))
		store_each_block(store, see_block, reaching);
}

bool reaching_check(const struct reaching *reaching, struct voice voice, GError **err)
{
	g_autofree char *names = g_strjoinv(", ", (char **)reaching->modules->pdata);
	const char *ending = plural(reaching->modules->len);

	if (*names && !reaching->has_reached_module)
		return fail(
			err, FAILURE_CANNOT_RUN,
			"no program reached the module%s %s; describe the calls that lead there "
			"with --catalog and choose them with -g, or give it more time",
			ending, names);
	if (*names)
		voice_say(voice, "no program reached the module%s %s", ending, names);
	return !reaching->focus ||
	       fail(err, FAILURE_CANNOT_RUN,
		    "no program reached the focus; choose calls that lead there, give --seeds "
		    "that do, or give it more time");
}
