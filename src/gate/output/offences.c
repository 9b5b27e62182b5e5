#include "gate/output/offences.h"

#include "base/order.h"

#include <errno.h>
#include <string.h>

#define MOST_KEPT 100000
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
	bool unsure;
	struct sample *stack; /* or NULL */
};

struct offences {
	GPtrArray *kept;
	GHashTable *known;
	uint64_t dropped[2]; /* the sure ones, and the unsure */
	char *doubt;
};

void offence_free(struct offence *offence)
{
	if (!offence)
		return;
	g_free(offence->what);
	g_free(offence->fix);
	g_free(offence->call);
	sample_unref(offence->stack);
	g_free(offence);
}

static unsigned hash_offence(const void *offence)
{
	return g_str_hash(((const struct offence *)offence)->what);
}

static gboolean is_repeat(const void *a, const void *b)
{
	const struct offence *first = a, *second = b;

	return g_str_equal(first->what, second->what) && !g_strcmp0(first->fix, second->fix);
}

struct offences *offences_new(void)
{
	struct offences *offences = g_new0(struct offences, 1);

	offences->kept = g_ptr_array_new_with_free_func((GDestroyNotify)offence_free);
	offences->known = g_hash_table_new(hash_offence, is_repeat);
	return offences;
}

void offences_free(struct offences *offences)
{
	g_hash_table_unref(offences->known);
	g_ptr_array_unref(offences->kept);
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

struct offence *offence_new(const char *what, char *fix, const struct event *event)
{
	struct offence *offence = g_new(struct offence, 1);

	*offence = (struct offence){
		.what = shorten(what),
		.fix = fix,
		.call = g_strdup(event->call),
		.process = event->process,
		.fate = event->refused                                ? FATE_BLOCKED
			: event->error && event->error != EINPROGRESS ? FATE_ATTEMPTED
								      : FATE_DONE,
		.error = event->error,
		.times = 1,
	};
	return offence;
}

struct offence *offence_as_unsure(struct offence *offence)
{
	offence->unsure = true;
	return offence;
}

/* Of repeats, the one that got furthest is told. */
void offences_take(struct offences *offences, struct offence *offence)
{
	struct offence *known = g_hash_table_lookup(offences->known, offence);

	if (!known && offences->kept->len < MOST_KEPT) {
		g_ptr_array_add(offences->kept, offence);
		g_hash_table_add(offences->known, offence);
		return;
	}
	if (!known) {
		offences->dropped[offence->unsure]++;
	} else if (offence->fate > known->fate || offence->unsure < known->unsure) {
		struct offence former = *known;

		*known = *offence;
		*offence = former;
	} else {
		known->times += offence->fate == known->fate ? offence->times : 0;
	}
	offence_free(offence);
}

void offences_move(struct offences *offences, struct offences *from)
{
	g_hash_table_remove_all(from->known);
	while (from->kept->len)
		offences_take(offences, g_ptr_array_steal_index(from->kept, 0));
}

GTree *offences_new_pending(void)
{
	return g_tree_new_full(order_keys, NULL, g_free, (GDestroyNotify)offence_free);
}

void offences_take_at(struct offences *offences, struct offence *offence, const struct event *event)
{
	if (offences->kept->len < MOST_FINDINGS && !g_hash_table_contains(offences->known, offence))
		offence->stack = sample_new_stack(event);
	offences_take(offences, offence);
}

void offences_take_all(struct offences *offences, GTree *pending)
{
	for (GTreeNode *node; (node = g_tree_node_first(pending));) {
		g_autofree char *key = g_tree_node_key(node);

		if (g_tree_node_value(node))
			offences_take(offences, g_tree_node_value(node));
		g_tree_steal(pending, key);
	}
}

void offences_add(struct offences *offences, const char *what, char *fix, const struct event *event)
{
	offences_take_at(offences, offence_new(what, fix, event), event);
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

static void add_finding(const struct offence *offence, struct rule *rule)
{
	g_autofree char *who = finding_process(&offence->process);
	g_autoptr(GString) how = g_string_new(NULL);

	if (offence->fate == FATE_ATTEMPTED)
		g_string_printf(how, ": attempted (%s)", g_strerror(offence->error));
	else if (offence->fate == FATE_BLOCKED)
		g_string_assign(how, ": blocked");
	else if (offence->times > 1)
		g_string_printf(how, ": " COUNTED("time"), PLURAL(offence->times));

	struct finding *finding =
		rule_add_finding(rule, offence->fix, "%s%s%s, by %s in %s", offence->what, how->str,
				 offence->unsure ? " (not judged)" : "", offence->call, who);
	if (offence->stack)
		finding_add_samples(finding, &offence->stack, 1, 1);
}

/* Returns how many there were, and in @first the text of the first. */
static uint64_t list(const struct offences *offences, bool unsure, struct rule *rule,
		     const char **first)
{
	uint64_t count = 0;

	for (unsigned i = 0; i < offences->kept->len; i++) {
		const struct offence *offence = offences->kept->pdata[i];

		if (offence->unsure != unsure)
			continue;
		if (!count)
			*first = offence->what;
		if (++count <= MOST_FINDINGS)
			add_finding(offence, rule);
		else if (offence->fix)
			g_ptr_array_add(rule->unlisted_fixes, g_strdup(offence->fix));
	}
	count += offences->dropped[unsure];
	if (count > MOST_FINDINGS)
		rule_add_finding(rule, NULL, "and %" G_GUINT64_FORMAT " more",
				 count - MOST_FINDINGS);
	return count;
}

void offences_report(const struct offences *offences, const char *noun, struct rule *rule)
{
	const char *first = "something";
	uint64_t count = list(offences, false, rule, &first);

	if (count)
		rule_decide(rule, OUTCOME_FAIL, "%" G_GUINT64_FORMAT " forbidden %s%s", count, noun,
			    plural(count));
	if (offences->doubt)
		rule_decide(rule, OUTCOME_INCONCLUSIVE, "%s", offences->doubt);
	if (list(offences, true, rule, &first))
		rule_decide(rule, OUTCOME_INCONCLUSIVE,
			    "the gate cannot tell what came of this: %s", first);
}
