/* One call as a report shows it: what it acted on, its error, and its stack. */
#pragma once
#include "trace/event.h"
#include "trace/stack/stack.h"

/* Its texts are printable lines. */
struct sample {
	char *call; /* NULL if there is only a stack to tell */
	char *on;   /* a path, an address or a kind of descriptor; NULL if there is none */
	int error;
	struct stack *stack; /* or NULL */
};

struct sample *sample_new(const struct event *event);

/* Keeps only its stack, for a finding that says the rest itself. NULL if it has none. */
struct sample *sample_new_stack(const struct event *event);

struct sample *sample_ref(struct sample *sample);
void sample_unref(struct sample *sample); /* accepts NULL */

/* An empty array that unrefs the samples that are added to it. */
GPtrArray *sample_array_new(void);
