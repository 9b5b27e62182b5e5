/*
 * The table of guest options, and all that is done by walking it: defaults, flags and their help,
 * the options' keys in guest.json, and the comparison of two guests.
 */
#pragma once
#include "base/text/flag.h"
#include "vm/options/options.h"

#include <jansson.h>

enum option_trait {
	OPTION_RESTORED = 1 << 0,        /* `repro` takes it from the crash folder */
	OPTION_AFFECTS_CRASHES = 1 << 1, /* a campaign reproduces only crashes that had its value */
	OPTION_AFFECTS_COVERAGE = 1 << 2, /* a choice whose change drops the stored coverage */
	OPTION_OLDER_MATCHES = 1 << 3,    /* a folder from before the option suits any value */
	OPTION_OF_CATALOG = 1 << 4,       /* its flag goes with the catalog's flags */
};

struct guest_option {
	struct flag flag; /* without its place */
	size_t offset;    /* of its field in struct guest_options */
	const char *key;  /* in guest.json */
	json_t *(*to_json)(const struct flag *flag);
	unsigned traits;
	const char *initial; /* the default, as the user would type it; NULL for zero */

	/* The first format of guest.json that has it, and the value that older ones stand for. */
	unsigned since;
	const char *older;

	/* For a list of words that a stranger's folder could do harm with; else NULL. */
	bool (*check_stored)(char *const *words, GError **err);
};

/* Ends with a row that has no key. */
extern const struct guest_option guest_option_table[];

struct guest_options guest_options_default(void);
void guest_options_clear(struct guest_options *options);

/* Whether the command line had the flag @name. */
bool guest_option_is_given(const struct guest_options *options, const char *name);

/* The flag @name, which sets its field of @options. */
struct flag guest_option_flag(struct guest_options *options, const char *name);

/* For add_rows of struct flag: the flags of all rows but those with OPTION_OF_CATALOG. */
void guest_options_add_flags(void *options, GArray *flags);

/* The format of guest.json that is written, which is the newest that any row needs. */
unsigned guest_options_format(void);

/* Adds each option's key to @object. */
void guest_options_to_json(const struct guest_options *options, json_t *object);

/*
 * Sets each OPTION_RESTORED option that the command line did not give from @object, which is of the
 * format @version. Fails with FAILURE_INPUT.
 */
bool guest_options_restore(struct guest_options *options, const json_t *object, json_int_t version,
			   GError **err);

/* Whether @object has the same OPTION_AFFECTS_CRASHES options. */
bool guest_options_match(const struct guest_options *options, const json_t *object,
			 json_int_t version);

struct guest_setting {
	const char *name, *value; /* such as "--sandbox" and "root"; both are static */
	unsigned number;          /* of the value among its choices */
};

/* A struct guest_setting for each OPTION_AFFECTS_COVERAGE option, in a new array. */
GArray *guest_options_coverage_settings(const struct guest_options *options);
