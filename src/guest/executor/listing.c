#include "guest/executor/listing.h"

#include <ctype.h>
#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LONGEST_PATH 256

/* What is in these depends on the process that looks, and on the moment. */
static bool is_fleeting(const char *folder, const char *name)
{
	if (!strcmp(folder, "/proc"))
		return isdigit((unsigned char)*name);
	return !strcmp(folder, "/proc/self") &&
	       (!strcmp(name, "task") || !strncmp(name, "fd", 2) || !strcmp(name, "map_files"));
}

/* Every other link leads to what has a path of its own. */
static bool is_folder(const char *path, const struct dirent *entry)
{
	return entry->d_type == DT_DIR || !strcmp(path, "/proc/self");
}

static void list_folder(FILE *out, const char *folder)
{
	DIR *dir = opendir(folder);

	if (!dir)
		return;
	fprintf(out, "%s/\n", folder);
	for (const struct dirent *entry; (entry = readdir(dir));) {
		char path[LONGEST_PATH];

		if (*entry->d_name == '.' || is_fleeting(folder, entry->d_name) ||
		    snprintf(path, sizeof(path), "%s/%s", folder, entry->d_name) >= LONGEST_PATH)
			continue;
		if (is_folder(path, entry))
			list_folder(out, path);
		else if (entry->d_type != DT_LNK)
			fprintf(out, "%s\n", path);
	}
	closedir(dir);
}

void listing_write(int out, const char *path)
{
	struct stat status;
	FILE *stream = fdopen(dup(out), "w");

	if (!stream)
		return;
	if (!stat(path, &status) && !S_ISDIR(status.st_mode))
		fprintf(stream, "%s\n", path);
	else
		list_folder(stream, path);
	fclose(stream);
}
