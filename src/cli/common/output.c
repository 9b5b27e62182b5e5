#include "cli/common/output.h"

#include "base/failure.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

struct output {
	const char *name;
	FILE *file;
};

bool output_is_stdout(const char *path)
{
	return !path || !strcmp(path, "-");
}

struct output *output_open(const char *path, GError **err)
{
	FILE *file = output_is_stdout(path) ? stdout : fopen(path, "we");

	if (!file)
		return fail_null(err, FAILURE_CANNOT_RUN, "cannot write %s: %s", path,
				 g_strerror(errno));
	return g_memdup2(&(struct output){ file == stdout ? "the output" : path, file },
			 sizeof(struct output));
}

void output_close(struct output *output)
{
	if (output && output->file != stdout)
		fclose(output->file);
	g_free(output);
}

bool output_write(struct output *output, const GString *text, GError **err)
{
	return (fwrite(text->str, 1, text->len, output->file) == text->len &&
		!fflush(output->file)) ||
	       fail(err, FAILURE_CANNOT_RUN, "cannot write %s: %s", output->name,
		    g_strerror(errno));
}

bool output_check_not_input(const char *path, char *const *inputs, GError **err)
{
	struct stat written, read;

	if (output_is_stdout(path) || stat(path, &written) || !S_ISREG(written.st_mode))
		return true;
	for (; inputs && *inputs; inputs++)
		if (!stat(*inputs, &read) && read.st_dev == written.st_dev &&
		    read.st_ino == written.st_ino)
			return fail(err, FAILURE_INPUT, "%s is an input too, and would be lost",
				    path);
	return true;
}
