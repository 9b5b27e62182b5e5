/* Runs a short-lived helper program. */
#pragma once
#include <glib.h>

/*
 * Runs @argv, found on PATH, in @folder (or NULL), and returns its output; the caller frees it.
 * If it cannot start or fails, sets FAILURE_CANNOT_RUN with its last complaint.
 */
char *tool_run(const char *folder, const char *const *argv, GError **err);
