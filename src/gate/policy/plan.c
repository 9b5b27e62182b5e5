#include "gate/policy/plan.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "base/text/quantity.h"
#include "base/textfile.h"

#include <curl/curl.h>
#include <fcntl.h>
#include <string.h>
#include <sys/un.h>

#define LARGEST_BODY (64 << 20)
#define TOKEN "[-!#$%&'*+.^_`|~0-9A-Za-z]+"
#define SETTER(function) .take = TEXT_TAKER(plan_setter, function)
#define FIELD(name) .offset = offsetof(struct load_plan, name)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURLU, curl_url_cleanup)

static bool replace(char **place, const char *text)
{
	g_free(*place);
	*place = g_strdup(text);
	return true;
}

static bool matches(const char *pattern, const char *text)
{
	return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

bool plan_set_url(struct load_plan *plan, const char *url, GError **err)
{
	g_autoptr(CURLU) parsed = curl_url();
	g_autofree char *scheme = g_uri_parse_scheme(url);

	if ((g_strcmp0(scheme, "http") && g_strcmp0(scheme, "https")) ||
	    curl_url_set(parsed, CURLUPART_URL, url, 0))
		return fail(err, FAILURE_INPUT,
			    "\"%s\" is not a URL such as http://127.0.0.1:8080/", url);
	g_clear_pointer(&plan->command, g_free);
	return replace(&plan->url, url);
}

bool plan_set_command(struct load_plan *plan, const char *command, G_GNUC_UNUSED GError **err)
{
	g_clear_pointer(&plan->url, g_free);
	return replace(&plan->command, command);
}

bool plan_set_method(struct load_plan *plan, const char *method, GError **err)
{
	g_autofree char *upper = g_ascii_strup(method, -1);

	if (!matches("^" TOKEN "$", method))
		return fail(err, FAILURE_INPUT, "\"%s\" is not a method such as POST", method);
	return replace(&plan->method, upper);
}

static bool take_body(struct load_plan *plan, GString *body)
{
	g_clear_pointer(&plan->body, g_bytes_unref);
	plan->body = body ? g_string_free_to_bytes(body) : NULL;
	return plan->body;
}

bool plan_set_body(struct load_plan *plan, const char *text, G_GNUC_UNUSED GError **err)
{
	return take_body(plan, g_string_new(text));
}

bool plan_set_body_file(struct load_plan *plan, const char *path, GError **err)
{
	autoclose int fd = open(path, O_RDONLY | O_CLOEXEC);

	return take_body(plan, textfile_read_bytes(path, fd, LARGEST_BODY, err));
}

bool plan_set_ca_file(struct load_plan *plan, const char *path, G_GNUC_UNUSED GError **err)
{
	return replace(&plan->ca_file, path);
}

bool plan_set_unix_socket(struct load_plan *plan, const char *path, GError **err)
{
	size_t most = sizeof(((struct sockaddr_un *)NULL)->sun_path) - 1;

	if (strlen(path) > most)
		return fail(err, FAILURE_INPUT,
			    "%s: a socket's path has at most %zu bytes; give a relative one", path,
			    most);
	return replace(&plan->unix_socket, path);
}

/* A bare 1 could be all or a hundredth, so the sign is needed. */
bool plan_set_min_served(struct load_plan *plan, const char *text, GError **err)
{
	static const struct unit units[] = { { "%", PLAN_WHOLE_SHARE / 100.0 },
					     { " %", PLAN_WHOLE_SHARE / 100.0 },
					     { NULL, 0 } };
	double share = quantity_read(text, units);

	if (share < 1 || share > PLAN_WHOLE_SHARE)
		return fail(err, FAILURE_INPUT,
			    "\"%s\" is not a share from 0.01%% to 100%%, such as 95%%", text);
	plan->unserved = PLAN_WHOLE_SHARE - (unsigned)(share + 0.5);
	return true;
}

/* As for curl, "Name:" takes a default header away, and "Name;" sends an empty one. */
bool plan_add_header(struct load_plan *plan, const char *header, GError **err)
{
	g_autoptr(GStrvBuilder) headers = g_strv_builder_new();

	if (!matches("^" TOKEN "(:[^\r\n]*|;)$", header))
		return fail(err, FAILURE_INPUT,
			    "\"%s\" is not a header of one line, such as 'Accept: text/html'",
			    header);
	if (plan->headers)
		g_strv_builder_addv(headers, (const char **)plan->headers);
	g_strv_builder_add(headers, header);
	g_strfreev(plan->headers);
	plan->headers = g_strv_builder_end(headers);
	return true;
}

static bool has_same_name(const char *header, const char *other)
{
	size_t length = strcspn(header, ":;");

	return length == strcspn(other, ":;") && !g_ascii_strncasecmp(header, other, length);
}

void plan_drop_header(struct load_plan *plan, const char *header)
{
	char **kept = plan->headers;

	for (char **each = plan->headers; each && *each; each++) {
		char *old = g_steal_pointer(each);

		if (has_same_name(old, header))
			g_free(old);
		else
			*kept++ = old;
	}
}

bool plan_has_header(const struct load_plan *plan, const char *header)
{
	for (char **each = plan->headers; each && *each; each++)
		if (has_same_name(*each, header))
			return true;
	return false;
}

static GStrv expand_socket(const char *text, const char *file, GError **err)
{
	return expand_path(text, *text == '@' ? "" : file, err);
}

static bool read_headers(const struct key *key, const struct node *value, void *record,
			 GError **err)
{
	struct load_plan *plan = record;

	g_clear_pointer(&plan->headers, g_strfreev);
	for (unsigned i = 0; i < node_length(value); i++)
		if (!key_one(key, node_item(value, i), plan, err))
			return false;
	return true;
}

static bool check_one_of(const struct node *map, const char *one, const char *other, GError **err)
{
	return !node_get(map, one) || !node_get(map, other) ||
	       node_fail(node_get(map, other), err, "give %s or %s, not both", one, other);
}

bool plan_read(const struct node *map, struct load_plan *plan, GError **err)
{
	static const struct key keys[] = {
		{ "url", key_one, SETTER(plan_set_url) },
		{ "requests", key_number, FIELD(requests), 1, PLAN_MOST_REQUESTS },
		{ "connections", key_number, FIELD(connections), 1, PLAN_MOST_REQUESTS },
		{ "method", key_one, SETTER(plan_set_method) },
		{ "body", key_one, SETTER(plan_set_body) },
		{ "body_file", key_one, SETTER(plan_set_body_file), .expand = expand_path },
		{ "headers", read_headers, SETTER(plan_add_header) },
		{ "ca_file", key_one, SETTER(plan_set_ca_file), .expand = expand_path },
		{ "unix_socket", key_one, SETTER(plan_set_unix_socket), .expand = expand_socket },
		{ "command", key_one, SETTER(plan_set_command) },
		{ "retries", key_number, FIELD(retries), 0, PLAN_MOST_RETRIES },
		{ "min_served", key_one, SETTER(plan_set_min_served) },
		{ "allow_crashes", key_switch, FIELD(allow_crashes) },
		{ "no_sockets", key_switch, FIELD(no_sockets) },
		{ 0 },
	};

	return check_one_of(map, "url", "command", err) &&
	       check_one_of(map, "body", "body_file", err) && node_read_map(map, keys, plan, err);
}

void plan_clear(struct load_plan *plan)
{
	g_free(plan->url);
	g_free(plan->method);
	g_clear_pointer(&plan->body, g_bytes_unref);
	g_strfreev(plan->headers);
	g_free(plan->ca_file);
	g_free(plan->unix_socket);
	g_free(plan->command);
}

bool plan_is_enough(const struct load_plan *plan, uint64_t served, uint64_t sent)
{
	return (sent - served) * PLAN_WHOLE_SHARE <= sent * plan->unserved;
}

char *plan_share_text(unsigned share)
{
	return g_strdup_printf("%g%%", share * 100.0 / PLAN_WHOLE_SHARE);
}
