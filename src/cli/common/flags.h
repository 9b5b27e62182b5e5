/*
 * Command-line options from a table, which also gives --help. GLib's parser is no use here: it
 * refuses -j2.
 */
#pragma once
#include "base/text/flag.h"
#include "cli/common/command.h"

/*
 * Parses by @flags, which ends with a NULL name, and fills @operands with up to @most of them.
 * Returns false if the command is to end: with @err set, or after it printed the help.
 */
bool flags_parse(const struct command *command, const struct flag *flags, int argc, char **argv,
		 const char **operands, int least, int most, GError **err);

/* The same, with any number of @operands. @rest is what follows "--", or NULL if nothing does. */
bool flags_parse_command(const struct command *command, const struct flag *flags, int argc,
			 char **argv, GPtrArray *operands, char ***rest, GError **err);
