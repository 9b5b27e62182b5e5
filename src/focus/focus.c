#include "focus/focus.h"

#include "base/failure.h"
#include "base/order.h"
#include "base/text/printable.h"
#include "focus/calls.h"
#include "focus/changes.h"
#include "focus/files.h"
#include "focus/names.h"

#include <string.h>

#define GLOB_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.$*?[]!^-"

struct option {
	char *text; /* without the weight */
	unsigned weight;
	struct patch *patch;
};

/* A function within FOCUS_FARTHEST calls of the focus. */
struct nearby {
	uint32_t location, size;
	int distance;
	unsigned part; /* its index, at distance 0 */
};

struct focus {
	GArray *options, *modules; /* both of struct option */
	bool has_weight;
	GStringChunk *names;
	GArray *parts, *nearby; /* by location */
	GArray *changed_lines;
};

/* By its suffix, or as any other file that is at hand and no source, such as <(git diff). */
static bool is_patch(const char *text)
{
	if (g_str_has_suffix(text, ".patch") || g_str_has_suffix(text, ".diff"))
		return true;
	return strpbrk(text, "./") && !files_is_source(text) &&
	       g_file_test(text, G_FILE_TEST_EXISTS) && !g_file_test(text, G_FILE_TEST_IS_DIR);
}

static bool is_path(const char *text)
{
	return files_is_source(text) || strchr(text, '/');
}

static bool read_option(struct focus *focus, struct option *option, GError **err)
{
	char *text = option->text, *colon = strrchr(text, ':');
	g_autofree char *shown = printable_line(text);
	guint64 weight = FOCUS_USUAL_WEIGHT;

	/* A file's name may have a colon of its own. */
	if (colon && !is_patch(text) && !is_path(colon)) {
		if (!g_ascii_string_to_unsigned(colon + 1, 10, 1, FOCUS_MOST_WEIGHT, &weight, NULL))
			return fail(err, FAILURE_INPUT,
				    "\"%s\": what follows the colon is a weight, which must be a "
				    "whole number from 1 to %d",
				    shown, FOCUS_MOST_WEIGHT);
		*colon = '\0';
		focus->has_weight = true;
	}
	option->weight = weight;
	if (is_patch(text))
		return (option->patch = patch_load(text, err));
	if (is_path(text) ? g_str_has_prefix(shown, text)
			  : *text && !text[strspn(text, GLOB_CHARACTERS)])
		return true;
	return fail(err, FAILURE_INPUT,
		    "\"%s\" is no function, source file or patch; give one like 'tcp_*', "
		    "net/ipv4/tcp.c or fix.patch",
		    shown);
}

static void clear_option(void *data)
{
	struct option *option = data;

	g_free(option->text);
	patch_free(option->patch);
}

static struct focus *focus_new(void)
{
	struct focus *focus = g_new0(struct focus, 1);

	focus->options = g_array_new(false, false, sizeof(struct option));
	g_array_set_clear_func(focus->options, clear_option);
	focus->modules = g_array_new(false, false, sizeof(struct option));
	g_array_set_clear_func(focus->modules, clear_option);
	focus->names = g_string_chunk_new(4096);
	focus->parts = g_array_new(false, false, sizeof(struct focus_part));
	focus->nearby = g_array_new(false, false, sizeof(struct nearby));
	focus->changed_lines = g_array_new(false, false, sizeof(struct changed_line));
	return focus;
}

struct focus *focus_parse(const char *const *options, GError **err)
{
	g_autoptr(Focus) focus = focus_new();

	for (size_t i = 0; options[i]; i++) {
		struct option option = { .text = g_strstrip(g_strdup(options[i])) };

		g_array_append_val(focus->options, option);
		if (!read_option(focus, &g_array_index(focus->options, struct option, i), err))
			return NULL;
	}
	return g_steal_pointer(&focus);
}

void focus_add_module(struct focus **focus, const char *module, unsigned weight)
{
	struct option option = { .text = g_strdelimit(g_strdup(module), "-", '_'),
				 .weight = CLAMP(weight, 1, FOCUS_MOST_WEIGHT) };

	*focus = *focus ?: focus_new();
	(*focus)->has_weight = true;
	g_array_append_val((*focus)->modules, option);
}

void focus_free(struct focus *focus)
{
	if (!focus)
		return;
	g_array_unref(focus->options);
	g_array_unref(focus->modules);
	g_array_unref(focus->changed_lines);
	g_string_chunk_free(focus->names);
	g_array_unref(focus->parts);
	g_array_unref(focus->nearby);
	g_free(focus);
}

bool focus_is_exclusive(const struct focus *focus)
{
	return !focus->has_weight;
}

static bool choose(struct focus *focus, struct code *code, const struct option *option,
		   GError **err)
{
	if (option->patch)
		return changes_choose(code, option->patch, option->weight, focus->changed_lines,
				      err);
	return (is_path(option->text) ? files_choose : names_choose)(code, option->text,
								     option->weight, err);
}

static bool choose_module(struct code *code, const struct option *option, GError **err)
{
	g_autofree char *shown = printable_line(option->text);
	bool found = false;

	for (size_t i = 0; i < code->function_count; i++) {
		struct code_function *function = &code->functions[i];

		if (g_strcmp0(function->module, option->text))
			continue;
		function->is_implied |= !function->weight;
		function->weight = MAX(function->weight, option->weight);
		found = true;
	}
	return found ||
	       fail(err, FAILURE_INPUT,
		    "module %s is not loaded, or has only init and exit code, which no program "
		    "can run",
		    shown);
}

static const char *keep_name(struct focus *focus, const char *name)
{
	return name ? g_string_chunk_insert_const(focus->names, name) : NULL;
}

static void keep(struct focus *focus, const struct code_function *function)
{
	struct nearby nearby = { function->location, function->size, (int)function->distance,
				 focus->parts->len };

	g_array_append_val(focus->nearby, nearby);
	if (!function->weight)
		return;
	struct focus_part part = {
		.function = keep_name(focus, function->name),
		.module = keep_name(focus, function->module),
		.location = function->location,
		.size = function->size,
		.weight = function->weight,
		.points = function->points,
		.is_implied = function->is_implied,
	};
	g_array_append_val(focus->parts, part);
}

bool focus_resolve(struct focus *focus, const struct kernel *kernel, const GPtrArray *modules,
		   const struct textmap *map, GPtrArray *notes, GError **err)
{
	g_autoptr(Code) code = code_new(kernel, modules, map, notes);

	g_array_set_size(focus->parts, 0);
	g_array_set_size(focus->nearby, 0);
	g_array_set_size(focus->changed_lines, 0);
	for (size_t i = 0; i < focus->options->len; i++)
		if (!choose(focus, code, &g_array_index(focus->options, struct option, i), err))
			return false;
	for (size_t i = 0; i < focus->modules->len; i++)
		if (!choose_module(code, &g_array_index(focus->modules, struct option, i), err))
			return false;
	for (size_t i = 0; i < focus->changed_lines->len; i++) {
		struct changed_line *line =
			&g_array_index(focus->changed_lines, struct changed_line, i);

		line->path = keep_name(focus, line->path);
		line->module = keep_name(focus, line->module);
	}
	calls_measure(code, FOCUS_FARTHEST);
	for (size_t i = 0; i < code->function_count; i++)
		if (code->functions[i].distance <= FOCUS_FARTHEST)
			keep(focus, &code->functions[i]);
	return true;
}

const GArray *focus_parts(const struct focus *focus)
{
	return focus->parts;
}

const GArray *focus_changed_lines(const struct focus *focus)
{
	return focus->changed_lines;
}

static int compare_location(const void *key, const void *item)
{
	const struct nearby *nearby = item;

	return order_span(*(const uint32_t *)key, nearby->location, nearby->size);
}

static const struct nearby *nearby_at(const struct focus *focus, uint32_t location)
{
	return focus->nearby->len ? bsearch(&location, focus->nearby->data, focus->nearby->len,
					    sizeof(struct nearby), compare_location)
				  : NULL;
}

const struct focus_part *focus_part_at(const struct focus *focus, uint32_t location)
{
	const struct nearby *nearby = nearby_at(focus, location);

	return nearby && !nearby->distance
		       ? &g_array_index(focus->parts, struct focus_part, nearby->part)
		       : NULL;
}

int focus_distance(const struct focus *focus, uint32_t location)
{
	const struct nearby *nearby = nearby_at(focus, location);

	return nearby ? nearby->distance : -1;
}
