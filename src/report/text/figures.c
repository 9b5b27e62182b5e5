#include "report/text/figures.h"

#include "store/store.h"

#include <inttypes.h>
#include <stdio.h>

struct figure figure_count(uint64_t count)
{
	struct figure figure = { "" };
	char digits[24];
	int length = snprintf(digits, sizeof(digits), "%" PRIu64, count);

	for (int from = 0, to = 0; from < length; from++) {
		if (from && (length - from) % 3 == 0)
			figure.text[to++] = ',';
		figure.text[to++] = digits[from];
	}
	return figure;
}

struct figure figure_duration(double seconds)
{
	struct figure figure;
	unsigned whole = CLAMP(seconds + 0.5, 0, G_MAXINT);

	if (whole < 60)
		snprintf(figure.text, sizeof(figure.text), "%us", whole);
	else if (whole < 3600)
		snprintf(figure.text, sizeof(figure.text), "%um%02us", whole / 60, whole % 60);
	else
		snprintf(figure.text, sizeof(figure.text), "%uh%02um", whole / 3600,
			 whole / 60 % 60);
	return figure;
}

struct figure figure_coverage(const struct summary *summary)
{
	struct figure figure;

	g_snprintf(figure.text, sizeof(figure.text),
		   summary->edges > summary->blocks ? "%s blocks, %s edges" : "%s blocks",
		   figure_count(summary->blocks).text, figure_count(summary->edges).text);
	return figure;
}

const char *figure_state(enum crash_state state)
{
	static const char *const words[] = {
		[CRASH_UNTRIED] = "not yet tried",
		[CRASH_NOT_REPRODUCED] = "would not reproduce",
		[CRASH_REPRODUCED] = "reproduced",
	};

	return words[state];
}

double figure_rate(const struct run_stats *run)
{
	double seconds = run->seconds - run->seconds_to_first_program;

	return seconds > 1e-6 ? run->programs / seconds : 0;
}

struct error_name figure_error(int error)
{
	if (error == STORE_NO_VERDICT)
		return (struct error_name){ "no verdict" };
	return error ? error_name(error) : (struct error_name){ "" };
}

double figure_netlink_share(const struct call_counts *calls)
{
	return calls->netlink_tried ? 100.0 * calls->netlink_accepted / calls->netlink_tried : 0;
}

double figure_success(const struct run_stats *run)
{
	return run->calls ? 100.0 * run->calls_succeeded / run->calls : 0;
}
