#include "store/reproducer.h"

#include "base/autoclose.h"
#include "base/order.h"
#include "crash/folder/names.h"
#include "store/files.h"

#include <fcntl.h>
#include <string.h>

#define LONGEST_SCRIPT (1 << 20)
#define LONGEST_VERDICT 4096

struct grade {
	char *script;                    /* NULL if there is none */
	double script_rate, source_rate; /* of runs that crashed */
	uint64_t size;
	size_t calls;
};
typedef struct grade Grade;

static void grade_clear(struct grade *grade)
{
	g_free(grade->script);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grade, grade_clear)

double reproducer_rate(const char *log, const char *name)
{
	g_autofree char *pattern =
		g_strdup_printf("^\\Q%s\\E crashed (\\d{1,9}) of (\\d{1,9})", name);
	g_auto(GStrv) parts =
		g_regex_split_simple(pattern, log, G_REGEX_MULTILINE | G_REGEX_RAW, 0);

	return g_strv_length(parts) < 3
		       ? -1
		       : g_ascii_strtod(parts[1], NULL) / MAX(g_ascii_strtod(parts[2], NULL), 1);
}

static struct grade grade_of(const char *path)
{
	autoclose int folder = open(path, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	struct grade grade = { 0 };
	g_autofree char *log = read_plain_file(folder, CRASH_FILE_REPRO_LOG, LONGEST_VERDICT, false,
					       &(uint64_t){ 0 });

	grade.script =
		read_plain_file(folder, CRASH_FILE_REPRO_PROG, LONGEST_SCRIPT, false, &grade.size);
	if (!grade.script)
		return grade;
	grade.script_rate = MAX(reproducer_rate(log ?: "", CRASH_FILE_REPRO_PROG), 0);
	grade.source_rate = MAX(reproducer_rate(log ?: "", CRASH_FILE_REPRO_C), 0);

	g_auto(GStrv) lines = g_strsplit(grade.script, "\n", -1);
	for (char **line = lines; *line; line++)
		grade.calls += **line && **line != '#';
	return grade;
}

int reproducer_compare(const char *a, const char *b)
{
	g_auto(Grade) x = grade_of(a), y = grade_of(b);

	if (!x.script || !y.script)
		return !y.script - !x.script;
	return ORDER(x.script_rate, y.script_rate)
		       ?: ORDER(x.source_rate, y.source_rate)
		       ?: ORDER(y.calls, x.calls)
		       ?: ORDER(y.size, x.size)
		       ?: strcmp(y.script, x.script);
}

char *reproducer_digest(const char *folder)
{
	g_auto(Grade) grade = grade_of(folder);
	g_autofree char *text = g_strdup_printf("%a %a %s", grade.script_rate, grade.source_rate,
						grade.script ?: "");

	return g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);
}
