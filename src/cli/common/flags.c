#include "cli/common/flags.h"

#include "base/failure.h"
#include "base/text/nearest.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

#define FIRST_LONG_CODE 256
#define OPERAND 1

static void print_help(const struct command *command, const struct flag *flags)
{
	printf("Usage: trapline %s %s\n\n%c%s.\n\nOptions:\n", command->name, command->operands,
	       g_ascii_toupper(command->summary[0]), command->summary + 1);
	for (const struct flag *flag = flags; flag->name; flag++) {
		g_autofree char *form =
			g_strdup_printf("--%s %s", flag->name, flag->value ? flag->value : "");

		if (strlen(form) > 22)
			printf("      %s\n%29s%s\n", form, "", flag->help);
		else if (flag->letter)
			printf("  -%c, %-22s %s\n", flag->letter, form, flag->help);
		else
			printf("      %-22s %s\n", form, flag->help);
	}
	printf("  -h, %-22s show this help\n\nExamples:\n%s", "--help", command->examples);
}

static bool unknown_option(const struct command *command, const struct flag *flags,
			   const char *word, GError **err)
{
	g_autofree char *name = g_strndup(word, strcspn(word, "="));
	struct nearest nearest = { .typed = name + strspn(name, "-") };

	for (const struct flag *flag = flags; flag->name; flag++) {
		if (g_str_has_prefix(name, "--") && !strcmp(flag->name, nearest.typed))
			return fail(err, FAILURE_INPUT, "%s takes no value", name);
		nearest_offer(&nearest, flag->name);
	}
	if (nearest.best)
		return fail(err, FAILURE_INPUT, "unknown option %s; did you mean --%s?", name,
			    nearest.best);
	return fail(err, FAILURE_INPUT, "unknown option %s; see `trapline %s --help`", name,
		    command->name);
}

/* getopt takes any unique prefix, and a script that used one would break with the next option. */
static const struct flag *find_flag(const struct flag *flags, int code, const char *word)
{
	if (code >= FIRST_LONG_CODE) {
		const struct flag *flag = &flags[code - FIRST_LONG_CODE];

		return strcspn(word + 2, "=") == strlen(flag->name) ? flag : NULL;
	}
	for (const struct flag *flag = flags; flag->name; flag++)
		if (flag->letter == code)
			return flag;
	return NULL;
}

static void describe(const struct flag *flags, GString *letters, GArray *longs)
{
	g_array_append_vals(longs, &(struct option){ "help", no_argument, NULL, 'h' }, 1);
	for (int i = 0; flags[i].name; i++) {
		struct option option = { flags[i].name, flags[i].value != NULL, NULL,
					 FIRST_LONG_CODE + i };

		g_array_append_val(longs, option);
		if (flags[i].letter)
			g_string_append_printf(letters, "%c%s", flags[i].letter,
					       flags[i].value ? ":" : "");
	}
}

static GArray *expand(const struct flag *table)
{
	GArray *flags = g_array_new(true, true, sizeof(struct flag));

	for (const struct flag *flag = table; flag->name; flag++) {
		if (flag->add_rows)
			flag->add_rows(flag->place, flags);
		else
			g_array_append_vals(flags, flag, 1);
	}
	return flags;
}

static bool parse_options(const struct command *command, const struct flag *table, int argc,
			  char **argv, GPtrArray *given, GError **err)
{
	g_autoptr(GArray) expanded = expand(table);
	const struct flag *flags = &g_array_index(expanded, struct flag, 0);
	g_autoptr(GString) letters = g_string_new("-:h");
	g_autoptr(GArray) longs = g_array_new(true, true, sizeof(struct option));

	describe(flags, letters, longs);
	for (int at = optind, code;
	     (code = getopt_long(argc, argv, letters->str, (void *)longs->data, NULL)) != -1;
	     at = optind) {
		const struct flag *flag = find_flag(flags, code, argv[at]);

		if (code == OPERAND) {
			g_ptr_array_add(given, optarg);
		} else if (code == 'h') {
			print_help(command, flags);
			return false;
		} else if (code == ':') {
			return fail(err, FAILURE_INPUT, "%s needs a value", argv[at]);
		} else if (!flag) {
			return unknown_option(command, flags, argv[at], err);
		} else if (!flag->read(flag, optarg, err)) {
			g_prefix_error(err, "--%s: ", flag->name);
			return false;
		}
	}
	return true;
}

bool flags_parse_command(const struct command *command, const struct flag *flags, int argc,
			 char **argv, GPtrArray *operands, char ***rest, GError **err)
{
	bool parsed = parse_options(command, flags, argc, argv, operands, err);

	*rest = parsed && optind < argc ? argv + optind : NULL;
	return parsed;
}

bool flags_parse(const struct command *command, const struct flag *flags, int argc, char **argv,
		 const char **operands, int least, int most, GError **err)
{
	g_autoptr(GPtrArray) given = g_ptr_array_new();

	if (!parse_options(command, flags, argc, argv, given, err))
		return false;
	while (optind < argc)
		g_ptr_array_add(given, argv[optind++]);

	if ((int)given->len > most)
		return fail(err, FAILURE_INPUT,
			    "\"%s\" is one argument too many; usage: trapline %s %s",
			    (const char *)given->pdata[most], command->name, command->operands);
	if ((int)given->len < least)
		return fail(err, FAILURE_INPUT, "an argument is missing; usage: trapline %s %s",
			    command->name, command->operands);
	for (unsigned i = 0; i < given->len; i++)
		operands[i] = given->pdata[i];
	return true;
}
