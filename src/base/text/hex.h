/* Bytes as hexadecimal text, which GLib has no call for. */
#pragma once
#include <glib.h>

/* Two lower-case digits for each byte. */
void hex_append(GString *text, const void *bytes, size_t size);
