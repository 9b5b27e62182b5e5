#include "report/html/chart.h"

#include "report/text/figures.h"

/* The plot, within the picture. Coordinates are whole numbers, so that no locale touches them. */
#define WIDTH 1120
#define HEIGHT 220
#define LEFT 62
#define RIGHT (WIDTH - 24)
#define TOP 10
#define BOTTOM (HEIGHT - 24)
#define MOST_ROWS 5
#define MOST_COLUMNS 9

struct scale {
	double seconds, blocks; /* at the right, and at the top */
};

static int x_of(const struct scale *scale, double seconds)
{
	return LEFT + (RIGHT - LEFT) * seconds / scale->seconds;
}

static int y_of(const struct scale *scale, double blocks)
{
	return BOTTOM - (BOTTOM - TOP) * blocks / scale->blocks;
}

/* The least of @unit times 1, 2, 5, 10... that is not under @least. */
static double round_step(double unit, double least)
{
	for (int i = 0; unit < least; i++)
		unit *= i % 3 == 1 ? 2.5 : 2;
	return unit;
}

static void write_axes(const struct scale *scale, double row_step, GString *out)
{
	double least = scale->seconds / MOST_COLUMNS;
	double step = round_step(least > 1200 ? 3600 : least > 20 ? 60 : 1, least);

	for (int row = 0; row * row_step <= scale->blocks; row++) {
		int y = y_of(scale, row * row_step);

		g_string_append_printf(out,
				       "<path class=\"grid\" d=\"M%d %dH%d\"/>"
				       "<text class=\"y\" x=\"%d\" y=\"%d\">%s</text>",
				       LEFT, y, RIGHT, LEFT - 8, y + 4,
				       figure_count(row * row_step).text);
	}
	for (int column = 0; column * step <= scale->seconds; column++)
		g_string_append_printf(out, "<text class=\"x\" x=\"%d\" y=\"%d\">%s</text>",
				       x_of(scale, column * step), HEIGHT - 6,
				       figure_duration(column * step).text);
}

static void write_curve(const struct scale *scale, const GArray *moments, GString *out)
{
	g_autoptr(GString) curve = g_string_new(NULL);
	g_autoptr(GString) resumes = g_string_new(NULL);
	int last_x = LEFT, last_y = BOTTOM;

	for (size_t i = 0; i < moments->len; i++) {
		const struct store_moment *moment = &g_array_index(moments, struct store_moment, i);
		int x = x_of(scale, moment->seconds), y = y_of(scale, moment->blocks);

		if (x <= last_x && i + 1 < moments->len)
			continue;
		/* Nothing is found while a guest boots. */
		if (!curve->len || moment->run != moment[-1].run)
			g_string_append_printf(curve, "L%d %d", x, last_y);
		if (i && moment->run != moment[-1].run)
			g_string_append_printf(resumes, "M%d %dV%d", last_x, TOP, BOTTOM);
		g_string_append_printf(curve, "L%d %d", x, y);
		last_x = x;
		last_y = y;
	}
	g_string_append_printf(
		out,
		"<path class=\"area\" d=\"M%d %d%sV%dZ\"/>"
		"<path class=\"resumes\" d=\"%s\"/><path class=\"curve\" d=\"M%d %d%s\"/>",
		LEFT, BOTTOM, curve->str, BOTTOM, resumes->str, LEFT, BOTTOM, curve->str);
}

void chart_write(struct store *store, GString *out)
{
	g_autoptr(GArray) moments = store_moments(store);
	struct scale scale = { 1, 1 };

	for (size_t i = 0; i < moments->len; i++) {
		const struct store_moment *moment = &g_array_index(moments, struct store_moment, i);

		scale.seconds = MAX(scale.seconds, moment->seconds);
		scale.blocks = MAX(scale.blocks, moment->blocks);
	}
	double row_step = round_step(1, scale.blocks / MOST_ROWS);
	scale.blocks = (int)((scale.blocks - 1) / row_step + 1) * row_step;

	g_string_append_printf(out,
			       "<svg class=\"chart\" viewBox=\"0 0 %d %d\" role=\"img\" "
			       "aria-label=\"Blocks covered over time\">",
			       WIDTH, HEIGHT);
	write_axes(&scale, row_step, out);
	write_curve(&scale, moments, out);
	g_string_append(out, "</svg>");
}
