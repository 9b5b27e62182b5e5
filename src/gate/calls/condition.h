/* A condition on one argument of a call, in a form that both rules and filters can test. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The one mask that has upper bits. The kernel ignores those of an int, and so must a filter. */
#define CONDITION_POINTER UINT64_MAX

/* It holds for an argument that has @value in the bits of @mask. */
struct match {
	uint64_t mask, value;
};

struct condition {
	unsigned argument; /* from 1 */
	bool is_flags;     /* it is the event's flags */
	bool in_memory;    /* which the argument points to, so that no filter can read them */
	GArray *refused;   /* no such match may hold */
	GArray *only;      /* and one of these must, if there are any */
};
typedef struct condition Condition;

/* One that everything meets. An @argument of 0 stands for the flags of @call. */
struct condition *condition_new(const char *call, unsigned argument);
void condition_free(struct condition *condition); /* accepts NULL */

void condition_add_match(GArray *matches, uint64_t mask, uint64_t value);

/* Adds @other, on the same argument, to *@condition, which may be NULL. One may have `only`. */
void condition_join(struct condition **condition, const struct condition *other);

bool condition_holds(const struct condition *condition, uint64_t argument);

/* Whether it tells only a null pointer from any other. It must have a match. */
bool condition_is_on_pointer(const struct condition *condition);

/* Reads the name of a constant, or a number in decimal or hex. */
bool condition_read_value(const char *text, uint64_t *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Condition, condition_free)
