#include "gate/policy/budget.h"

#include "base/failure.h"

#define RATE "[0-9]{1,6}(?:\\.[0-9]{1,3})?"
#define TERM_END "(?: *$| *\\+ *(?=[0-9]))"
#define FORM                                                                                       \
	"^([^<=]+?) *<= *(?:(" RATE ")(?: */ *request)?" TERM_END ")?"                             \
	"(?:(" RATE ") */ *connection" TERM_END ")?(?:(" RATE ") */ *second)? *$"

void budget_free(struct budget *budget)
{
	if (!budget)
		return;
	g_free(budget->calls);
	callset_free(budget->set);
	g_free(budget);
}

static struct budget *budget_new(void)
{
	struct budget *budget = g_new0(struct budget, 1);

	budget->set = callset_new();
	return budget;
}

static bool take_calls(void *record, const char *text, GError **err)
{
	struct budget *budget = record;
	g_autofree char *before = budget->calls;

	budget->calls = before ? g_strconcat(before, "+", text, NULL) : g_strdup(text);
	return callset_add(budget->set, text, err);
}

struct budget *budget_copy(const struct budget *budget)
{
	struct budget *copy = g_memdup2(budget, sizeof(*budget));

	copy->calls = NULL;
	copy->set = callset_new();
	take_calls(copy, budget->calls, NULL);
	return copy;
}

static uint64_t rate_of(const char *text)
{
	return text ? g_ascii_strtod(text, NULL) * RATE_UNIT + 0.5 : 0;
}

struct budget *budget_parse(const char *text, GError **err)
{
	g_autoptr(GRegex) form = g_regex_new(FORM, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
	g_autoptr(Budget) budget = budget_new();
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(form, text, 0, &match) || g_match_info_get_match_count(match) < 3)
		return fail_null(err, FAILURE_INPUT,
				 "\"%s\" is not a budget such as 'openat+open<=3' or "
				 "'@all<=10+6/connection'",
				 text);

	g_auto(GStrv) parts = g_match_info_fetch_all(match);
	budget->per_request = rate_of(parts[2]);
	budget->per_connection = rate_of(parts[3]);
	budget->per_second = parts[3] ? rate_of(parts[4]) : 0;
	return take_calls(budget, parts[1], err) ? g_steal_pointer(&budget) : NULL;
}

static bool key_rate(const struct key *key, const struct node *value, void *record, GError **err)
{
	const char *text = node_text(value, err);

	if (text && !g_regex_match_simple("^" RATE "$", text, G_REGEX_RAW, 0))
		return node_fail(value, err, "%s: \"%s\" is not a number such as 3 or 0.25",
				 key->name, text);
	G_STRUCT_MEMBER(uint64_t, record, key->offset) = rate_of(text);
	return text;
}

struct budget *budget_read(const struct node *node, GError **err)
{
	static const struct key keys[] = {
		{ "calls", key_each, .take = take_calls },
		{ "per_request", key_rate, .offset = offsetof(struct budget, per_request) },
		{ "per_connection", key_rate, .offset = offsetof(struct budget, per_connection) },
		{ "per_second", key_rate, .offset = offsetof(struct budget, per_second) },
		{ 0 },
	};
	g_autoptr(Budget) budget = node->text ? budget_parse(node->text, err) : budget_new();

	if (!budget)
		node_blame(node, err);
	if (node->text)
		return g_steal_pointer(&budget);
	if (!node_read_map(node, keys, budget, err))
		return NULL;
	if (budget->calls && node->items->len > 2)
		return g_steal_pointer(&budget);
	node_fail(node, err, "a budget needs calls, and per_request, per_connection or per_second");
	return NULL;
}

uint64_t budget_spent(const struct budget *budget, const struct round *round)
{
	g_autoptr(GPtrArray) counts = counts_sorted(round->counts);
	uint64_t spent = 0;

	for (unsigned i = 0; i < counts->len; i++) {
		const struct count *count = counts->pdata[i];

		if (callset_has(budget->set, count->call) && !counts_is_kernels_own(count->call))
			spent += count->made;
	}
	return spent;
}

static uint64_t allowance(const struct budget *budget, const struct round *round)
{
	return budget->per_request * round->served + budget->per_connection * round->connections +
	       budget->per_second * (round->us / G_TIME_SPAN_MILLISECOND) / 1000;
}

uint64_t budget_ceiling(const struct budget *budget, const struct round *round)
{
	return allowance(budget, round) / RATE_UNIT;
}

bool budget_is_exceeded(const struct budget *budget, const struct round *round)
{
	return round->served && budget_spent(budget, round) > budget_ceiling(budget, round);
}

uint64_t budget_least_requests(const struct budget *budget, const struct round *round)
{
	if (2 * budget->per_request < RATE_UNIT)
		return 0;
	return 3 * budget->per_second * (round->us / G_TIME_SPAN_MILLISECOND) / 1000 /
	       budget->per_request;
}

bool budget_is_by_connection(const struct budget *budget)
{
	return budget->per_connection && !budget->per_request;
}

void budget_widen(struct budget *budget, const struct round *round)
{
	bool by_connection = budget_is_by_connection(budget) && round->connections;
	uint64_t *rate = by_connection ? &budget->per_connection : &budget->per_request;
	uint64_t units = by_connection ? round->connections : round->served;

	if (budget_is_exceeded(budget, round))
		*rate += (budget_spent(budget, round) * RATE_UNIT - allowance(budget, round) +
			  units - 1) /
			 units;
}

char *budget_rate_text(uint64_t rate)
{
	return g_strdup_printf("%.15g", (double)rate / RATE_UNIT);
}

static void append_term(GString *text, uint64_t rate, const char *unit)
{
	g_autofree char *number = budget_rate_text(rate);

	g_string_append_printf(text, "%s%s%s", g_str_has_suffix(text->str, "<=") ? "" : "+", number,
			       unit);
}

char *budget_text(const struct budget *budget)
{
	GString *text = g_string_new(budget->calls);

	g_string_append(text, "<=");
	if (budget->per_request || !budget->per_connection)
		append_term(text, budget->per_request, "");
	if (budget->per_connection)
		append_term(text, budget->per_connection, "/connection");
	if (budget->per_second)
		append_term(text, budget->per_second, "/second");
	return g_string_free(text, false);
}
