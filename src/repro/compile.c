#include "repro/compile.h"

#include "base/folder.h"
#include "base/tool.h"

#include <string.h>

GBytes *compile_reproducer(const char *source, GError **err)
{
	g_auto(GStrv) command = g_strsplit(COMPILE_COMMAND " -s -o repro repro.c", " ", -1);
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), err);

	if (!folder || !folder_write(folder, "repro.c", source, strlen(source), err))
		return NULL;
	g_autofree char *said = tool_run(folder, (const char *const *)command, err);
	g_autofree char *path = g_build_filename(folder, "repro", NULL);
	char *bytes;
	size_t size;

	return said && g_file_get_contents(path, &bytes, &size, err) ? g_bytes_new_take(bytes, size)
								     : NULL;
}
