#include "prog/disks/fsck.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "base/folder.h"
#include "guest/pseudo/disks/disk_copy.h"
#include "guest/pseudo/disks/fsck_commands.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define IMAGE_NAME "disk.img"
#define OUTPUT_NAME "output"
#define MOST_LINES 80
#define LONGEST_LINE 200
#define LONGEST_RUN_S 10
#define MOST_MEMORY (2ul << 30)
#define MOST_OUTPUT (1 << 20)

/* The path of the checker, or NULL. Only root has its folder on the PATH. */
static char *find_checker(const char *type, GError **err)
{
	static const char *const folders[] = { "", "/usr/sbin/", "/sbin/" };
	const struct fsck_command *fsck = fsck_command_for(type);

	if (!fsck)
		return fail_null(err, FAILURE_CANNOT_RUN, "trapline knows no fsck for %s", type);
	g_autofree char *name = g_strndup(fsck->command, strcspn(fsck->command, " "));
	for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
		g_autofree char *path = g_strconcat(folders[i], name, NULL);
		char *found = g_find_program_in_path(path);

		if (found)
			return found;
	}
	return fail_null(err, FAILURE_CANNOT_RUN, "%s is not installed", name);
}

bool fsck_is_installed(const char *type, GError **err)
{
	g_autofree char *path = find_checker(type, err);

	return path;
}

/* In the child. A damaged image can keep a checker busy, or talking, for ever. */
static void set_up_checker(G_GNUC_UNUSED void *data)
{
	int output = open(OUTPUT_NAME, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	dup2(output, STDOUT_FILENO);
	dup2(output, STDERR_FILENO);
	setrlimit(RLIMIT_AS, &(struct rlimit){ MOST_MEMORY, MOST_MEMORY });
	/* xfs_repair lifts this one, and stops if it may not. */
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ MOST_OUTPUT, RLIM_INFINITY });
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
	alarm(LONGEST_RUN_S);
}

static void append_output(GString *said, const char *folder)
{
	g_autofree char *path = g_build_filename(folder, OUTPUT_NAME, NULL), *text = NULL;

	if (!g_file_get_contents(path, &text, NULL, NULL))
		return;
	g_auto(GStrv) lines = g_strsplit(text, "\n", MOST_LINES + 1);
	for (size_t i = 0; lines[i] && i < MOST_LINES; i++) {
		if (*g_strstrip(lines[i]))
			g_string_append_printf(said, "%.*s\n", LONGEST_LINE, lines[i]);
	}
}

/* Some checkers take no path in /proc. */
static bool write_image(const char *folder, int file)
{
	g_autofree char *path = g_build_filename(folder, IMAGE_NAME, NULL);
	autoclose int copy = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	return copy >= 0 && !disk_copy(copy, file);
}

enum fsck_verdict fsck_run(const char *type, int file, GString *said)
{
	const struct fsck_command *fsck = fsck_command_for(type);
	char *program = find_checker(type, NULL);

	if (!program)
		return FSCK_UNKNOWN;
	g_autofree char *command = g_strconcat(fsck->command, " " IMAGE_NAME, NULL);
	g_auto(GStrv) words = g_strsplit(command, " ", -1);
	g_free(words[0]);
	words[0] = program;

	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), NULL);
	int status;
	if (!folder || !write_image(folder, file) ||
	    !g_spawn_sync(folder, words, NULL, G_SPAWN_DEFAULT, set_up_checker, NULL, NULL, NULL,
			  &status, NULL) ||
	    !WIFEXITED(status))
		return FSCK_UNKNOWN;
	g_string_append_printf(said, "$ %s\n", command);
	append_output(said, folder);
	return !WEXITSTATUS(status)                 ? FSCK_SOUND
	       : WEXITSTATUS(status) & fsck->faults ? FSCK_DAMAGED
						    : FSCK_UNKNOWN;
}
