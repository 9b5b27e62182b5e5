#include "report/html/watches.h"

#include "base/text/markup.h"
#include "base/text/printable.h"
#include "report/html/drawing.h"
#include "report/text/figures.h"
#include "report/text/steering.h"
#include "wire/watch.h"

#include <string.h>

#define PROGRAM_KIB 64
#define PROGRAMS_MIB 8

struct section {
	const struct watch_count *watches;
	size_t count;
	struct graph *graphs[WIRE_MAX_WATCHES];
	GHashTable *numbers; /* of the programs, by text; they hold while a campaign grows */
	GString *programs;
};

/* The style sheet shows only the one that the address names. */
static void write_program(unsigned number, const char *text, GString *out)
{
	size_t size = strlen(text);
	g_autofree char *shown = printable_new(text, MIN(size, PROGRAM_KIB << 10));

	markup_append(out,
		      "<aside class=\"program card\" id=\"program-%u\"><header><b>A program that "
		      "reaches it</b><a href=\"#closed\">Close</a></header><pre>\n%s</pre><p></p>",
		      number, shown);
	if (size > PROGRAM_KIB << 10)
		markup_append(out, "<small>The first %d KiB of %s bytes.</small>", PROGRAM_KIB,
			      figure_count(size).text);
	markup_append(out, "</aside>\n");
}

/* 0 if the page does not have it. */
static unsigned number_program(struct section *section, const char *text)
{
	unsigned number = text ? GPOINTER_TO_UINT(g_hash_table_lookup(section->numbers, text)) : 0;

	if (number || !text || section->programs->len >= PROGRAMS_MIB << 20)
		return number;
	number = g_hash_table_size(section->numbers) + 1;
	g_hash_table_insert(section->numbers, g_strdup(text), GUINT_TO_POINTER(number));
	write_program(number, text, section->programs);
	return number;
}

static void add_state(const struct store_state *state, void *data)
{
	struct section *section = data;

	if (state->kind != STATE_TUPLE && state->kind != STATE_STEP)
		return;
	for (size_t i = 0; i < section->count; i++)
		if (section->watches[i].number == state->watch)
			graph_add(section->graphs[i], state,
				  number_program(section, state->program));
}

/* The first state's values, of the fields that vary or of the others. */
static void write_values(const struct graph *graph, bool varying, const char *caption, GString *out)
{
	size_t written = 0;

	for (size_t i = 0; i < graph->fields->len; i++) {
		const struct graph_field *field = graph_field(graph, i);

		if (field->varies != varying)
			continue;
		if (!written++)
			markup_append(out, "<p class=\"values\">%s", caption);
		markup_append(out, " <code class=\"chip\" title=\"%s\">%s=%s</code>", field->text,
			      field->name, graph->first->values[i] ?: "?");
	}
	if (written)
		markup_append(out, "</p>");
}

static void write_watch(const struct watch_count *watch, struct graph *graph, GString *out)
{
	g_autofree char *function = describe_watched_function(watch),
			*size = describe_watch_size(watch);

	graph_arrange(graph);
	markup_append(out, "<details class=\"watch card\" data-key=\"%u\" open><summary><b>%s</b>",
		      watch->number, function);
	if (watch->caps)
		markup_append(out, "<span class=\"state state-1\">capped</span>");
	markup_append(out, "<small>%s</small></summary><div><p class=\"quiet\"><code>%s</code></p>",
		      size, watch->text);
	if (watch->caps)
		markup_append(out, "<p class=\"caps\">%s</p>", watch->caps);
	if (graph->cut)
		markup_append(out,
			      "<p class=\"caps\">At most %d states and %d steps are drawn.</p>",
			      GRAPH_MOST_NODES, GRAPH_MOST_ARROWS);
	write_values(graph, false, "Always:", out);
	if (drawing_is_terse(graph))
		write_values(graph, true, "Unless a state says otherwise:", out);
	if (!graph->nodes->len)
		markup_append(out, "<p>No state has been seen.</p>");
	markup_append(out, "</div><div class=\"picture\">");
	if (graph->nodes->len)
		drawing_write(graph, out);
	markup_append(out, "</div></details>\n");
}

void watches_write(struct store *store, const struct summary *summary, GString *out)
{
	g_autoptr(GHashTable) numbers =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GString) programs = g_string_new(NULL);
	struct section section = { .watches = (const struct watch_count *)summary->watches->data,
				   .count = MIN(summary->watches->len, WIRE_MAX_WATCHES),
				   .numbers = numbers,
				   .programs = programs };

	if (!section.count)
		return;
	for (size_t i = 0; i < section.count; i++)
		section.graphs[i] = graph_new();
	store_each_state(store, add_state, &section);
	markup_append(out, "<h2>States <small>click a state or an arrow for a program that reaches "
			   "it</small></h2><div>");
	for (size_t i = 0; i < section.count; i++) {
		write_watch(&section.watches[i], section.graphs[i], out);
		graph_free(section.graphs[i]);
	}
	g_string_append_printf(
		out,
		"</div><div><aside class=\"program card\" id=\"program-0\"><header><b>The program "
		"is "
		"not here</b><a href=\"#closed\">Close</a></header><p></p><small>A page holds %d "
		"MiB "
		"of programs, and only those in campaign.db.</small></aside>%s</div>",
		PROGRAMS_MIB, programs->str);
}
