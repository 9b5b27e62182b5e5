#include "gate/output/verdict.h"

#include "base/text/printable.h"
#include "gate/yaml/node.h"

const char *const outcome_names[] = { "skip", "pass", "inconclusive", "fail" };

static void clear_sampled(void *sampled)
{
	g_ptr_array_unref(((struct sampled *)sampled)->samples);
}

static void clear_finding(void *data)
{
	struct finding *finding = data;

	g_free(finding->text);
	g_free(finding->fix);
	g_free(finding->file);
	g_array_unref(finding->sampled);
}

static void free_rule(void *data)
{
	struct rule *rule = data;

	g_free(rule->name);
	g_free(rule->summary);
	g_array_unref(rule->findings);
	g_ptr_array_unref(rule->unlisted_fixes);
	g_free(rule);
}

struct verdict *verdict_new(const struct trace *trace)
{
	struct verdict *verdict = g_new0(struct verdict, 1);

	verdict->rules = g_ptr_array_new_with_free_func(free_rule);
	verdict->trace = trace;
	return verdict;
}

void verdict_free(struct verdict *verdict)
{
	if (verdict)
		g_ptr_array_unref(verdict->rules);
	g_free(verdict);
}

enum outcome verdict_outcome(const struct verdict *verdict)
{
	enum outcome worst = OUTCOME_PASS;

	for (unsigned i = 0; i < verdict->rules->len; i++)
		worst = MAX(worst, ((const struct rule *)verdict->rules->pdata[i])->outcome);
	return worst;
}

static G_GNUC_PRINTF(1, 0) char *format_line(const char *format, va_list values)
{
	g_autofree char *bytes = g_strdup_vprintf(format, values);

	return printable_line(bytes);
}

struct rule *verdict_add(struct verdict *verdict, const char *format, ...)
{
	struct rule *rule = g_new0(struct rule, 1);
	va_list values;

	va_start(values, format);
	rule->name = format_line(format, values);
	va_end(values);
	rule->findings = g_array_new(false, false, sizeof(struct finding));
	g_array_set_clear_func(rule->findings, clear_finding);
	rule->unlisted_fixes = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(verdict->rules, rule);
	return rule;
}

void rule_decide(struct rule *rule, enum outcome outcome, const char *format, ...)
{
	va_list values;

	if (rule->summary && rule->outcome >= outcome)
		return;
	rule->outcome = outcome;
	g_free(rule->summary);
	va_start(values, format);
	rule->summary = format_line(format, values);
	va_end(values);
}

void rule_needs(struct rule *rule, const struct trace *trace, unsigned sight)
{
	if (trace_gap(trace, sight))
		rule_decide(rule, OUTCOME_INCONCLUSIVE, "%s", trace_gap(trace, sight));
}

struct finding *rule_add_finding(struct rule *rule, const char *fix, const char *format, ...)
{
	struct finding finding = { .fix = fix ? printable_line(fix) : NULL,
				   .sampled = g_array_new(false, false, sizeof(struct sampled)) };
	va_list values;

	va_start(values, format);
	finding.text = format_line(format, values);
	va_end(values);
	g_array_set_clear_func(finding.sampled, clear_sampled);
	g_array_append_val(rule->findings, finding);
	return &g_array_index(rule->findings, struct finding, rule->findings->len - 1);
}

void finding_add_samples(struct finding *finding, struct sample *const *samples, unsigned count,
			 uint64_t made)
{
	struct sampled sampled = { sample_array_new(), made };

	for (unsigned i = 0; i < count; i++)
		g_ptr_array_add(sampled.samples, sample_ref(samples[i]));
	g_array_append_val(finding->sampled, sampled);
}

char *finding_fix(const char *key, const char *text)
{
	g_autofree char *quoted = node_quote(text);

	return g_strdup_printf("%s: [%s]", key, quoted);
}

char *finding_process(const struct process *process)
{
	g_autofree char *who =
		process->pid ? g_strdup_printf("process %d", process->pid) : g_strdup("a process");

	return *process->name ? g_strdup_printf("%s (%s)", who, process->name)
			      : g_steal_pointer(&who);
}

char *finding_list_fix(const char *key, const char *item, bool omitted, bool denied)
{
	g_autofree char *allow = finding_fix("allow", item);
	g_autofree char *except = finding_fix("deny_except", item);

	return g_strdup_printf("%s: {%s%s%s}", key, omitted ? allow : "",
			       omitted && denied ? ", " : "", denied ? except : "");
}
