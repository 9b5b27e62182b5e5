#include "kernel/modules/parameters.h"

#include "base/text/nearest.h"

#include <string.h>

#define SYMBOL_PREFIX "__param_"

/* Every module takes these. */
static const char *const common[] = { "dyndbg", "async_probe", NULL };

static void clear_parameter(void *data)
{
	struct parameter *parameter = data;

	g_free(parameter->module);
	g_free(parameter->name);
	g_free(parameter->setting);
}

/* As in the kernel's next_arg(): spaces end a word, except between double quotes. */
static char *next_word(const char **rest)
{
	bool is_quoted = false;

	while (g_ascii_isspace(**rest))
		++*rest;
	const char *start = *rest;
	for (; **rest && (is_quoted || !g_ascii_isspace(**rest)); ++*rest)
		is_quoted ^= **rest == '"';
	return *rest == start ? NULL : g_strndup(start, *rest - start);
}

static char *plain_name(const char *start, size_t length)
{
	return g_strdelimit(g_strndup(start, length), "-", '_');
}

GArray *parameters_parse(const char *command_line)
{
	GArray *parameters = g_array_new(false, false, sizeof(struct parameter));

	g_array_set_clear_func(parameters, clear_parameter);
	for (;;) {
		g_autofree char *word = next_word(&command_line);

		if (!word || g_str_equal(word, "--"))
			return parameters;
		const char *quote = *word == '"' ? "\"" : "", *module = word + strlen(quote);
		const char *dot = module + strcspn(module, ".=");
		size_t length = *dot == '.' ? strcspn(dot + 1, "=\"") : 0;
		if (dot == module || !length)
			continue;
		struct parameter parameter = { plain_name(module, dot - module),
					       plain_name(dot + 1, length),
					       g_strconcat(quote, dot + 1, NULL) };
		g_array_append_val(parameters, parameter);
	}
}

char *parameters_of(const char *command_line, const char *module)
{
	g_autoptr(GArray) parameters = parameters_parse(command_line);
	GString *settings = g_string_new(NULL);

	for (size_t i = 0; i < parameters->len; i++) {
		const struct parameter *parameter = &g_array_index(parameters, struct parameter, i);

		if (g_str_equal(parameter->module, module))
			g_string_append_printf(settings, "%s%s", settings->len ? " " : "",
					       parameter->setting);
	}
	return g_string_free(settings, false);
}

char *parameter_check(const struct parameter *parameter, const struct module *module)
{
	g_auto(GStrv) described = modinfo_all(module->object, "parm");
	g_auto(GStrv) typed = modinfo_all(module->object, "parmtype");
	char **const lists[] = { described, typed };
	struct nearest nearest = { .typed = parameter->name };
	struct object_symbol symbol;

	if (g_strv_contains(common, parameter->name))
		return NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
		for (char **name = lists[i]; *name; name++) {
			(*name)[strcspn(*name, ":")] = '\0';
			if (g_str_equal(*name, parameter->name))
				return NULL;
			nearest_offer(&nearest, *name);
		}
	}
	/* One of module_param_cb() has no type, and needs no description. */
	for (size_t i = 0; object_symbol(module->object, i, &symbol); i++)
		if (g_str_has_prefix(symbol.name, SYMBOL_PREFIX) &&
		    g_str_equal(symbol.name + strlen(SYMBOL_PREFIX), parameter->name))
			return NULL;
	g_autofree char *hint = nearest_hint(&nearest);
	return g_strdup_printf("module %s has no parameter \"%s\", and will ignore it%s",
			       module->name, parameter->name, hint);
}
