#include "gate/export/export.h"

#include "base/failure.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"

#include <unistd.h>

static const struct export_format *choose_format(const char *name, GError **err)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, true);

	for (const struct export_format *each = export_formats; each->name; each++)
		g_ptr_array_add(names, (char *)each->name);

	int index = flags_choose((const char *const *)names->pdata, name, err);
	return index < 0 ? NULL : &export_formats[index];
}

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	const char *operands[3] = { 0 }, *path = NULL;
	const struct flag flags[] = {
		{ "output", 'o', "FILE", "write there, and not to stdout", flag_text,
		  .place = &path },
		{ 0 },
	};
	const struct export_format *format =
		flags_parse(command, flags, argc, argv, operands, 2, 2, err)
			? choose_format(*operands, err)
			: NULL;
	g_autoptr(Policy) policy = policy_new();
	g_autoptr(GString) text = g_string_new(NULL);

	if (!format || !output_check_not_input(path, (char *const *)operands + 1, err) ||
	    !policy_add_file(policy, operands[1], err))
		return EXIT_CLEAN;
	if (format->binary && output_is_stdout(path) && isatty(STDOUT_FILENO))
		return fail(err, FAILURE_INPUT, "the filter is binary; write it with -o FILE");

	g_autoptr(GPtrArray) notes = export_write(format, policy, text, err);
	if (!notes)
		g_prefix_error(err, "%s: ", operands[1]);

	g_autoptr(Output) output = notes ? output_open(path, err) : NULL;
	if (output && output_write(output, text, err))
		for (unsigned i = 0; i < notes->len; i++)
			command_say("%s", (const char *)notes->pdata[i]);
	return EXIT_CLEAN;
}

const struct command command_export = {
	"export",
	"oci|systemd|bpf POLICY [options]",
	"turn a policy's calls into a seccomp profile, a systemd drop-in or a filter",
	"  trapline export oci server.yaml -o seccomp.json\n"
	"  trapline export systemd server.yaml -o calls.conf\n"
	"  trapline export bpf server.yaml -o filter && bwrap --seccomp 3 3<filter ...\n",
	run,
};
