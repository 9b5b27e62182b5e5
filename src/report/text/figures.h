/* Numbers as people read them. */
#pragma once
#include "base/text/errors.h"
#include "store/summary.h"

/* Returned by value, so that many can stand in one printf. */
struct figure {
	char text[72];
};

struct figure figure_count(uint64_t count);    /* 12,345 */
struct figure figure_duration(double seconds); /* 45s, 3m05s, 2h10m */

/* A broad run tells no edges apart, so they are named only if there are more than blocks. */
struct figure figure_coverage(const struct summary *summary);

/* Such as "not yet tried". */
const char *figure_state(enum crash_state state);

/* Programs a second, since the first one. */
double figure_rate(const struct run_stats *run);

/* "EINVAL", "no verdict" for STORE_NO_VERDICT, or "" for 0. */
struct error_name figure_error(int error);

/* The percentage of the netlink variants that ran which the kernel ever accepted. */
double figure_netlink_share(const struct call_counts *calls);

/* The percentage of calls that succeeded. */
double figure_success(const struct run_stats *run);
