/* The forbidden things that a rule saw happen, each told once. */
#pragma once
#include "gate/output/verdict.h"

struct offences;

struct offences *offences_new(void);
void offences_free(struct offences *offences);

/* @what is the same for repeats, such as each try of a search along PATH. Takes @fix. */
void offences_add(struct offences *offences, const char *what, char *fix,
		  const struct event *event);

/* Something that could not be told from an offence. The first one is kept. */
void offences_doubt(struct offences *offences, const struct event *event, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Decides @rule, if there was any offence or doubt. @noun is what one offence is called. */
void offences_report(const struct offences *offences, const char *noun, struct rule *rule);
