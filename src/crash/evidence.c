#include "crash/evidence.h"

#include "base/folder.h"

#include <string.h>

static bool write_text(const char *folder, const char *name, const char *text, GError **err)
{
	return folder_write(folder, name, text, strlen(text), err);
}

bool evidence_write_logs(const struct evidence *evidence, const char *folder, GError **err)
{
	return write_text(folder, "console.log", evidence->console, err) &&
	       write_text(folder, "recent.prog", evidence->recent_programs, err);
}

bool evidence_write(const struct evidence *evidence, const char *folder, GError **err)
{
	if (g_file_test(folder, G_FILE_TEST_IS_DIR))
		return true;

	g_autofree char *parent = g_path_get_dirname(folder);
	g_autofree char *title = g_strconcat(evidence->report->title, "\n", NULL);
	g_autoptr(FolderDraft) draft = folder_draft_new(parent, err);
	if (!draft || !write_text(draft, "title", title, err) ||
	    !write_text(draft, "report", evidence->report->text, err) ||
	    !evidence_write_logs(evidence, draft, err))
		return false;

	GHashTableIter iter;
	g_hash_table_iter_init(&iter, evidence->attachments);
	for (void *name, *bytes; g_hash_table_iter_next(&iter, &name, &bytes);)
		if (!folder_write(draft, name, g_bytes_get_data(bytes, NULL),
				  g_bytes_get_size(bytes), err))
			return false;
	return folder_draft_publish(draft, folder, err);
}
