#include "base/text/hex.h"

void hex_append(GString *text, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		g_string_append_printf(text, "%02x", ((const guint8 *)bytes)[i]);
}
