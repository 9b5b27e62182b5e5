#include "asking.h"

#include "base/failure.h"

#include <string.h>

struct textmap *asking_map(const char *names, const GPtrArray *modules)
{
	g_autofree char *all = g_strconcat("_stext ", names, " _etext", NULL);
	g_auto(GStrv) each = g_strsplit(all, " ", -1);
	g_autoptr(GString) kallsyms = g_string_new(NULL);

	for (size_t i = 0; each[i]; i++)
		g_string_append_printf(kallsyms, "ffffffff81%05zx0 T %s\n", i, each[i]);
	struct textmap *map = textmap_from_kallsyms(kallsyms->str, NULL);
	for (size_t i = 0; i < modules->len; i++)
		g_assert_true(textmap_add_module(map, modules->pdata[i], NULL));
	return map;
}

static GPtrArray *resolve(struct resolver *resolver, const char *option, GPtrArray *notes,
			  GError **err)
{
	g_autoptr(WatchRequest) request =
		watch_request_parse((const char *[]){ option, NULL }, err);

	return request ? resolver_resolve(resolver, request, notes, err) : NULL;
}

GPtrArray *asking_resolve(struct resolver *resolver, const char *option, GError **err)
{
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);

	return resolve(resolver, option, notes, err);
}

static void describe(const struct watch *watch, GString *out)
{
	g_string_append_printf(out, "%s %s", watch->module ? watch->module : "-", watch->function);
	for (size_t i = 0; i < watch->fields->len; i++) {
		const struct watch_field *field = watch_field(watch, i);

		g_string_append_printf(out, " %u", field->argument);
		for (size_t hop = 0; hop < field->hop_count; hop++)
			g_string_append_printf(out, "+%u", field->offsets[hop]);
		g_string_append_printf(out, "/%u", field->size);
	}
	g_string_append_c(out, ';');
}

static void check(const struct asking *asking, const char *got)
{
	if (!g_pattern_match_simple(asking->wanted, got) ||
	    (*got == '!') != (*asking->wanted == '!'))
		g_test_fail_printf("got %s", got);
}

void asking_check_option(struct resolver *resolver, const struct asking *asking)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) watches = resolve(resolver, asking->text, notes, &err);
	g_autoptr(GString) got = g_string_new(NULL);

	if (!watches) {
		g_assert_error(err, FAILURE, FAILURE_INPUT);
		g_string_printf(got, "!%s", err->message);
	}
	for (size_t i = 0; watches && i < watches->len; i++)
		describe(watches->pdata[i], got);
	for (size_t i = 0; watches && i < notes->len; i++)
		g_string_append_printf(got, "%s.", (char *)notes->pdata[i]);
	check(asking, got->str);
}

void asking_check_suggestion(struct resolver *resolver, const struct asking *asking,
			     const char *module)
{
	g_autoptr(Watch) watch = resolver_suggest(resolver, asking->text, module);

	if (!watch) {
		check(asking, "");
		return;
	}
	g_autofree char *text = watch_text(watch), *got = g_strconcat(text, ",", NULL);
	g_autoptr(GError) err = NULL;
	g_autoptr(GPtrArray) again = asking_resolve(resolver, text, &err);
	g_autoptr(GString) first = g_string_new(NULL);
	g_autoptr(GString) second = g_string_new(NULL);

	check(asking, got);
	g_assert_no_error(err);
	describe(watch, first);
	describe(again->pdata[0], second);
	g_assert_cmpstr(first->str, ==, second->str);
}

void asking_add_tests(const char *group, const struct asking *rows, size_t count,
		      GTestDataFunc test)
{
	for (size_t i = 0; i < count; i++) {
		g_autofree char *name = g_strdup_printf("/%s/%s", group, rows[i].name);

		g_test_add_data_func(name, &rows[i], test);
	}
}
