#include "fuzz/hazards.h"

#include "fuzz/call_pattern.h"

/* A guess may be an innocent call, so it is avoided for less long than a reproducer's calls. */
#define GUESS_SECONDS 10
#define KNOWN_SECONDS 60
#define MOST_DOUBLINGS 6

/* A crash that is rarer than this costs less than to keep from its calls would. */
#define FREQUENT_SECONDS 30

struct hazard {
	struct call_pattern *pattern;
	bool known;
	unsigned doublings;
	double struck_at, avoided_until; /* 0 before the first strike */
};

struct hazards {
	GHashTable *by_title;
};

static void hazard_free(void *hazard)
{
	call_pattern_free(((struct hazard *)hazard)->pattern);
	g_free(hazard);
}

struct hazards *hazards_new(void)
{
	struct hazards *hazards = g_new0(struct hazards, 1);

	hazards->by_title = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, hazard_free);
	return hazards;
}

void hazards_free(struct hazards *hazards)
{
	if (!hazards)
		return;
	g_hash_table_unref(hazards->by_title);
	g_free(hazards);
}

static struct hazard *hazard_for(struct hazards *hazards, const char *title)
{
	if (!g_hash_table_contains(hazards->by_title, title))
		g_hash_table_insert(hazards->by_title, g_strdup(title), g_new0(struct hazard, 1));
	return g_hash_table_lookup(hazards->by_title, title);
}

void hazards_strike(struct hazards *hazards, const char *title, const struct prog *prog,
		    const struct syscall *suspect, double now)
{
	struct hazard *hazard = hazard_for(hazards, title);
	bool was_avoided = now < hazard->avoided_until;
	double free_since = was_avoided ? hazard->struck_at : hazard->avoided_until;
	bool is_frequent = hazard->avoided_until && now - free_since < FREQUENT_SECONDS;

	if (!hazard->known) {
		call_pattern_free(hazard->pattern);
		hazard->pattern = call_pattern_of_call(suspect);
	} else if (was_avoided && is_frequent) {
		call_pattern_widen(hazard->pattern, prog);
	}
	hazard->struck_at = now;
	if (was_avoided)
		return;
	hazard->doublings = is_frequent ? MIN(hazard->doublings + 1, MOST_DOUBLINGS) : 0;
	hazard->avoided_until =
		now + ((hazard->known ? KNOWN_SECONDS : GUESS_SECONDS) << hazard->doublings);
}

void hazards_learn(struct hazards *hazards, const char *title, const struct script *reproducer,
		   double now)
{
	struct hazard *hazard = hazard_for(hazards, title);

	call_pattern_free(hazard->pattern);
	hazard->pattern = call_pattern_of_reproducer(reproducer);
	hazard->known = true;
	hazard->doublings = 0;
	/* A crash of an earlier run is let strike once, to show that it is still there. */
	if (hazard->avoided_until)
		hazard->avoided_until = now + KNOWN_SECONDS;
}

void hazards_defuse(const struct hazards *hazards, struct prog *prog, double now)
{
	GHashTableIter iter;

	g_hash_table_iter_init(&iter, hazards->by_title);
	for (void *value; g_hash_table_iter_next(&iter, NULL, &value);) {
		const struct hazard *hazard = value;

		if (now < hazard->avoided_until)
			call_pattern_break(hazard->pattern, prog);
	}
}
