#include "kernel/tree.h"

#include "arch/arch.h"
#include "base/folder.h"
#include "base/text/printable.h"
#include "base/tool.h"

#include <stdlib.h>
#include <string.h>

#define TREES "trees" /* a folder of the cache */

/* A build with O= has a link to its tree. */
char *tree_of_folder(const char *folder)
{
	g_autofree char *linked = g_build_filename(folder, "source", NULL);

	if (folder_has(folder, "MAINTAINERS"))
		return realpath(folder, NULL);
	return folder_has(linked, "MAINTAINERS") ? realpath(linked, NULL) : NULL;
}

char *tree_of_kernel(const struct kernel *kernel)
{
	const char *inside = arch_info.boot.image_in_build;

	if (!g_str_has_suffix(kernel->path, inside))
		return NULL;

	g_autofree char *folder = g_strndup(kernel->path, strlen(kernel->path) - strlen(inside));
	return tree_of_folder(folder);
}

char *tree_describe_commit(const char *tree)
{
	const char *const argv[] = {
		"git", "log", "-1", "--abbrev=12", "--format=%h (\"%s\")", NULL
	};
	g_autofree char *line = folder_has(tree, ".git") ? tool_run(tree, argv, NULL) : NULL;

	return line && *line ? printable_line(g_strchomp(line)) : NULL;
}

static char *name_of(const char *tree)
{
	return g_compute_checksum_for_string(G_CHECKSUM_SHA1, tree, -1);
}

void tree_remember(const char *tree)
{
	g_autofree char *folder = folder_in_cache(TREES), *name = name_of(tree);

	folder_write(folder, name, tree, strlen(tree), NULL);
}

bool tree_is_remembered(const char *tree)
{
	g_autofree char *folder = folder_in_cache(TREES), *name = name_of(tree);

	return folder_has(folder, name);
}
