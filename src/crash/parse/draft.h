/* A report that is being read: which lines belong to it, and where it ends. */
#pragma once
#include "crash/parse/kinds.h"
#include "crash/parse/report.h"

struct draft;

/* Takes @name, which is that of the kind. The report's first line is still to be added. */
struct draft *draft_new(struct kind *kind, char *name);
void draft_free(struct draft *draft);

/* Adds a line that comes before the first one, such as the message of a WARN(). */
void draft_add_preface(struct draft *draft, const char *line);

/* Nothing shows that a kernel wrote the first line, so it is no report unless a later one does. */
void draft_doubt(struct draft *draft);
bool draft_is_doubted(const struct draft *draft);

/*
 * Offers the next line. @starts is the kind that it would start, or NULL. Returns false, and
 * leaves the line out, if the report has ended before it.
 */
bool draft_add(struct draft *draft, const char *line, const struct kind *starts);

/* NULL if it has turned out to be no report. */
struct report *draft_report(struct draft *draft);
