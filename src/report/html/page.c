#include "report/html/page.h"

#include "base/embedded.h"
#include "report/html/overview.h"
#include "report/html/tables.h"
#include "report/html/watches.h"

#include <string.h>

#define SHA256_SIZE 32

extern const struct embedded_file page_assets[];

static const char *asset(const char *name)
{
	const struct embedded_file *file = page_assets;

	while (strcmp(file->name, name) != 0)
		file++;
	return file->start;
}

static void append_hash(GString *policy, const char *directive, const char *text)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
	uint8_t digest[SHA256_SIZE];
	size_t size = sizeof(digest);

	g_checksum_update(sum, (const guchar *)text, -1);
	g_checksum_get_digest(sum, digest, &size);
	g_autofree char *encoded = g_base64_encode(digest, size);
	g_string_append_printf(policy, "; %s 'sha256-%s'", directive, encoded);
}

/* Only our own script and style may act, whatever got into the page. */
static GString *policy_for(bool live)
{
	GString *policy = g_string_new("default-src 'none'; base-uri 'none'; form-action 'none'; "
				       "img-src data:");

	append_hash(policy, "script-src", asset("page.js"));
	append_hash(policy, "style-src", asset("page.css"));
	return g_string_append(policy, live ? "; connect-src 'self'" : "");
}

/* With no < in it, the text cannot end the element that holds it. */
static int append_json_text(const char *text, size_t size, void *out)
{
	for (const char *end = text + size; text < end; text++) {
		if (*text == '<')
			g_string_append(out, "\\u003c");
		else
			g_string_append_c(out, *text);
	}
	return 0;
}

/* Takes @value. */
static void append_json(GString *out, json_t *value)
{
	json_dump_callback(value, append_json_text, out, JSON_COMPACT);
	json_decref(value);
}

bool page_write(const struct report_job *job, bool live, GString *out)
{
	g_autoptr(GString) policy = policy_for(live);
	g_autoptr(GString) overview = g_string_new(NULL);
	g_autoptr(GString) states = g_string_new(NULL);
	g_autoptr(GString) data = g_string_new(NULL);

	overview_write(job->store, job->summary, overview);
	if (!live)
		watches_write(job->store, job->summary, states);
	append_json(data, json_pack("{sb so so?}", "live", live, "calls", tables_calls(job->store),
				    "coverage", live ? NULL : tables_coverage(job)));

	/* In the order of the template, which is read once so that nothing put in is read as it. */
	const char *const fillings[][2] = {
		{ "{policy}", policy->str },     { "{style}", asset("page.css") },
		{ "{overview}", overview->str }, { "{states}", states->str },
		{ "{data}", data->str },         { "{script}", asset("page.js") },
	};
	const char *rest = asset("page.html");
	for (size_t i = 0; i < G_N_ELEMENTS(fillings); i++) {
		const char *hole = strstr(rest, fillings[i][0]);

		g_string_append_len(out, rest, hole - rest);
		g_string_append(out, fillings[i][1]);
		rest = hole + strlen(fillings[i][0]);
	}
	g_string_append(out, rest);
	return true;
}

bool page_write_live(const struct report_job *job, GString *out, G_GNUC_UNUSED GError **err)
{
	return page_write(job, true, out);
}

/* It changes whenever the graphs do. */
static json_int_t graphs_version(const GArray *watches)
{
	json_int_t version = 0;

	for (size_t i = 0; i < watches->len; i++) {
		const struct watch_count *watch = &g_array_index(watches, struct watch_count, i);

		version += g_str_hash(watch->text) + g_str_hash(watch->caps ?: "") + watch->states +
			   watch->steps;
	}
	return version;
}

bool page_write_update(const struct report_job *job, GString *out, G_GNUC_UNUSED GError **err)
{
	g_autoptr(GString) overview = g_string_new(NULL);

	overview_write(job->store, job->summary, overview);
	append_json(out,
		    json_pack("{ss so sI sI}", "overview", overview->str, "calls",
			      tables_calls(job->store), "blocks", (json_int_t)job->summary->blocks,
			      "graphs", graphs_version(job->summary->watches)));
	return true;
}

bool page_write_coverage(const struct report_job *job, GString *out, G_GNUC_UNUSED GError **err)
{
	append_json(out, tables_coverage(job));
	return true;
}

bool page_write_states(const struct report_job *job, GString *out, G_GNUC_UNUSED GError **err)
{
	g_autoptr(GString) states = g_string_new(NULL);

	watches_write(job->store, job->summary, states);
	append_json(out, json_pack("{ss sI}", "states", states->str, "graphs",
				   graphs_version(job->summary->watches)));
	return true;
}
