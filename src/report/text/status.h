/* Shows a running campaign: a screen that is redrawn on a terminal, plain lines elsewhere. */
#pragma once
#include "store/summary.h"

#include <stdio.h>

struct status;
typedef struct status Status;

/* @limit is the run's length in seconds, or 0. Threads may use the result together. */
struct status *status_new(FILE *stream, double limit);
void status_free(struct status *status); /* takes the screen away; accepts NULL */

/* Call this about once a second. */
void status_update(struct status *status, const struct summary *summary);

/* Prints a line that stays, above the screen. */
void status_say(struct status *status, const char *line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Status, status_free)
