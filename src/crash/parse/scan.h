/*
 * Finds a kernel's reports of bugs in a guest's console or in a saved log, and gives each a title,
 * as docs/titles.md says. The log may hold any bytes. Any thread may call these.
 */
#pragma once
#include "crash/parse/report.h"

/* Whether one of a guest's @lines is the first line of a report. */
bool report_starts_in(const char *lines);

/* The first report in a guest's @console, or NULL. */
struct report *report_find(const char *console);

/* As report_find_all() of crash/saved/saved.h, in a log that is back in the console's form. */
GPtrArray *report_find_in_restored(const GString *log, unsigned most);
