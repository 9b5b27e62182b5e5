#include "report/html/drawing.h"

#include "base/text/markup.h"
#include "base/text/plural.h"

#include <inttypes.h>
#include <stdlib.h>

#define MOST_LINES 5    /* of a label */
#define LONGEST_NAME 18 /* in characters */
#define LONGEST_VALUE 22
#define SHORTEST_LINE 12

/* In pixels, and whole, so that no locale touches them. The type's size is in assets/page.css. */
#define WIDTH 1156
#define MARGIN 24
#define TEN_CHARACTERS 67
#define LINE 14
#define PADDING 7
#define COLUMN_GAP 12
#define ROW_GAP 48
#define MOST_BEND 120
#define HEAD 7 /* of an arrow */

struct drawing {
	const struct graph *graph;
	bool terse;
	int width, height; /* of every node */
	GString *out;
};

bool drawing_is_terse(const struct graph *graph)
{
	unsigned varying = 0;

	for (size_t i = 0; i < graph->fields->len; i++)
		varying += graph_field(graph, i)->varies;
	return varying > MOST_LINES;
}

static bool differs(const struct graph_node *a, const struct graph_node *b, size_t field)
{
	return g_strcmp0(a->values[field], b->values[field]) != 0;
}

static bool in_label(const struct drawing *drawing, const struct graph_node *node, size_t field)
{
	return node->text && graph_field(drawing->graph, field)->varies &&
	       (!drawing->terse || differs(node, drawing->graph->first, field));
}

static int count_lines(const struct drawing *drawing, const struct graph_node *node)
{
	int lines = 0;

	for (size_t i = 0; i < drawing->graph->fields->len; i++)
		lines += in_label(drawing, node, i);
	return lines;
}

/* Names of members and constants differ at their ends, so the middle goes. */
static char *shorten(const char *text, long most)
{
	long length = g_utf8_strlen(text, -1), head = most / 3;

	if (length <= most)
		return g_strdup(text);
	return g_strdup_printf("%.*s…%s", (int)(g_utf8_offset_to_pointer(text, head) - text), text,
			       g_utf8_offset_to_pointer(text, length - (most - head - 1)));
}

static char *line_of(const struct drawing *drawing, const struct graph_node *node, size_t field)
{
	g_autofree char *name = shorten(graph_field(drawing->graph, field)->name, LONGEST_NAME);
	g_autofree char *value = shorten(node->values[field] ?: "?", LONGEST_VALUE);

	return g_strconcat(name, "=", value, NULL);
}

static void measure(struct drawing *drawing)
{
	const struct graph *graph = drawing->graph;
	int characters = SHORTEST_LINE, lines = 1;

	for (size_t i = 0; i < graph->nodes->len; i++) {
		const struct graph_node *node = graph->nodes->pdata[i];

		lines = MAX(lines, count_lines(drawing, node));
		for (size_t field = 0; field < graph->fields->len; field++) {
			g_autofree char *line = in_label(drawing, node, field)
							? line_of(drawing, node, field)
							: NULL;

			if (line)
				characters = MAX(characters, g_utf8_strlen(line, -1));
		}
	}
	drawing->width = characters * TEN_CHARACTERS / 10 + 2 * PADDING;
	drawing->height = MIN(lines, MOST_LINES) * LINE + 2 * PADDING;
}

/* A layer that is too wide takes several rows, of about one length. Returns its height. */
static int place_layer(const struct drawing *drawing, struct graph_node **nodes, int count, int top)
{
	int pitch = drawing->width + COLUMN_GAP, row_height = drawing->height + ROW_GAP;
	int fit = (WIDTH - 2 * MARGIN + COLUMN_GAP) / pitch, rows = (count + fit - 1) / fit;
	int columns = (count + rows - 1) / rows;

	for (int i = 0; i < count; i++) {
		int row = i / columns, in_row = MIN(columns, count - row * columns);
		int spacing =
			MIN((WIDTH - 2 * MARGIN + COLUMN_GAP) / in_row, pitch + 4 * COLUMN_GAP);

		nodes[i]->x = WIDTH / 2 + (2 * (i % columns) + 1 - in_row) * spacing / 2;
		nodes[i]->y = top + row * row_height + row_height / 2;
	}
	return rows * row_height;
}

static void write_band(unsigned layer, int top, GString *out)
{
	if (top)
		markup_append(out, "<path class=\"grid\" d=\"M0 %dH%d\"/>", top, WIDTH);
	markup_append(out, "<text class=\"layer\" x=\"14\" y=\"%d\">", top + LINE + 2);
	if (layer && layer != GRAPH_APART)
		markup_append(out, "%u step%s</text>", layer, plural(layer));
	else
		markup_append(out, "%s</text>", layer ? "no step" : "start");
}

/* Returns the height of the picture. */
static int place_nodes(const struct drawing *drawing, GString *bands)
{
	struct graph_node **nodes = (struct graph_node **)drawing->graph->nodes->pdata;
	int count = drawing->graph->nodes->len, top = 0;

	for (int start = 0, end = 0; start < count; start = end) {
		while (end < count && nodes[end]->layer == nodes[start]->layer)
			end++;
		write_band(nodes[start]->layer, top, bands);
		top += place_layer(drawing, nodes + start, end - start, top);
	}
	return top;
}

/* Where an arrow meets a node, and the way out of the node there. */
struct port {
	int x, y, out_x, out_y;
};

/* Arrows fan out along an edge, and the two between one pair keep apart. */
static struct port port_towards(const struct drawing *drawing, const struct graph_node *node,
				const struct graph_node *other, int shift)
{
	int most = drawing->width / 2 - 2 * PADDING;
	int out = other->y < node->y || (other->y == node->y && shift > 0) ? -1 : 1;

	return (struct port){ node->x + CLAMP((other->x - node->x) / 6, -most, most) + shift,
			      node->y + out * drawing->height / 2, 0, out };
}

static void write_curve(const struct drawing *drawing, const struct graph_arrow *arrow)
{
	const struct graph_node *a = arrow->from, *b = arrow->to;
	int rows = abs(b->y - a->y) / (drawing->height + ROW_GAP);
	int side = b->y < a->y || (!rows && b->x < a->x) ? 1 : -1;
	struct port from = port_towards(drawing, a, b, side * PADDING);
	struct port to = port_towards(drawing, b, a, side * PADDING);
	int bend = rows ? ROW_GAP / 2 : ROW_GAP / 2 - HEAD / 2;

	/* Straight up or down, it would be hidden by the nodes between. */
	if (rows > 1 && abs(b->x - a->x) < drawing->width / 4) {
		from = (struct port){ a->x + side * drawing->width / 2, a->y, side, 0 };
		to = (struct port){ b->x + side * drawing->width / 2, b->y, side, 0 };
		int room = side < 0 ? MIN(from.x, to.x) : WIDTH - MAX(from.x, to.x);

		bend = MIN(LINE * rows, MIN(room, MOST_BEND));
	}
	int x = to.x + to.out_x * HEAD, y = to.y + to.out_y * HEAD;
	int wing_x = to.out_y * HEAD / 2, wing_y = to.out_x * HEAD / 2;
	g_autofree char *curve = g_strdup_printf(
		"M%d %dC%d %d %d %d %d %d", from.x, from.y, from.x + from.out_x * bend,
		from.y + from.out_y * bend, x + to.out_x * bend, y + to.out_y * bend, x, y);

	g_string_append_printf(drawing->out,
			       "<path class=\"grip\" d=\"%s\"/><path d=\"%s\"/>"
			       "<path class=\"head\" d=\"M%d %dL%d %d %d %dZ\"/>",
			       curve, curve, to.x, to.y, x + wing_x, y + wing_y, x - wing_x,
			       y - wing_y);
}

static void write_arrow(const struct drawing *drawing, const struct graph_arrow *arrow)
{
	const struct graph_node *from = arrow->from, *to = arrow->to;
	g_autoptr(GString) changes = g_string_new(NULL);

	for (size_t i = 0; from->text && to->text && i < drawing->graph->fields->len; i++)
		if (differs(from, to, i))
			g_string_append_printf(changes, "%s%s: %s → %s", changes->len ? "\n" : "",
					       graph_field(drawing->graph, i)->name,
					       from->values[i] ?: "?", to->values[i] ?: "?");
	markup_append(drawing->out,
		      "<a class=\"step%s\" href=\"#program-%u\" data-from=\"%" PRIx64
		      "\" data-to=\"%" PRIx64 "\"><title>%s</title>",
		      to->parent == from ? " shortest" : "", arrow->program, from->signal,
		      to->signal,
		      changes->len ? changes->str : "A step, with an end that was not recorded");
	write_curve(drawing, arrow);
	g_string_append(drawing->out, "</a>");
}

static void write_line(const struct drawing *drawing, const struct graph_node *node, int line,
		       bool stands_out, const char *text)
{
	markup_append(drawing->out, "<text class=\"%s\" x=\"%d\" y=\"%d\">%s</text>",
		      stands_out ? "changed" : "same", node->x - drawing->width / 2 + PADDING,
		      node->y - drawing->height / 2 + PADDING + (line + 1) * LINE - 3, text);
}

static void write_label(const struct drawing *drawing, const struct graph_node *node)
{
	const struct graph *graph = drawing->graph;
	int lines = count_lines(drawing, node), shown = lines > MOST_LINES ? MOST_LINES - 1 : lines;
	g_autofree char *rest = g_strdup_printf("and %d more", lines - shown);

	for (int field = 0, line = 0; line < shown; field++) {
		if (!in_label(drawing, node, field))
			continue;
		g_autofree char *text = line_of(drawing, node, field);

		write_line(drawing, node, line++,
			   node == graph->first || differs(node, graph->first, field), text);
	}
	if (shown < lines)
		write_line(drawing, node, shown, false, rest);
	else if (!lines)
		write_line(drawing, node, 0, false, node->text ? "first state" : "not recorded");
}

static void write_node(const struct drawing *drawing, const struct graph_node *node)
{
	const char *kind = node == drawing->graph->first ? " first" : node->text ? "" : " unknown";

	markup_append(drawing->out,
		      "<a class=\"node%s\" href=\"#program-%u\" data-state=\"%" PRIx64
		      "\"><title>%s</title>"
		      "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"5\"/>",
		      kind, node->program, node->signal,
		      node->text ?: "A state that is known only from a step",
		      node->x - drawing->width / 2, node->y - drawing->height / 2, drawing->width,
		      drawing->height);
	write_label(drawing, node);
	g_string_append(drawing->out, "</a>");
}

void drawing_write(struct graph *graph, GString *out)
{
	struct drawing drawing = { .graph = graph, .terse = drawing_is_terse(graph), .out = out };
	g_autoptr(GString) bands = g_string_new(NULL);

	measure(&drawing);
	int height = place_nodes(&drawing, bands);

	g_string_append_printf(out,
			       "<svg class=\"graph\" viewBox=\"0 0 %d %d\" role=\"group\" "
			       "aria-label=\"States and steps\"><g>%s</g><g>",
			       WIDTH, height, bands->str);
	for (size_t i = 0; i < graph->arrows->len; i++)
		write_arrow(&drawing, graph_arrow(graph, i));
	g_string_append(out, "</g><g>");
	for (size_t i = 0; i < graph->nodes->len; i++)
		write_node(&drawing, graph->nodes->pdata[i]);
	g_string_append(out, "</g></svg>");
}
