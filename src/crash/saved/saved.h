/* Turns a log, however it was saved, back into what the kernel's console showed. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* @log may hold any bytes. The result has lines for logline_next(); the caller frees it. */
GString *saved_log_restore(const char *log, size_t size);

/* Fails with FAILURE_INPUT if @log has a part that cannot be read, where a report might be. */
bool saved_log_check(const GString *log, GError **err);
