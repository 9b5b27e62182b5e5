#include "report/text/modules.h"

#include "base/text/plural.h"
#include "report/text/figures.h"

char *describe_module(const struct module_count *module)
{
	return g_strdup_printf("%s: %s of %s function%s reached", module->name,
			       figure_count(module->reached).text,
			       figure_count(module->functions).text, plural(module->functions));
}

char *describe_caller(const struct module_function *function)
{
	if (!function->caller)
		return g_strdup("no reached caller");
	return function->distance == 1
		       ? g_strconcat("called by ", function->caller, NULL)
		       : g_strdup_printf("%u calls below %s", function->distance, function->caller);
}

char *describe_largest_unreached(const struct module_count *module, size_t most)
{
	const GArray *unreached = module->unreached;
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < MIN(unreached->len, most); i++) {
		const struct module_function *function =
			&g_array_index(unreached, struct module_function, i);
		g_autofree char *caller = describe_caller(function);

		g_string_append_printf(text, "%s%s (%s)", i ? ", " : "", function->name, caller);
	}
	if (unreached->len > most)
		g_string_append_printf(text, ", and %s more",
				       figure_count(unreached->len - most).text);
	return g_string_free(text, !unreached->len);
}
