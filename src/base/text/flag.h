/* One option of a command, and a reader for each kind of value. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct flag;

/* Stores @text in the flag's place, or fails with what was expected instead. */
typedef bool flag_reader(const struct flag *flag, const char *text, GError **err);

struct flag {
	const char *name;
	char letter;       /* or 0 */
	const char *value; /* its name in the help; NULL if it takes none */
	const char *help;
	flag_reader *read;
	void *place;
	uint64_t min, max;          /* for numbers */
	const char *const *choices; /* for flag_choice */

	/* If set, this row only stands for the rows that it appends to @flags. */
	void (*add_rows)(void *place, GArray *flags);
};

flag_reader flag_switch;   /* bool */
flag_reader flag_text;     /* const char * */
flag_reader flag_unsigned; /* unsigned */
flag_reader flag_u64;      /* uint64_t */
flag_reader flag_duration; /* double, in seconds */
flag_reader flag_size;     /* unsigned, in MiB */
flag_reader flag_choice;   /* an enum, in the order of the choices */

/* These append to a char **, which starts as NULL and is the caller's to free. */
flag_reader flag_texts; /* each as it is */
flag_reader flag_list;  /* split at commas */
flag_reader flag_paths; /* the same, but a comma in the name of a file that exists is no break */
flag_reader flag_words; /* split as a shell would */

/* Which of @choices (ending with NULL) @text is, or -1 with @err set. */
int flags_choose(const char *const *choices, const char *text, GError **err);
