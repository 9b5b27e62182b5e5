#include "crash/saved/saved.h"

#include "crash/saved/steps.h"

/* From the outside in. The strings of JSON may have colours and line ends of their own. */
/* clang-format off */
static void (*const steps[])(GString *in, GString *out) = {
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
	prefix_undo_marked,
	prefix_undo_learned,
};
/* clang-format on */

GString *saved_log_restore(const char *log, size_t size)
{
	GString *text = g_string_new_len(log, size);
	g_autoptr(GString) spare = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
		steps[i](text, g_string_truncate(spare, 0));
		log_pass_on(spare, text);
	}
	return text;
}
