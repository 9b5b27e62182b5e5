#include "repro/compile.h"

#include "base/folder.h"
#include "base/tool.h"

#include <string.h>

#define COMMAND "cc -Wall -Werror -s -o repro repro.c"

static bool run_compiler(const char *folder, const char *command, GError **err)
{
	g_auto(GStrv) words = g_strsplit(command, " ", -1);
	g_autofree char *said = tool_run(folder, (const char *const *)words, err);

	return said;
}

GBytes *compile_reproducer(const char *source, GError **err)
{
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), err);

	if (!folder || !folder_write(folder, "repro.c", source, strlen(source), err))
		return NULL;
	/* Not every machine has a static libc, but every guest has this machine's shared one. */
	bool built = run_compiler(folder, COMMAND " -static", NULL) ||
		     run_compiler(folder, COMMAND, err);
	g_autofree char *path = g_build_filename(folder, "repro", NULL);
	char *bytes;
	size_t size;

	return built && g_file_get_contents(path, &bytes, &size, err)
		       ? g_bytes_new_take(bytes, size)
		       : NULL;
}
