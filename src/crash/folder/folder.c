#include "crash/folder/folder.h"

#include "base/folder.h"
#include "base/text/printable.h"
#include "base/textfile.h"
#include "crash/parse/scan.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LONGEST_TITLE_FILE 4096
#define LONGEST_REPORT_FILE (4 << 20)

static bool write_text(const char *folder, const char *name, const char *text, GError **err)
{
	return !text || folder_write(folder, name, text, strlen(text), err);
}

static bool write_all(const char *folder, GHashTable *files, GError **err)
{
	GHashTableIter iter;

	g_hash_table_iter_init(&iter, files);
	for (void *name, *bytes; g_hash_table_iter_next(&iter, &name, &bytes);)
		if (!folder_write(folder, name, g_bytes_get_data(bytes, NULL),
				  g_bytes_get_size(bytes), err))
			return false;
	return true;
}

bool crash_folder_rewrite(const struct crash_files *files, const char *folder, GError **err)
{
	g_autofree char *title = files->title ? g_strconcat(files->title, "\n", NULL) : NULL;
	g_autofree char *log = g_build_filename(folder, CRASH_FILE_REPRO_LOG, NULL);

	if (!write_text(folder, CRASH_FILE_TITLE, title, err) ||
	    !write_text(folder, CRASH_FILE_REPORT, files->report, err) ||
	    !write_text(folder, CRASH_FILE_CONSOLE, files->console, err) ||
	    !write_text(folder, CRASH_FILE_POST_MORTEM, files->post_mortem, err) ||
	    !write_text(folder, CRASH_FILE_RECENT, files->recent_programs, err) ||
	    (files->attachments && !write_all(folder, files->attachments, err)))
		return false;
	unlink(log);
	return true;
}

bool crash_folder_write(const struct crash_files *files, const char *folder, GError **err)
{
	g_autofree char *parent = g_path_get_dirname(folder);
	g_autoptr(FolderDraft) draft = folder_draft_new(parent, err);

	return draft && crash_folder_rewrite(files, draft, err) &&
	       folder_draft_publish(draft, folder, err);
}

int64_t crash_folder_file_size(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	struct stat status;

	return stat(path, &status) ? -1 : status.st_size;
}

char *crash_folder_read_report(const char *folder)
{
	g_autofree char *path = g_build_filename(folder, CRASH_FILE_REPORT, NULL);

	return textfile_read(path, LONGEST_REPORT_FILE, NULL) ?: g_strdup("");
}

char *crash_folder_current_title(const char *folder)
{
	g_autofree char *text = crash_folder_read_report(folder);
	g_autoptr(Report) report = report_find(text);

	return report && !report->lacks_owner ? g_steal_pointer(&report->title) : NULL;
}

char *crash_folder_read_title(const char *folder, GError **err)
{
	g_autofree char *path = g_build_filename(folder, CRASH_FILE_TITLE, NULL);
	g_autofree char *text = textfile_read(path, LONGEST_TITLE_FILE, err);

	return text ? printable_line(g_strstrip(text)) : NULL;
}

double crash_folder_log_rate(const char *log, const char *name)
{
	g_autofree char *pattern =
		g_strdup_printf("^\\Q%s\\E crashed (\\d{1,9}) of (\\d{1,9})", name);
	g_auto(GStrv) parts =
		g_regex_split_simple(pattern, log, G_REGEX_MULTILINE | G_REGEX_RAW, 0);

	return g_strv_length(parts) < 3
		       ? -1
		       : g_ascii_strtod(parts[1], NULL) / MAX(g_ascii_strtod(parts[2], NULL), 1);
}
