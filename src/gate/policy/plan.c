#include "gate/policy/plan.h"

#include "base/failure.h"

#include <curl/curl.h>

#define FIELD(name) .offset = offsetof(struct load_plan, name)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURLU, curl_url_cleanup)

bool plan_check_url(const char *url, GError **err)
{
	g_autoptr(CURLU) parsed = curl_url();
	g_autofree char *scheme = g_uri_parse_scheme(url);

	return ((!g_strcmp0(scheme, "http") || !g_strcmp0(scheme, "https")) &&
		!curl_url_set(parsed, CURLUPART_URL, url, 0)) ||
	       fail(err, FAILURE_INPUT, "\"%s\" is not a URL such as http://127.0.0.1:8080/", url);
}

bool plan_read(const struct node *map, struct load_plan *plan, GError **err)
{
	static const struct key keys[] = {
		{ "url", key_text, FIELD(url) },
		{ "requests", key_number, FIELD(requests), 1, PLAN_MOST_REQUESTS },
		{ "connections", key_number, FIELD(connections), 1, PLAN_MOST_REQUESTS },
		{ "headers", key_texts, FIELD(headers) },
		{ "ca_file", key_text, FIELD(ca_file) },
		{ 0 },
	};

	if (!node_read_map(map, keys, plan, err))
		return false;
	if (node_get(map, "ca_file")) {
		g_autofree char *given = plan->ca_file;

		plan->ca_file = node_path(map->file, given);
	}
	return !node_get(map, "url") || plan_check_url(plan->url, err) ||
	       node_blame(node_get(map, "url"), err);
}

void plan_clear(struct load_plan *plan)
{
	g_free(plan->url);
	g_free(plan->ca_file);
	g_strfreev(plan->headers);
}
