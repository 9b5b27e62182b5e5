/* Which of the kernel's debugging aids made a report, and whether a kernel has it. */
#pragma once
#include "vm/machine.h"

struct detector;

/* The one that made the report of this title and text, or NULL if any kernel would make it. */
const struct detector *detector_of_report(const char *title, const char *report);

/* Whether its reports are titled by the object's owner, which only slub_debug=U gives. */
bool detector_needs_owners(const struct detector *detector); /* accepts NULL */

/* Fails with FAILURE_CANNOT_RUN if guests of @machine do not have it on. */
bool detector_check(const struct detector *detector, struct machine *machine, GError **err);
