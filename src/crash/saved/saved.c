#include "crash/saved/saved.h"

#include "base/failure.h"
#include "crash/parse/scan.h"
#include "crash/saved/steps.h"

/* From the outside in. The strings of JSON may have colours and line ends of their own. */
/* clang-format off */
static void (*const steps[])(GString *in, GString *out) = {
	deflate_undo,
	journal_undo_binary,
	terminal_undo,
	mail_undo,
	prefix_undo_before_entries,
	json_undo,
	terminal_undo,
	journal_undo_fields,
	wrap_undo,
	kmsg_undo,
	pstore_undo,
	hosts_undo,
	prefix_undo_marked,
	prefix_undo_learned,
	reversal_undo,
};
/* clang-format on */

GPtrArray *report_find_all(const char *log, size_t size, unsigned most)
{
	g_autoptr(GString) text = g_string_new_len(log, size);
	g_autoptr(GString) next = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
		steps[i](text, g_string_truncate(next, 0));
		log_pass_on(next, text);
	}
	return report_find_in_restored(text, most);
}

bool saved_log_check(const GString *log, GError **err)
{
	g_autoptr(GString) bytes = g_string_new(NULL), text = g_string_new(NULL);
	size_t room = DEFLATE_ROOM;

	if (!deflate_read(log, bytes, &room))
		return fail(err, FAILURE_INPUT,
			    room ? "not text, nor a whole compressed record of pstore's"
				 : "unpacks to over the limit of 64 MiB");
	terminal_undo(bytes, text);
	return mail_is_text(text) || fail(err, FAILURE_INPUT,
					  "the mail has an attachment that cannot be read as text; "
					  "save it, unpack it and give that");
}
