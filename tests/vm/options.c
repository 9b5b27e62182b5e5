/* Each row of the table of guest options, from its flag to guest.json and back. */
#include "vm/options/table.h"

typedef struct guest_options Options;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, guest_options_clear)

/* A value that is not the default. */
static char *other_value(const struct guest_option *row)
{
	if (row->flag.choices)
		return g_strdup(row->flag.choices[1]);
	if (row->flag.max)
		return g_strdup_printf("%" G_GUINT64_FORMAT, row->flag.max);
	return g_strdup(row->flag.read == flag_list ? "w,bad_page" : "-device edu");
}

static void give(struct guest_options *options, const struct guest_option *row, const char *text)
{
	struct flag flag = guest_option_flag(options, row->flag.name);
	g_autoptr(GError) err = NULL;

	flag.read(&flag, text, &err);
	g_assert_no_error(err);
}

static struct guest_options changed_in(const struct guest_option *row)
{
	struct guest_options options = guest_options_default();
	g_autofree char *text = other_value(row);

	give(&options, row, text);
	return options;
}

static json_t *written(const struct guest_options *options)
{
	json_t *object = json_object();

	guest_options_to_json(options, object);
	return object;
}

static void assert_written_as(const struct guest_options *options, const json_t *expected)
{
	json_auto_t *object = written(options);
	g_autofree char *got = json_dumps(object, 0), *wanted = json_dumps(expected, 0);

	g_assert_cmpstr(got, ==, wanted);
}

static void test_round_trip(const void *data)
{
	const struct guest_option *row = data;
	g_auto(Options) usual = guest_options_default(), read = guest_options_default();
	g_auto(Options) changed = changed_in(row);
	json_auto_t *before = written(&usual), *after = written(&changed);

	for (const struct guest_option *each = guest_option_table; each->key; each++)
		g_assert_cmpint(json_equal(json_object_get(before, each->key),
					   json_object_get(after, each->key)),
				==, each != row);
	g_assert_true(guest_options_restore(&read, after, guest_options_format(), NULL));
	assert_written_as(&read, row->traits & OPTION_RESTORED ? after : before);

	g_assert_true(guest_options_match(&changed, after, guest_options_format()));
	g_assert_cmpint(guest_options_match(&usual, after, guest_options_format()), ==,
			!(row->traits & OPTION_AFFECTS_CRASHES));
}

/* The flag wins over the folder, even where it gives the default. */
static void test_override(const void *data)
{
	const struct guest_option *row = data;
	g_auto(Options) stored = changed_in(row), options = guest_options_default();
	json_auto_t *object = written(&stored);

	give(&options, row, row->initial ?: row->flag.choices ? row->flag.choices[0] : "none");
	json_auto_t *given = written(&options);
	g_assert_true(guest_options_restore(&options, object, guest_options_format(), NULL));
	assert_written_as(&options, given);
}

static void test_bad_value(const void *data)
{
	const struct guest_option *row = data;
	g_auto(Options) options = guest_options_default();
	json_auto_t *object = written(&options);

	json_object_set_new(object, row->key, json_pack("[i]", 1));
	g_assert_cmpint(guest_options_restore(&options, object, guest_options_format(), NULL) &&
				guest_options_check(&options, NULL),
			==, !(row->traits & OPTION_RESTORED));
}

static void test_older_format(const void *data)
{
	const struct guest_option *row = data;
	g_auto(Options) older = guest_options_default(), read = guest_options_default();
	g_auto(Options) changed = changed_in(row), newer = guest_options_default();

	give(&older, row, row->older);
	json_auto_t *whole = written(&older), *object = written(&older);
	json_object_del(object, row->key);
	g_assert_true(guest_options_restore(&read, object, row->since - 1, NULL));
	assert_written_as(&read, whole);
	g_assert_false(guest_options_restore(&newer, object, row->since, NULL));

	g_assert_true(guest_options_match(&older, object, row->since - 1));
	g_assert_cmpint(guest_options_match(&changed, object, row->since - 1), ==,
			!!(row->traits & OPTION_OLDER_MATCHES));
}

/* Campaigns store these names, and a digest of the numbers in this order. */
static void test_coverage_settings(void)
{
	g_auto(Options) options = { .sandbox = WIRE_SANDBOX_NOBODY, .arch = ARCH_32 };
	g_autoptr(GArray) settings = guest_options_coverage_settings(&options);
	g_autoptr(GString) text = g_string_new(NULL);

	for (size_t i = 0; i < settings->len; i++) {
		const struct guest_setting *each =
			&g_array_index(settings, struct guest_setting, i);

		g_string_append_printf(text, "%s %s %u;", each->name, each->value, each->number);
	}
	g_assert_true(g_str_has_prefix(text->str, "--sandbox nobody 2;--arch 32 1;"));
}

static void add_test(const struct guest_option *row, const char *name, GTestDataFunc test)
{
	g_autofree char *path = g_strdup_printf("/options/%s/%s", row->flag.name, name);

	g_test_add_data_func(path, row, test);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (const struct guest_option *row = guest_option_table; row->key; row++) {
		add_test(row, "round-trip", test_round_trip);
		add_test(row, "override", test_override);
		add_test(row, "bad-value", test_bad_value);
		if (row->since)
			add_test(row, "older-format", test_older_format);
	}
	g_test_add_func("/options/coverage-settings", test_coverage_settings);
	return g_test_run();
}
