/* Words what the plugin of the checks has seen, as the kernel words its own reports. */
#pragma once
#include "crash/parse/report.h"
#include "kernel/text/textmap.h"
#include "vm/qemu/instance.h"

/* Fails if the plugin has given up, so that a guest with no finding would show nothing. */
bool findings_can_be_made(const struct instance *instance, GError **err);

/* What follows "trapline: " on a console; or NULL if nothing was found. The caller frees it. */
char *findings_describe(const struct instance *instance, const struct textmap *map);

/* Appends the title and the first line of a leak's finding. */
void findings_add_leak(const char *function, unsigned count, uint64_t size, GString *out);

/* Appends the allocation that has just been made to fail, and the place of a hold, if any. */
void findings_add_causes(const struct instance *instance, const struct textmap *map,
			 GString *report);

/* Whether @report, which may be NULL, has a failed allocation that was another task's. */
bool findings_failed_outside_call(const char *report);

/* The check whose finding has @title, or 0. */
enum wire_check findings_check_of(const char *title);
