/* A rule on the value of one argument: a socket's family, an ioctl's command or clone's flags. */
#pragma once
#include "gate/calls/condition.h"

enum value_kind {
	VALUE_FAMILY,
	VALUE_IOCTL,
	VALUE_CLONE,
	VALUE_KINDS
};

enum list_kind {
	LIST_ALLOW,
	LIST_DENY,
	LIST_EXCEPT, /* to LIST_DENY */
	LIST_KINDS
};

struct value_call {
	const char *name;
	unsigned argument; /* from 1, or 0 for its flags */
	uint64_t judged;   /* the bits of it that the rule is on */
	uint64_t implied;  /* if set, it has no such argument, and stands for these flags */
};

struct value_type {
	const char *key;  /* of the policy */
	const char *noun; /* such as "socket family" */
	const char *constants, *prefix;
	bool flags;                     /* each bit is a value */
	const struct value_call *calls; /* they end with a NULL name */
};

struct values {
	const struct value_type *type;
	GArray *lists[LIST_KINDS]; /* uint64_t */
};

void values_init(struct values *values, enum value_kind kind);
void values_clear(struct values *values);

/* @text has names, globs of names or numbers, parted by commas or |. Fails with FAILURE_INPUT. */
bool values_add(struct values *values, enum list_kind list, const char *text, GError **err);

bool values_are_ruled(const struct values *values);
bool values_can_fail(const struct values *values);

/* Of flags, these take one at a time. */
bool values_omit(const struct values *values, uint64_t value); /* from the allowlist */
bool values_deny(const struct values *values, uint64_t value);

/* All that a rule on flags omits or denies. */
uint64_t values_forbidden_flags(const struct values *values);

/* The row of @call, or NULL if the rule is not on it. */
const struct value_call *values_call(const struct values *values, const char *call);

/* The rule, for the argument of @call; or NULL if it has none or any value will do. */
struct condition *values_condition(const struct values *values, const char *call);

/* The constant's name, or else its number. The caller frees it. */
char *values_name(const struct values *values, uint64_t value);
