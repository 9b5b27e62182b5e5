/* Keeps text as text in HTML and XML. */
#pragma once
#include <glib.h>

/* Like g_string_append_printf(), with every argument escaped. */
void markup_append(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
