/* A report that is being read: which lines belong to it, and where it ends. */
#pragma once
#include "crash/parse/kinds.h"
#include "crash/parse/report.h"

struct partial_report;

/* Takes @name, which is that of the kind. The report's first line is still to be added. */
struct partial_report *partial_new(struct kind *kind, char *name);
void partial_free(struct partial_report *partial);

/* Adds a line that comes before the first one, such as the message of a WARN(). */
void partial_add_preface(struct partial_report *partial, const char *line);

/* Nothing shows that a kernel wrote the first line, so it is no report unless a later one does. */
void partial_doubt(struct partial_report *partial);
bool partial_is_doubted(const struct partial_report *partial);

/*
 * Offers the next line. @starts is the kind that it would start, or NULL. Returns false, and
 * leaves the line out, if the report has ended before it.
 */
bool partial_add(struct partial_report *partial, const char *line, const struct kind *starts);

/* NULL if it has turned out to be no report. */
struct report *partial_finish(struct partial_report *partial);
