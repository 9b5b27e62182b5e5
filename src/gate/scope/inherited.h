/* The files, sockets and terminals that the run already has open when it begins. */
#pragma once
#include "trace/sink.h"

struct inherited;

/* @owner is as in struct scope. Has @sink follow those that are no standard stream. */
struct inherited *inherited_new(int owner, struct sink *sink);
void inherited_free(struct inherited *inherited); /* not before the run is over */

/* Whether @path is that of one of the descriptors 0 to 2. */
bool inherited_is_stream(const struct inherited *inherited, const char *path);

/* Whether the descriptor of @event is a file among the others. */
bool inherited_has(const struct inherited *inherited, const struct event *event);

/* The paths of those files. The caller frees the list alone. */
GList *inherited_files(const struct inherited *inherited);

/* From the path of each file that an attached process has mapped for writing, to that process. */
GHashTable *inherited_mappings(const struct inherited *inherited);

/* Whether @path is a pseudo-terminal that was there before the run, which was not given it. */
bool inherited_lacks_terminal(const struct inherited *inherited, const char *path);

/* Whether it has any socket, the standard streams included; and whether that of @event is one. */
bool inherited_any_socket(const struct inherited *inherited);
bool inherited_has_socket(const struct inherited *inherited, const struct event *event);
