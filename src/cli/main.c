#include "base/failure.h"
#include "base/text/nearest.h"
#include "cli/common/command.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

static const struct command *const commands[] = {
	&command_fuzz,   &command_describe, &command_run,    &command_repro,  &command_triage,
	&command_report, &command_merge,    &command_list,   &command_kernel, &command_doctor,
	&command_gate,   &command_record,   &command_export,
};

static void print_usage(FILE *stream)
{
	fputs("Usage: trapline COMMAND [options]\n\n"
	      "Fuzzes a Linux kernel's system calls in throwaway QEMU guests, and gates a\n"
	      "program's system calls in CI.\n\nCommands:\n",
	      stream);
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		fprintf(stream, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
	fputs("\n`trapline COMMAND --help` gives its options. To begin: trapline fuzz -t 1m\n",
	      stream);
}

static enum exit_status dispatch(int argc, char **argv, GError **err)
{
	struct nearest nearest = { .typed = argv[0] };

	if (!strcmp(argv[0], "--help") || !strcmp(argv[0], "-h") || !strcmp(argv[0], "help")) {
		print_usage(stdout);
		return EXIT_CLEAN;
	}
	if (!strcmp(argv[0], "--version")) {
		puts("trapline " TRAPLINE_VERSION);
		return EXIT_CLEAN;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		if (!strcmp(argv[0], commands[i]->name))
			return commands[i]->run(commands[i], argc, argv, err);
		nearest_offer(&nearest, commands[i]->name);
	}
	g_autofree char *hint = nearest_hint(&nearest);
	g_set_error(err, FAILURE, FAILURE_INPUT, "unknown command \"%s\"%s", argv[0],
		    *hint ? hint : "; see `trapline --help`");
	return EXIT_USAGE;
}

int main(int argc, char **argv)
{
	g_autoptr(GError) err = NULL;

	setlocale(LC_CTYPE, "");
	if (argc < 2) {
		print_usage(stderr);
		return EXIT_USAGE;
	}
	enum exit_status status = dispatch(argc - 1, argv + 1, &err);
	if (err) {
		command_say("%s", err->message);
		return g_error_matches(err, FAILURE, FAILURE_INPUT) ? EXIT_USAGE
								    : EXIT_INCONCLUSIVE;
	}
	if (fflush(stdout) || ferror(stdout)) {
		command_say("cannot write the output: %s", g_strerror(errno));
		return EXIT_INCONCLUSIVE;
	}
	return status;
}
