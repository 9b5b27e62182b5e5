/* The exceptions that a dry run needs in its policy, taken from the fixes in its verdict. */
#pragma once
#include "gate/output/verdict.h"
#include "gate/policy/policy.h"

enum need_kind {
	NEED_WRITE,
	NEED_SOCKET,
	NEED_CHANGE,
	NEED_KINDS
};

/* The key of a policy that lists each kind. */
extern const char *const need_keys[NEED_KINDS];

struct needs {
	GPtrArray *texts[NEED_KINDS]; /* paths are absolute */
};
typedef struct needs Needs;

/* Takes the rules that those would satisfy out of @verdict, which is left with the rest. */
struct needs *needs_take(struct verdict *verdict);
void needs_free(struct needs *needs); /* accepts NULL */

/* The entries of @policy under that key. */
GPtrArray *needs_entries(const struct policy *policy, enum need_kind kind);

/* Those of a kind that @policy does not allow. It borrows the texts, and the caller unrefs it. */
GPtrArray *needs_unmet(const struct needs *needs, enum need_kind kind, const struct policy *policy);

/* Whether @entry allows any of them. */
bool needs_use(const struct needs *needs, enum need_kind kind, const char *entry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Needs, needs_free)
