#include "gate/output/offences.h"

#include "base/plural.h"

#include <string.h>

#define MOST_LISTED 100
#define LONGEST_SHOWN 1000

enum fate {
	FATE_ATTEMPTED,
	FATE_BLOCKED,
	FATE_DONE
};

struct offence {
	char *what, *fix, *call;
	struct process process;
	enum fate fate;
	int error;
	uint64_t times; /* that it met that fate */
};

struct offences {
	GPtrArray *listed;
	GHashTable *by_what;
	uint64_t unlisted;
	char *doubt;
};

static void free_offence(void *data)
{
	struct offence *offence = data;

	g_free(offence->what);
	g_free(offence->fix);
	g_free(offence->call);
	g_free(offence);
}

struct offences *offences_new(void)
{
	struct offences *offences = g_new0(struct offences, 1);

	offences->listed = g_ptr_array_new_with_free_func(free_offence);
	offences->by_what = g_hash_table_new(g_str_hash, g_str_equal);
	return offences;
}

void offences_free(struct offences *offences)
{
	g_hash_table_unref(offences->by_what);
	g_ptr_array_unref(offences->listed);
	g_free(offences->doubt);
	g_free(offences);
}

/* Both ends of a long one, since a verb may come last. */
static char *shorten(const char *text)
{
	size_t length = strlen(text);

	return length <= LONGEST_SHOWN ? g_strdup(text)
				       : g_strdup_printf("%.*s ... %s", LONGEST_SHOWN / 2, text,
							 text + length - LONGEST_SHOWN / 2);
}

void offences_add(struct offences *offences, const char *what, char *fix, const struct event *event)
{
	enum fate fate = event->refused ? FATE_BLOCKED : event->error ? FATE_ATTEMPTED : FATE_DONE;
	g_autofree char *shown = shorten(what), *line = fix;
	struct offence *offence = g_hash_table_lookup(offences->by_what, shown);

	if (!offence && offences->listed->len == MOST_LISTED) {
		offences->unlisted++;
		return;
	}
	if (!offence) {
		offence = g_new0(struct offence, 1);
		offence->what = g_steal_pointer(&shown);
		offence->fix = g_steal_pointer(&line);
		g_ptr_array_add(offences->listed, offence);
		g_hash_table_insert(offences->by_what, offence->what, offence);
	}
	if (!offence->times || fate > offence->fate) {
		g_free(offence->call);
		offence->call = g_strdup(event->call);
		offence->process = event->process;
		offence->fate = fate;
		offence->error = event->error;
		offence->times = 0;
	}
	offence->times += fate == offence->fate;
}

void offences_doubt(struct offences *offences, const struct event *event, const char *format, ...)
{
	va_list values;

	if (offences->doubt)
		return;
	va_start(values, format);
	g_autofree char *why = g_strdup_vprintf(format, values), *shown = shorten(why);
	va_end(values);
	g_autofree char *who = finding_process(&event->process);
	offences->doubt = g_strdup_printf("%s by %s: %s", event->call, who, shown);
}

void offences_report(const struct offences *offences, const char *noun, struct rule *rule)
{
	for (unsigned i = 0; i < offences->listed->len; i++) {
		const struct offence *offence = offences->listed->pdata[i];
		g_autofree char *who = finding_process(&offence->process);
		g_autoptr(GString) how = g_string_new(NULL);

		if (offence->fate == FATE_ATTEMPTED)
			g_string_printf(how, ": attempted (%s)", g_strerror(offence->error));
		else if (offence->fate == FATE_BLOCKED)
			g_string_assign(how, ": blocked");
		else if (offence->times > 1)
			g_string_printf(how, ": " COUNTED("time"), PLURAL(offence->times));
		rule_add_finding(rule, offence->fix, "%s%s, by %s in %s", offence->what, how->str,
				 offence->call, who);
	}
	if (offences->unlisted)
		rule_add_finding(rule, NULL, "and " COUNTED("more call"),
				 PLURAL(offences->unlisted));
	if (offences->listed->len)
		rule_decide(rule, OUTCOME_FAIL, "%s%u forbidden %s%s",
			    offences->unlisted ? "over " : "", offences->listed->len, noun,
			    plural(offences->listed->len));
	if (offences->doubt)
		rule_decide(rule, OUTCOME_INCONCLUSIVE, "%s", offences->doubt);
}
