#include "report/text/status.h"

#include "report/text/crashes.h"
#include "report/text/figures.h"
#include "report/text/modules.h"
#include "report/text/steering.h"

#include <stdbool.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define CHART_ROWS 5
#define CHART_WIDTH 64
#define MOST_SAMPLES 1024
#define CRASHES_SHOWN 5
#define UNREACHED_SHOWN 3
#define LARGEST_SHOWN 2
#define PLAIN_EVERY_S 5

struct status {
	GMutex lock;
	FILE *stream;
	bool redraws, colours;
	double limit;

	GArray *samples; /* blocks, at even steps */
	unsigned updates, updates_per_sample;
	struct run_stats previous; /* at the last time that the rate was taken */
	double rate;

	GPtrArray *lines; /* of the screen */
	unsigned drawn;   /* how many of them are on the terminal */
};

struct status *status_new(FILE *stream, double limit)
{
	struct status *status = g_new0(struct status, 1);
	const char *no_colour = g_getenv("NO_COLOR");

	g_mutex_init(&status->lock);
	status->stream = stream;
	status->redraws = isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb");
	status->colours = status->redraws && !(no_colour && *no_colour);
	status->limit = limit;
	status->samples = g_array_new(false, false, sizeof(uint64_t));
	status->updates_per_sample = 1;
	status->lines = g_ptr_array_new_with_free_func(g_free);
	return status;
}

/* Replaces the screen, with @line above it if there is one, in a single write. */
static void draw(struct status *status, const char *line)
{
	g_autoptr(GString) out = g_string_new(NULL);
	struct winsize size = { 0 };

	ioctl(fileno(status->stream), TIOCGWINSZ, &size);
	if (status->drawn)
		g_string_append_printf(out, "\r\033[%uA\033[J", status->drawn);
	if (line)
		g_string_append_printf(out, "%s\n", line);
	status->drawn = MIN(status->lines->len, size.ws_row ? size.ws_row - 1u : G_MAXUINT);
	/* Without wrapping, a line is one row however narrow the terminal is. */
	for (unsigned i = 0; i < status->drawn; i++)
		g_string_append_printf(out, "\033[?7l%s\033[?7h\n",
				       (const char *)status->lines->pdata[i]);
	fputs(out->str, status->stream);
	fflush(status->stream);
}

void status_free(struct status *status)
{
	if (!status)
		return;
	g_ptr_array_set_size(status->lines, 0);
	draw(status, NULL);
	g_ptr_array_unref(status->lines);
	g_array_unref(status->samples);
	g_mutex_clear(&status->lock);
	g_free(status);
}

void status_say(struct status *status, const char *line)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&status->lock);

	draw(status, line);
}

/* @style is the number of an SGR attribute, or 0. */
static G_GNUC_PRINTF(3, 4) void add_line(struct status *status, int style, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	g_autofree char *text = g_strdup_vprintf(format, values);
	va_end(values);
	g_ptr_array_add(status->lines, style && status->colours
					       ? g_strdup_printf("\033[%dm%s\033[m", style, text)
					       : g_steal_pointer(&text));
}

static void add_sample(struct status *status, uint64_t blocks)
{
	uint64_t *samples = (uint64_t *)status->samples->data;

	if (status->updates++ % status->updates_per_sample)
		return;
	if (status->samples->len == MOST_SAMPLES) {
		for (size_t i = 0; i < MOST_SAMPLES / 2; i++)
			samples[i] = samples[2 * i];
		g_array_set_size(status->samples, MOST_SAMPLES / 2);
		status->updates_per_sample *= 2;
	}
	g_array_append_val(status->samples, blocks);
}

static void add_chart(struct status *status, uint64_t top)
{
	static const char *const bars[] = { " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	static const char *const plain_bars[] = { " ", ".", ".", ".", ":", ":", ":", "#", "#" };
	const char *const *eighths = g_get_charset(NULL) ? bars : plain_bars;
	const GArray *samples = status->samples;
	unsigned width = MIN(samples->len, CHART_WIDTH);

	for (int row = CHART_ROWS - 1; row >= 0; row--) {
		g_autoptr(GString) cells = g_string_new(NULL);

		for (unsigned x = 1; x <= width; x++) {
			uint64_t blocks =
				g_array_index(samples, uint64_t, x * samples->len / width - 1);
			int height = blocks * 8 * CHART_ROWS / top - row * 8;

			g_string_append(cells, eighths[CLAMP(height, 0, 8)]);
		}
		add_line(status, 36, "  %9s |%s",
			 row == CHART_ROWS - 1 ? figure_count(top).text
			 : row                 ? ""
					       : "0",
			 cells->str);
	}
}

static void add_steering(struct status *status, const struct summary *summary)
{
	g_autofree char *covered = describe_focus(&summary->focus);
	g_autofree char *unreached = describe_unreached(&summary->focus, UNREACHED_SHOWN, ", ");
	g_autofree char *capped = describe_capped_watches(summary->watches);

	if (summary->focus.functions->len)
		add_line(status, 0, "  focus     %s", covered);
	if (unreached)
		add_line(status, 0, "  unreached %s", unreached);
	if (summary->watches->len)
		add_line(status, 0, "  states    %s", figure_count(summary->states).text);
	if (capped)
		add_line(status, 33, "  capped    %s", capped);
}

static void add_modules(struct status *status, const GArray *modules)
{
	for (size_t i = 0; i < modules->len; i++) {
		const struct module_count *module = &g_array_index(modules, struct module_count, i);
		g_autofree char *reached = describe_module(module);
		g_autofree char *unreached = describe_largest_unreached(module, LARGEST_SHOWN);

		add_line(status, 0, "  module    %s", reached);
		if (unreached)
			add_line(status, 0, "  unreached %s", unreached);
	}
}

static void add_crash(struct status *status, const struct crash_count *crash)
{
	const char *label = crash_list_label(crash_list_of(crash));

	add_line(status, label ? 33 : 31, "  %8sx %-19s  %s%s%s", figure_count(crash->count).text,
		 figure_state(crash->state), label ?: "", label ? ": " : "", crash->title);
}

static void add_strategies(struct status *status, const GArray *strategies)
{
	for (size_t i = 0; strategies && i < strategies->len; i++) {
		const struct strategy_count *count =
			&g_array_index(strategies, struct strategy_count, i);

		add_line(status, 0, "  %-9s %-10s %9s edges in %2.0f%% of the time",
			 i ? "" : "found by", count->name, figure_count(count->found).text,
			 100 * count->time_share);
	}
}

static void compose_screen(struct status *status, const struct summary *summary)
{
	const struct run_stats *run = &summary->run;
	const GArray *crashes = summary->crashes;

	add_line(status, 1, "Linux %s, %s, coverage: %s", summary->kernel, summary->accel,
		 summary->coverage);
	if (status->limit)
		add_line(status, 0, "  time      %s, %s left", figure_duration(run->seconds).text,
			 figure_duration(status->limit - run->seconds).text);
	else
		add_line(status, 0, "  time      %s, until Ctrl-C",
			 figure_duration(run->seconds).text);
	add_line(status, 0, "  programs  %s a second, %s in all", figure_count(status->rate).text,
		 figure_count(run->programs).text);
	add_line(status, 0, "  calls     %s, of which %.0f%% succeeded",
		 figure_count(run->calls).text, figure_success(run));
	add_line(status, 0, "  corpus    %s programs", figure_count(summary->corpus).text);
	add_line(status, 0, "  coverage  %s", figure_coverage(summary).text);
	if (summary->blocks)
		add_chart(status, summary->blocks);
	add_strategies(status, summary->strategies);
	add_modules(status, summary->modules);
	add_steering(status, summary);
	add_line(status, crashes->len ? 31 : 0, "  crashes   %u, and %s guest restarts",
		 crashes->len, figure_count(run->guest_restarts).text);
	for (unsigned i = crashes->len - MIN(crashes->len, CRASHES_SHOWN); i < crashes->len; i++)
		add_crash(status, &g_array_index(crashes, struct crash_count, i));
}

static void print_steering(FILE *stream, const struct summary *summary)
{
	g_autofree char *covered = describe_focus(&summary->focus);
	g_autofree char *unreached = describe_unreached(&summary->focus, UNREACHED_SHOWN, ", ");
	g_autofree char *capped = describe_capped_watches(summary->watches);

	if (summary->focus.functions->len)
		fprintf(stream, "; focus: %s", covered);
	if (unreached)
		fprintf(stream, " (unreached: %s)", unreached);
	if (summary->watches->len)
		fprintf(stream, "; states %s", figure_count(summary->states).text);
	if (capped)
		fprintf(stream, " (capped: %s)", capped);
}

static void print_line(const struct status *status, const struct summary *summary)
{
	const struct run_stats *run = &summary->run;

	fprintf(status->stream, "%s: %s programs (%s a second), %s blocks, corpus %s, crashes %u",
		figure_duration(run->seconds).text, figure_count(run->programs).text,
		figure_count(status->rate).text, figure_count(summary->blocks).text,
		figure_count(summary->corpus).text, summary->crashes->len);
	if (status->limit)
		fprintf(status->stream, ", %s left",
			figure_duration(status->limit - run->seconds).text);
	for (size_t i = 0; i < summary->modules->len; i++) {
		g_autofree char *reached =
			describe_module(&g_array_index(summary->modules, struct module_count, i));

		fprintf(status->stream, "; %s", reached);
	}
	print_steering(status->stream, summary);
	fputc('\n', status->stream);
}

void status_update(struct status *status, const struct summary *summary)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&status->lock);
	const struct run_stats *run = &summary->run;
	double since = run->seconds - MAX(status->previous.seconds, run->seconds_to_first_program);

	g_ptr_array_set_size(status->lines, 0);
	if (!run->programs) {
		if (status->redraws)
			add_line(status, 0, "starting a guest: %s",
				 figure_duration(run->seconds).text);
		draw(status, NULL);
		return;
	}
	/* A log of days should not have a line every few seconds. */
	if (!status->redraws && since < CLAMP(run->seconds / 20, PLAIN_EVERY_S, 600) - 0.5)
		return;
	if (since > 0)
		status->rate = (run->programs - status->previous.programs) / since;
	status->previous = *run;
	if (!status->redraws) {
		print_line(status, summary);
		return;
	}
	add_sample(status, summary->blocks);
	compose_screen(status, summary);
	draw(status, NULL);
}
