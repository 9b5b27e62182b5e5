#include "vm/options/table.h"

#include "base/failure.h"
#include "vm/options/qemu_args.h"
#include "vm/options/taint.h"
#include "vm/options/words.h"

static const char *const checks_names[] = { "default", "all", "none", NULL };
static const char *const sandbox_names[] = { "root", "userns", "nobody", NULL };
static const char *const arch_names[] = { "64", "32", NULL };

/* A set, or the name of a check on the chosen code, which is then added to the set. */
static bool flag_checks(const struct flag *flag, const char *text, GError **err)
{
	struct guest_options *options =
		(void *)((char *)flag->place - offsetof(struct guest_options, checks));
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) words = NULL;

	g_strv_builder_addv(builder, (const char **)checks_names);
	g_strv_builder_addv(builder, (const char **)check_names);
	g_auto(GStrv) choices = g_strv_builder_end(builder);
	if (!flag_list(&(struct flag){ .place = &words }, text, err))
		return false;
	for (char **word = words; word == words || *word; word++) {
		const int choice =
			flags_choose((const char *const *)choices, word ? *word : "", err);

		if (choice < 0)
			return false;
		if (choice <= CHECKS_NONE)
			options->checks = choice;
		else
			options->named_checks |= 1 << (choice - CHECKS_NONE - 1);
	}
	return options->checks != CHECKS_NONE || !options->named_checks ||
	       fail(err, FAILURE_INPUT, "none turns off every check, so it takes no other");
}

static json_t *choice_to_json(const struct flag *flag)
{
	return json_string(flag->choices[*(const unsigned *)flag->place]);
}

static json_t *number_to_json(const struct flag *flag)
{
	return json_integer(*(const unsigned *)flag->place);
}

static json_t *words_to_json(const struct flag *flag)
{
	return words_as_json(*(char ***)flag->place);
}

/* By the flags' full names, so that two spellings of one set compare as equal. */
static json_t *taint_to_json(const struct flag *flag)
{
	uint32_t mask;

	taint_parse(*(char ***)flag->place, &mask, NULL);
	g_autofree char *names = taint_names(mask);
	return json_string(mask ? names : "none");
}

#define FORMAT_WITH_CHOSEN_CODE 4 /* which is no row's */

#define FIELD(name) offsetof(struct guest_options, name)
#define OF_CRASH (OPTION_RESTORED | OPTION_AFFECTS_CRASHES)

/* In the order of --help. A new row's .since is one more than guest_options_format(). */
/* clang-format off */
const struct guest_option guest_option_table[] = {
	{ { "coverage", 0, "SOURCE", "auto, emulator, kcov or none",
	    flag_choice, .choices = coverage_names },
	  FIELD(coverage), "coverage", choice_to_json, .traits = 0 },
	{ { "accel", 0, "NAME", "auto, kvm or tcg",
	    flag_choice, .choices = accel_names },
	  FIELD(accel), "accel", choice_to_json, .traits = 0 },
	{ { "checks", 0, "SET|NAME", "default, all or none; or add heap, allocations, leaks or races",
	    flag_checks, .choices = checks_names },
	  FIELD(checks), "checks", choice_to_json, OF_CRASH | OPTION_OLDER_MATCHES,
	  .since = 2, .older = "none" },
	{ { "sandbox", 0, "NAME", "who makes the calls: root (default), userns or nobody",
	    flag_choice, .choices = sandbox_names },
	  FIELD(sandbox), "sandbox", choice_to_json, OF_CRASH | OPTION_AFFECTS_COVERAGE,
	  .since = 3, .older = "root" },
	{ { "arch", 'a', "32|64", "the kernel's entry to call through (default 64)",
	    flag_choice, .choices = arch_names },
	  FIELD(arch), "arch", choice_to_json, OF_CRASH | OPTION_AFFECTS_COVERAGE | OPTION_OF_CATALOG,
	  .since = 3, .older = "64" },
	{ { "taint", 'T', "FLAGS", "the taint flags that are a finding, such as WARN,BAD_PAGE",
	    .read = flag_list },
	  FIELD(taint), "taint", taint_to_json, OF_CRASH | OPTION_OLDER_MATCHES,
	  .since = 2, .older = "none" },
	{ { "children", 'C', "N", "workers in each guest (default 1)",
	    flag_unsigned, .min = 1, .max = WIRE_MAX_LANES },
	  FIELD(workers), "children", number_to_json, OF_CRASH, .initial = "1" },
	{ { "cpus", 0, "N", "processors in each guest (default 1)",
	    flag_unsigned, .min = 1, .max = 255 },
	  FIELD(cpus), "cpus", number_to_json, OF_CRASH, .initial = "1" },
	{ { "memory", 0, "SIZE", "memory of each guest (default 1G)",
	    flag_size, .min = 64, .max = 1 << 20 },
	  FIELD(memory_mib), "memory_mib", number_to_json, OPTION_RESTORED, .initial = "1G" },
	{ { "append", 0, "ARGS", "more kernel arguments, split as a shell would",
	    .read = flag_words },
	  FIELD(append), "append", words_to_json, .traits = OF_CRASH },
	{ { "qemu-args", 0, "ARGS", "more QEMU arguments, split likewise",
	    .read = flag_words },
	  FIELD(qemu_args), "qemu_args", words_to_json, OF_CRASH,
	  .check_stored = qemu_args_check_untrusted },
	{ .key = NULL },
};
/* clang-format on */
G_STATIC_ASSERT(G_N_ELEMENTS(guest_option_table) <= 64); /* the bits of .given */

static uint64_t bit_of(const struct guest_option *row)
{
	return UINT64_C(1) << (row - guest_option_table);
}

static const struct guest_option *row_named(const char *name)
{
	for (const struct guest_option *row = guest_option_table; row->key; row++)
		if (g_str_equal(row->flag.name, name))
			return row;
	g_assert_not_reached();
}

/* The row's flag, with its place in @options. */
static struct flag flag_in(const struct guest_options *options, const struct guest_option *row)
{
	struct flag flag = row->flag;

	flag.place = (char *)options + row->offset;
	return flag;
}

static bool read_text(struct guest_options *options, const struct guest_option *row,
		      const char *text, GError **err)
{
	struct flag flag = flag_in(options, row);

	return flag.read(&flag, text, err);
}

/* The row's field if it is a list, else NULL. */
static char ***list_in(struct guest_options *options, const struct guest_option *row)
{
	bool is_list = row->flag.read == flag_words || row->flag.read == flag_list;

	return is_list ? flag_in(options, row).place : NULL;
}

struct guest_options guest_options_default(void)
{
	struct guest_options options = { 0 };

	for (const struct guest_option *row = guest_option_table; row->key; row++)
		if (row->initial)
			read_text(&options, row, row->initial, NULL);
	return options;
}

void guest_options_clear(struct guest_options *options)
{
	for (const struct guest_option *row = guest_option_table; row->key; row++)
		if (list_in(options, row))
			g_strfreev(*list_in(options, row));
}

static bool read_given(const struct flag *flag, const char *text, GError **err)
{
	const struct guest_option *row = row_named(flag->name);
	struct guest_options *options = flag->place;
	char ***list = list_in(options, row);
	bool read = read_text(options, row, text, err);

	/* An empty list overrides nothing. */
	if (!list || *list)
		options->given |= bit_of(row);
	return read;
}

bool guest_option_is_given(const struct guest_options *options, const char *name)
{
	return options->given & bit_of(row_named(name));
}

struct flag guest_option_flag(struct guest_options *options, const char *name)
{
	struct flag flag = row_named(name)->flag;

	flag.read = read_given;
	flag.place = options;
	return flag;
}

void guest_options_add_flags(void *options, GArray *flags)
{
	for (const struct guest_option *row = guest_option_table; row->key; row++) {
		struct flag flag = guest_option_flag(options, row->flag.name);

		if (!(row->traits & OPTION_OF_CATALOG))
			g_array_append_val(flags, flag);
	}
}

unsigned guest_options_format(void)
{
	unsigned newest = FORMAT_WITH_CHOSEN_CODE;

	for (const struct guest_option *row = guest_option_table; row->key; row++)
		newest = MAX(newest, row->since);
	return newest;
}

static json_t *value_in(const struct guest_options *options, const struct guest_option *row)
{
	struct flag flag = flag_in(options, row);

	return row->to_json(&flag);
}

void guest_options_to_json(const struct guest_options *options, json_t *object)
{
	for (const struct guest_option *row = guest_option_table; row->key; row++)
		json_object_set_new(object, row->key, value_in(options, row));
}

/* A stored value goes through the option's own reader, and so is held to the same limits. */
static bool read_stored(struct guest_options *options, const struct guest_option *row,
			const json_t *object, json_int_t version, GError **err)
{
	const json_t *value = json_object_get(object, row->key);

	if (!value && version < row->since)
		return read_text(options, row, row->older, err);
	if (row->flag.read == flag_words) {
		char **words = *list_in(options, row) = words_from_json(object, row->key, err);

		return words && (!row->check_stored || row->check_stored(words, err));
	}

	g_autofree char *text = json_is_string(value) ? g_strdup(json_string_value(value))
						      : json_dumps(value, JSON_ENCODE_ANY);
	if (read_text(options, row, text ?: "", err))
		return true;
	g_prefix_error(err, "%s: ", row->flag.name);
	return false;
}

bool guest_options_restore(struct guest_options *options, const json_t *object, json_int_t version,
			   GError **err)
{
	for (const struct guest_option *row = guest_option_table; row->key; row++)
		if (row->traits & OPTION_RESTORED && !(options->given & bit_of(row)) &&
		    !read_stored(options, row, object, version, err))
			return false;
	return true;
}

static bool matches(const struct guest_options *options, const struct guest_option *row,
		    const json_t *object, json_int_t version)
{
	json_auto_t *ours = value_in(options, row);
	json_auto_t *theirs = json_incref(json_object_get(object, row->key));

	if (!theirs && version < row->since && !(row->traits & OPTION_OLDER_MATCHES)) {
		struct guest_options older = { 0 };

		read_stored(&older, row, object, version, NULL);
		theirs = value_in(&older, row);
		guest_options_clear(&older);
	}
	return !theirs || json_equal(ours, theirs);
}

bool guest_options_match(const struct guest_options *options, const json_t *object,
			 json_int_t version)
{
	for (const struct guest_option *row = guest_option_table; row->key; row++)
		if (row->traits & OPTION_AFFECTS_CRASHES && !matches(options, row, object, version))
			return false;
	return true;
}

GArray *guest_options_coverage_settings(const struct guest_options *options)
{
	GArray *settings = g_array_new(false, false, sizeof(struct guest_setting));

	for (const struct guest_option *row = guest_option_table; row->key; row++) {
		if (!(row->traits & OPTION_AFFECTS_COVERAGE))
			continue;
		g_autofree char *name = g_strconcat("--", row->flag.name, NULL);
		unsigned number = *(const unsigned *)flag_in(options, row).place;
		struct guest_setting setting = { g_intern_string(name), row->flag.choices[number],
						 number };

		g_array_append_val(settings, setting);
	}
	return settings;
}
