/* The forbidden things that a rule saw happen. Repeats of one are reported once. */
#pragma once
#include "gate/output/verdict.h"

struct offence;
struct offences;

struct offences *offences_new(void);
void offences_free(struct offences *offences);

/* @what and @fix are the same for repeats, such as each try of a search along PATH. Takes @fix. */
void offences_add(struct offences *offences, const char *what, char *fix,
		  const struct event *event);

/* The same in two steps, for one that the rest of the run may clear. The second takes @offence. */
struct offence *offence_new(const char *what, char *fix, const struct event *event);
void offences_take(struct offences *offences, struct offence *offence);
void offence_free(struct offence *offence); /* accepts NULL */

/* Takes one that @event has just settled, and adds the caller's stack if the tracer has it. */
void offences_take_at(struct offences *offences, struct offence *offence,
		      const struct event *event);

/* Takes those that were kept in @from. */
void offences_move(struct offences *offences, struct offences *from);

/* A map from texts, which it owns, to offences or NULL. The second empties one into @offences. */
GTree *offences_new_pending(void);
void offences_take_all(struct offences *offences, GTree *pending);

/* One that makes the rule inconclusive, since the gate cannot tell what came of it. */
struct offence *offence_as_unsure(struct offence *offence);

/* Something that the source did not show well enough. The first one is kept. */
void offences_doubt(struct offences *offences, const struct event *event, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Decides @rule, if there was any offence or doubt. @noun is what one offence is called. */
void offences_report(const struct offences *offences, const char *noun, struct rule *rule);
