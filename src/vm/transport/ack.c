#include "vm/transport/ack.h"

#include "base/text/errors.h"
#include "base/text/printable.h"

#include <glib.h>

#define LAST_ERRNO 4095

bool ack_sanitise(struct wire_ack *ack)
{
	ack->error = MIN(ack->error, LAST_ERRNO);
	return !ack->text[sizeof(ack->text) - 1];
}

char *ack_reason(const struct wire_ack *ack)
{
	if (!*ack->text && ack->missing_attribute)
		return g_strdup_printf("attribute %u is missing", ack->missing_attribute);
	return printable_line(ack->text);
}

char *ack_describe(const struct wire_ack *ack)
{
	if (!ack->error)
		return g_strdup("ok");

	g_autofree char *reason = ack_reason(ack);
	GString *text = g_string_new(error_name(ack->error).text);

	g_string_append_printf(text, " (%s", *reason ? reason : g_strerror(ack->error));
	if (ack->offset)
		g_string_append_printf(text, "; at byte %u", ack->offset);
	return g_string_free(g_string_append_c(text, ')'), false);
}
