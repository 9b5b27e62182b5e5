/* Turns a log, however it was saved, back into what the kernel's console showed. */
#pragma once
#include <glib.h>

/* @log may hold any bytes. The result has lines for logline_next(); the caller frees it. */
GString *saved_log_restore(const char *log, size_t size);
