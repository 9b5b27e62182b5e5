/*
 * Files that the run opened for writing. Such an open counts only if the file has changed by the
 * end of the run.
 */
#pragma once
#include "gate/output/offences.h"

struct opened;

/* Make it just before the run. */
struct opened *opened_new(void);
void opened_free(struct opened *opened);

/* Whether the times of @path, the file that @event has open, would show a change. */
bool opened_can_tell(const struct event *event, const char *path);

/* Takes @offence, to be told if @path changes. */
void opened_add(struct opened *opened, const char *path, struct offence *offence);

/* The run has a shared mapping of @path, which counts if that was added. */
void opened_map(struct opened *opened, const char *path);

void opened_finish(struct opened *opened, struct offences *offences);
