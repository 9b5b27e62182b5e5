#include "base/text/hex.h"

void hex_append(GString *text, const void *bytes, size_t size)
{
	static const char digits[] = "0123456789abcdef";
	const guint8 *data = bytes;

	for (size_t i = 0; i < size; i++) {
		g_string_append_c(text, digits[data[i] >> 4]);
		g_string_append_c(text, digits[data[i] & 0xf]);
	}
}
