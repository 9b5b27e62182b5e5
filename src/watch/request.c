#include "watch/request.h"

#include "base/embedded.h"
#include "base/failure.h"
#include "base/text/nearest.h"
#include "base/text/printable.h"
#include "watch/syntax.h"
#include "wire/watch.h"

#include <string.h>

#define SET_SUFFIX ".txt"
#define MAX_OPTION_LENGTH (WIRE_MAX_FIELDS * SYNTAX_MAX_LENGTH)
#define MAX_WISHES 256

extern const struct embedded_file watch_sets[];

struct watch_request {
	GPtrArray *wishes;
	bool has_auto;
};

static void wish_free(void *data)
{
	struct watch_wish *wish = data;

	g_free(wish->function);
	g_ptr_array_unref(wish->expressions);
	g_free(wish->set);
	g_free(wish);
}

void watch_request_free(struct watch_request *request)
{
	if (!request)
		return;
	g_ptr_array_unref(request->wishes);
	g_free(request);
}

static struct watch_wish *add_wish(struct watch_request *request, const char *function,
				   const char *set, GError **err)
{
	if (!syntax_is_name(function) || strlen(function) > SYNTAX_MAX_LENGTH)
		return fail_null(err, FAILURE_INPUT,
				 "\"%.80s\" is not the name of a function; write "
				 "FUNCTION:EXPR[,EXPR...], as in tcp_sendmsg_locked:sk->sk_state",
				 function);
	if (request->wishes->len == MAX_WISHES)
		return fail_null(err, FAILURE_INPUT, "more than the limit of %d watches",
				 MAX_WISHES);

	struct watch_wish *wish = g_new(struct watch_wish, 1);
	*wish = (struct watch_wish){ g_strdup(function), g_ptr_array_new_with_free_func(g_free),
				     g_strdup(set) };
	g_ptr_array_add(request->wishes, wish);
	return wish;
}

static bool add_expression(struct watch_wish *wish, const char *text, GError **err)
{
	g_autoptr(Syntax) tree = syntax_parse(text, err);

	if (!tree) {
		g_prefix_error(err, "%s:%.80s: ", wish->function, text);
		return false;
	}
	if (wish->expressions->len == WIRE_MAX_FIELDS)
		return fail(err, FAILURE_INPUT, "%s: more than the limit of %d fields",
			    wish->function, WIRE_MAX_FIELDS);
	g_ptr_array_add(wish->expressions, g_strdup(text));
	return true;
}

static bool add_option(struct watch_request *request, const char *option, const char *set,
		       GError **err);

static bool add_lines(struct watch_request *request, const char *text, const char *set,
		      GError **err)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

	for (size_t i = 0; i < request->wishes->len; i++)
		if (!g_strcmp0(((struct watch_wish *)request->wishes->pdata[i])->set, set))
			return true;
	for (char **line = lines; *line; line++) {
		(*line)[strcspn(*line, "#")] = '\0';
		if (*g_strstrip(*line) && !add_option(request, *line, set, err))
			return false;
	}
	return true;
}

static bool add_set(struct watch_request *request, const char *typed, GError **err)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, g_free, true);
	struct nearest nearest = { .typed = typed };

	for (const struct embedded_file *file = watch_sets; file->name; file++) {
		char *name = g_strndup(file->name, strlen(file->name) - strlen(SET_SUFFIX));

		g_ptr_array_add(names, name);
		if (!strcmp(name, typed))
			return add_lines(request, file->start, name, err);
		nearest_offer(&nearest, name);
	}
	nearest_offer(&nearest, "auto");
	nearest_offer(&nearest, "none");

	g_autofree char *hint = nearest_hint(&nearest);
	g_autofree char *sets = g_strjoinv(", ", (char **)names->pdata);
	return fail(err, FAILURE_INPUT,
		    "no set of watches \"%.80s\": give FUNCTION:EXPR[,EXPR...], auto, none or one "
		    "of %s%s",
		    typed, sets, hint);
}

/* No expression holds a comma or a colon. After a function, items are its expressions. */
static bool add_option(struct watch_request *request, const char *option, const char *set,
		       GError **err)
{
	if (strlen(option) > MAX_OPTION_LENGTH)
		return fail(err, FAILURE_INPUT, "a watch is longer than the limit of %d characters",
			    MAX_OPTION_LENGTH);

	g_autofree char *spaced = g_strdelimit(g_strdup(option), "\t\n", ' ');
	g_autofree char *copy = printable_line(spaced);
	struct watch_wish *wish = NULL;

	for (char *rest = copy, *item; (item = strsep(&rest, ","));) {
		if (strchr(item, ':')) {
			char *function = strsep(&item, ":");

			wish = add_wish(request, g_strstrip(function), set, err);
			if (!wish || !add_expression(wish, g_strstrip(item), err))
				return false;
		} else if (!strcmp(g_strstrip(item), "auto")) {
			request->has_auto = true;
			wish = NULL;
		} else if (wish) {
			if (!add_expression(wish, item, err))
				return false;
		} else if (!strcmp(item, "none")) {
			g_ptr_array_set_size(request->wishes, 0);
			request->has_auto = false;
		} else if (!add_set(request, item, err)) {
			return false;
		}
	}
	return true;
}

static bool check_function_count(const struct watch_request *request, GError **err)
{
	g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);

	for (size_t i = 0; i < request->wishes->len; i++)
		g_hash_table_add(functions,
				 ((struct watch_wish *)request->wishes->pdata[i])->function);
	if (g_hash_table_size(functions) > WIRE_MAX_WATCHES)
		return fail(err, FAILURE_INPUT, "%u watched functions are over the limit of %d",
			    g_hash_table_size(functions), WIRE_MAX_WATCHES);
	return true;
}

struct watch_request *watch_request_parse(const char *const *options, GError **err)
{
	g_autoptr(WatchRequest) request = g_new0(struct watch_request, 1);

	request->wishes = g_ptr_array_new_with_free_func(wish_free);
	for (; options && *options; options++)
		if (!add_option(request, *options, NULL, err))
			return NULL;
	return check_function_count(request, err) ? g_steal_pointer(&request) : NULL;
}

bool watch_request_has_auto(const struct watch_request *request)
{
	return request->has_auto;
}

bool watch_request_is_empty(const struct watch_request *request)
{
	return !request->has_auto && !request->wishes->len;
}

const GPtrArray *watch_request_wishes(const struct watch_request *request)
{
	return request->wishes;
}
