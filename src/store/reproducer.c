#include "store/reproducer.h"

#include "base/autoclose.h"
#include "base/order.h"
#include "crash/folder/folder.h"
#include "store/files.h"

#include <fcntl.h>
#include <string.h>

#define LONGEST_SCRIPT (1 << 20)
#define LONGEST_VERDICT 4096

struct grade {
	double script_rate, source_rate; /* of runs that crashed */
	uint64_t size;
	size_t calls;
};

/* The reproducer of the folder @path, or NULL. Fills in @grade, which starts as all zeros. */
static char *read_script(const char *path, struct grade *grade)
{
	autoclose int folder = open(path, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	g_autofree char *log = read_plain_file(folder, CRASH_FILE_REPRO_LOG, LONGEST_VERDICT, false,
					       &(uint64_t){ 0 });

	char *script =
		read_plain_file(folder, CRASH_FILE_REPRO_PROG, LONGEST_SCRIPT, false, &grade->size);
	if (!script)
		return NULL;
	grade->script_rate = MAX(crash_folder_log_rate(log ?: "", CRASH_FILE_REPRO_PROG), 0);
	grade->source_rate = MAX(crash_folder_log_rate(log ?: "", CRASH_FILE_REPRO_C), 0);

	g_auto(GStrv) lines = g_strsplit(script, "\n", -1);
	for (char **line = lines; *line; line++)
		grade->calls += **line && **line != '#';
	return script;
}

int reproducer_compare(const char *a, const char *b)
{
	struct grade x = { 0 }, y = { 0 };
	g_autofree char *x_script = read_script(a, &x), *y_script = read_script(b, &y);

	if (!x_script || !y_script)
		return !y_script - !x_script;
	return ORDER(x.script_rate, y.script_rate)
		       ?: ORDER(x.source_rate, y.source_rate)
		       ?: ORDER(y.calls, x.calls)
		       ?: ORDER(y.size, x.size)
		       ?: strcmp(y_script, x_script);
}

char *reproducer_digest(const char *folder)
{
	struct grade grade = { 0 };
	g_autofree char *script = read_script(folder, &grade);
	g_autofree char *text =
		g_strdup_printf("%a %a %s", grade.script_rate, grade.source_rate, script ?: "");

	return g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);
}
