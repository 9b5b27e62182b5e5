/* Finds the reports in a log, however it was saved. */
#pragma once
#include "crash/parse/report.h"

/*
 * The first @most reports in the @size bytes of @log, in order, in an array that frees them. It
 * looks behind any prefix, so a program that can write to the log can mislead it.
 */
GPtrArray *report_find_all(const char *log, size_t size, unsigned most);

/* Fails with FAILURE_INPUT if @log has a part that cannot be read, where a report might be. */
bool saved_log_check(const GString *log, GError **err);
