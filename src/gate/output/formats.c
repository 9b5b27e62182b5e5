#include "gate/output/formats.h"

#include "base/text/markup.h"
#include "gate/output/sites.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

#define FIX_LABEL "to allow it: "

/* A rule's first findings share so many. JSON has all of them. */
#define MOST_STACKS 5

static const struct finding *finding_at(const struct rule *rule, unsigned index)
{
	return &g_array_index(rule->findings, struct finding, index);
}

/* The lines below the text of finding @index. */
static void append_details(const struct rule *rule, unsigned index, const char *margin,
			   GString *out)
{
	const struct finding *finding = finding_at(rule, index);

	if (finding->fix)
		g_string_append_printf(out, "%s" FIX_LABEL "%s\n", margin, finding->fix);
	sites_append(finding, index < MOST_STACKS ? MAX(MOST_STACKS / rule->findings->len, 1) : 0,
		     margin, out);
}

/* Every line begins with @margin, so no text of the program's can begin one. */
static void append_findings(const struct rule *rule, const char *margin, GString *out)
{
	g_autofree char *indent = g_strconcat(margin, "  ", NULL);

	for (unsigned i = 0; i < rule->findings->len; i++) {
		g_string_append_printf(out, "%s- %s\n", margin, finding_at(rule, i)->text);
		append_details(rule, i, indent, out);
	}
}

static char *detail_of(const struct rule *rule)
{
	GString *detail = g_string_new(rule->summary);

	append_findings(rule, "", g_string_append_c(detail, '\n'));
	return g_string_free(g_string_truncate(detail, detail->len - 1), false);
}

static void write_counts(const struct verdict *verdict, GString *out)
{
	g_autoptr(GPtrArray) counts = counts_sorted(verdict->trace->counts);

	if (counts->len)
		g_string_append_printf(out, "%12s %9s  %s\n", "calls", "errors", "name");
	for (unsigned i = 0; i < counts->len; i++) {
		const struct count *count = counts->pdata[i];

		g_string_append_printf(out, "%12" PRIu64 " %9" PRIu64 "  %s\n%s", count->made,
				       MIN(count->failed, count->made), count->call,
				       i + 1 == counts->len ? "\n" : "");
	}
}

static void write_text(const struct verdict *verdict, GString *out)
{
	static const char *const labels[] = { "skip", "pass", "INCONCLUSIVE", "FAIL" };

	if (verdict->only_counts)
		write_counts(verdict, out);
	for (unsigned n = 0; n < verdict->rules->len; n++) {
		const struct rule *rule = verdict->rules->pdata[n];

		g_string_append_printf(out, "%-4s  %s: %s\n", labels[rule->outcome], rule->name,
				       rule->summary);
		append_findings(rule, "      ", out);
	}
	g_string_append_printf(out, "verdict: %s\n", outcome_names[verdict_outcome(verdict)]);
}

static void write_tap(const struct verdict *verdict, GString *out)
{
	g_string_append_printf(out, "TAP version 13\n1..%u\n", verdict->rules->len);
	for (unsigned n = 0; n < verdict->rules->len; n++) {
		const struct rule *rule = verdict->rules->pdata[n];
		g_autoptr(GString) title = g_string_new(NULL);

		g_string_printf(title, "%s: %s%s", rule->name,
				rule->outcome == OUTCOME_INCONCLUSIVE ? "inconclusive: " : "",
				rule->summary);
		/* Else "# TODO" in a path would excuse the failure. */
		g_string_replace(title, "\\", "\\\\", 0);
		g_string_replace(title, "#", "\\#", 0);
		g_string_append_printf(out, "%sok %u - %s%s\n",
				       rule->outcome > OUTCOME_PASS ? "not " : "", n + 1,
				       title->str, rule->outcome == OUTCOME_SKIP ? " # SKIP" : "");
		append_findings(rule, "# ", out);
	}
}

static void write_junit(const struct verdict *verdict, GString *out)
{
	static const char *const elements[] = { "skipped", "system-out", "error", "failure" };
	unsigned totals[G_N_ELEMENTS(elements)] = { 0 };

	for (unsigned i = 0; i < verdict->rules->len; i++)
		totals[((const struct rule *)verdict->rules->pdata[i])->outcome]++;
	markup_append(
		out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
		"  <testsuite name=\"trapline gate\" tests=\"%u\" failures=\"%u\" errors=\"%u\" "
		"skipped=\"%u\">\n",
		verdict->rules->len, totals[OUTCOME_FAIL], totals[OUTCOME_INCONCLUSIVE],
		totals[OUTCOME_SKIP]);
	for (unsigned n = 0; n < verdict->rules->len; n++) {
		const struct rule *rule = verdict->rules->pdata[n];
		g_autofree char *detail = detail_of(rule);

		markup_append(out,
			      "    <testcase classname=\"trapline.gate\" name=\"%s\">\n      <%s",
			      rule->name, elements[rule->outcome]);
		if (rule->outcome != OUTCOME_PASS)
			markup_append(out, " message=\"%s\"", rule->summary);
		markup_append(out, ">%s</%s>\n    </testcase>\n", detail, elements[rule->outcome]);
	}
	g_string_append(out, "  </testsuite>\n</testsuites>\n");
}

static json_t *json_rule(const struct rule *rule)
{
	g_autofree char *detail = detail_of(rule);
	json_t *findings = json_array();

	for (unsigned i = 0; i < rule->findings->len; i++) {
		const struct finding *finding = finding_at(rule, i);

		json_array_append_new(findings,
				      json_pack("{ss ss* ss* so* so*}", "text", finding->text,
						"fix", finding->fix, "file", finding->file, "line",
						finding->file ? json_integer(finding->line) : NULL,
						"sites", sites_json(finding)));
	}
	return json_pack("{ss ss ss so}", "name", rule->name, "verdict",
			 outcome_names[rule->outcome], "detail", detail, "findings", findings);
}

static void write_json(const struct verdict *verdict, GString *out)
{
	const struct trace *trace = verdict->trace;
	g_autoptr(GPtrArray) counts = counts_sorted(trace->counts);
	json_t *calls = json_object(), *rules = json_array();

	for (unsigned i = 0; i < counts->len; i++) {
		const struct count *count = counts->pdata[i];

		json_object_set_new(calls, count->call,
				    json_pack("{sI sI}", "count", (json_int_t)count->made, "errors",
					      (json_int_t)MIN(count->failed, count->made)));
	}
	for (unsigned i = 0; i < verdict->rules->len; i++)
		json_array_append_new(rules, json_rule(verdict->rules->pdata[i]));

	json_auto_t *all = json_pack(
		"{ss ss so? sI sI sb so so}", "verdict", outcome_names[verdict_outcome(verdict)],
		"tracer", trace->source, "exit_status",
		trace->exit_status == EXIT_UNKNOWN ? NULL : json_integer(trace->exit_status),
		"served", (json_int_t)verdict->served, "connections",
		(json_int_t)verdict->connections, "calls_complete",
		!trace->partial && !trace_gap(trace, SIGHT_CALLS | SIGHT_KINDS), "calls", calls,
		"rules", rules);
	g_autofree char *text = json_dumps(all, JSON_INDENT(2));
	g_string_append_printf(out, "%s\n", text);
}

/* For finding @index, or for the rule itself if it has no such. */
static void append_annotation(GString *out, const struct rule *rule, unsigned index)
{
	const struct finding *finding =
		index < rule->findings->len ? finding_at(rule, index) : NULL;
	g_autofree char *title =
		g_strdup_printf("trapline %s: %s", outcome_names[rule->outcome], rule->name);
	g_autoptr(GString) message = g_string_new(rule->summary);

	if (finding) {
		g_string_append_printf(message, "\n%s\n", finding->text);
		append_details(rule, index, "", message);
		g_string_truncate(message, message->len - 1);
	}
	markup_append_annotation(
		out, &(struct annotation){
			     .level = rule->outcome == OUTCOME_SKIP ? "notice" : "error",
			     .file = finding ? finding->file : NULL,
			     .line = finding && finding->file ? finding->line : 0,
			     .title = title,
			     .message = message->str,
		     });
}

static void write_github(const struct verdict *verdict, GString *out)
{
	for (unsigned n = 0; n < verdict->rules->len; n++) {
		const struct rule *rule = verdict->rules->pdata[n];

		for (unsigned i = 0; i < rule->findings->len; i++)
			append_annotation(out, rule, i);
		if (!rule->findings->len && rule->outcome != OUTCOME_PASS)
			append_annotation(out, rule, 0);
	}
	g_string_append_printf(out, "verdict: %s\n", outcome_names[verdict_outcome(verdict)]);
}

const struct verdict_format verdict_formats[] = {
	{ "text", write_text }, { "tap", write_tap },       { "junit", write_junit },
	{ "json", write_json }, { "github", write_github }, { 0 },
};
