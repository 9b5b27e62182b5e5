/* The subcommands, and how they end. */
#pragma once
#include <glib.h>

enum exit_status {
	EXIT_CLEAN,
	EXIT_FOUND,
	EXIT_USAGE,
	EXIT_INCONCLUSIVE,
};

struct command {
	const char *name;
	const char *operands; /* as in the usage line */
	const char *summary;
	const char *examples;
	/* @argv starts with the command's name. If @err is set, it decides the exit status. */
	enum exit_status (*run)(const struct command *command, int argc, char **argv, GError **err);
};

extern const struct command command_fuzz, command_describe, command_run, command_repro,
	command_triage, command_report, command_merge, command_list, command_kernel, command_doctor,
	command_gate, command_record, command_export;

/* Tells the user something, on stderr. */
void command_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A line as command_say() would print it; the caller frees it. */
char *command_message(const char *text);
