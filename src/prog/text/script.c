#include "prog/text/script.h"

#include "base/failure.h"
#include "prog/text/syz_log.h"
#include "prog/text/text.h"
#include "wire/shared.h"

#include <inttypes.h>
#include <string.h>

#define SETTING                                                                                    \
	"^[ \\t]*#[ \\t]*(repeat|pause|patience|wait)[ \\t]*:[ \\t]*([\\d.]+)[ \\t]*(m?s)?\\s*$"
#define WORKER "^[ \\t]*" PROG_SEPARATOR "[ \\t]*\\d+, worker (\\d+)"

static const struct setting {
	const char *name;
	size_t offset;
} settings[] = {
	{ "repeat", offsetof(struct timing, repeat_ms) },
	{ "pause", offsetof(struct timing, pause_ms) },
	{ "patience", offsetof(struct timing, patience_ms) },
	{ "wait", offsetof(struct timing, wait_ms) },
};

static void clear_step(void *step)
{
	prog_free(((struct step *)step)->prog);
}

struct script *script_new(struct timing timing)
{
	struct script *script = g_new0(struct script, 1);

	script->steps = g_array_new(false, false, sizeof(struct step));
	g_array_set_clear_func(script->steps, clear_step);
	script->timing = timing;
	return script;
}

void script_free(struct script *script)
{
	if (!script)
		return;
	g_array_unref(script->steps);
	g_clear_error(&script->skipped.first);
	g_free(script);
}

void script_add(struct script *script, const struct step *step)
{
	struct step copy = { prog_clone(step->prog), step->worker };

	g_array_append_val(script->steps, copy);
}

size_t script_call_count(const struct script *script)
{
	size_t count = 0;

	for (size_t i = 0; i < script->steps->len; i++)
		count += prog_length(script_step(script, i)->prog);
	return count;
}

unsigned script_worker_count(const struct script *script)
{
	unsigned count = 0;

	for (size_t i = 0; i < script->steps->len; i++)
		count = MAX(count, script_step(script, i)->worker + 1);
	return count;
}

void script_print_separator(uint64_t number, unsigned worker, GString *out)
{
	g_string_append_printf(out, PROG_SEPARATOR " %" PRIu64, number);
	if (worker)
		g_string_append_printf(out, ", worker %u", worker + 1);
	g_string_append_c(out, '\n');
}

void script_print(const struct script *script, GString *out)
{
	for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
		unsigned ms = G_STRUCT_MEMBER(unsigned, &script->timing, settings[i].offset);

		if (ms)
			g_string_append_printf(out, "# %s: %u ms\n", settings[i].name, ms);
	}
	for (size_t i = 0; i < script->steps->len; i++) {
		const struct step *step = script_step(script, i);

		if (i)
			g_string_append_c(out, '\n');
		if (script->steps->len > 1 || step->worker)
			script_print_separator(i + 1, step->worker, out);
		prog_print(step->prog, out);
	}
}

static GRegex *compile(const char *pattern)
{
	return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
}

static bool read_worker(const GMatchInfo *match, unsigned *worker, GError **err)
{
	g_autofree char *digits = g_match_info_fetch(match, 1);
	guint64 number;

	if (!g_ascii_string_to_unsigned(digits, 10, 1, WIRE_MAX_LANES, &number, NULL))
		return fail(err, FAILURE_INPUT, "%.20s is not a worker from 1 to %d", digits,
			    WIRE_MAX_LANES);
	*worker = number - 1;
	return true;
}

static bool read_setting(const GMatchInfo *match, struct timing *timing, GError **err)
{
	g_autofree char *name = g_match_info_fetch(match, 1),
			*number = g_match_info_fetch(match, 2);
	g_autofree char *unit = g_match_info_fetch(match, 3);
	double ms = g_ascii_strtod(number, NULL) * (unit && strlen(unit) == 2 ? 1 : 1000);

	if (ms > SCRIPT_LONGEST_MS)
		return fail(err, FAILURE_INPUT, "%s is over the limit of %d s", name,
			    SCRIPT_LONGEST_MS / 1000);
	for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
		if (!g_ascii_strcasecmp(settings[i].name, name))
			G_STRUCT_MEMBER(unsigned, timing, settings[i].offset) = ms;
	return true;
}

/* @first_lines has the line of each step's first call. */
static bool read_comments(struct script *script, char *text, const GArray *first_lines,
			  GError **err)
{
	g_autoptr(GRegex) setting = compile(SETTING), worker = compile(WORKER);
	unsigned number = 0, next = 0, on = 0;

	for (const char *line; (line = strsep(&text, "\n"));) {
		g_autoptr(GMatchInfo) sets = NULL, places = NULL;

		if (next < first_lines->len &&
		    g_array_index(first_lines, unsigned, next) == number + 1) {
			g_array_index(script->steps, struct step, next++).worker = on;
			on = 0;
		}
		number++;
		if (line[strspn(line, " \t")] != '#')
			continue;
		if ((g_regex_match(setting, line, 0, &sets) &&
		     !read_setting(sets, &script->timing, err)) ||
		    (g_regex_match(worker, line, 0, &places) && !read_worker(places, &on, err))) {
			g_prefix_error(err, "%u:1: ", number);
			return false;
		}
	}
	return true;
}

struct script *script_read(const struct catalog *catalog, const char *path, GError **err)
{
	bool is_log;
	g_autofree char *text = syz_log_read(path, &is_log, err);
	g_autoptr(GArray) first_lines = g_array_new(false, false, sizeof(unsigned));
	g_autoptr(Script) script = script_new((struct timing){ 0 });

	if (!text)
		return NULL;
	g_autoptr(GPtrArray) progs =
		is_log ? prog_parse_all(catalog, text, NULL, &script->skipped, true, err)
		       : prog_parse_all(catalog, text, first_lines, NULL, false, err);
	g_prefix_error(&script->skipped.first, "%s:", path);
	if (progs && !progs->len)
		return fail_null(err, FAILURE_INPUT, "%s", script->skipped.first->message);
	for (size_t i = 0; progs && i < progs->len; i++) {
		struct step step = { g_steal_pointer(&progs->pdata[i]), 0 };

		g_array_append_val(script->steps, step);
	}
	if (progs && read_comments(script, text, first_lines, err))
		return g_steal_pointer(&script);
	g_prefix_error(err, "%s:", path);
	return NULL;
}
