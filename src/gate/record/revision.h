/* What a policy must gain to fit a recording. A new policy is the revision of an empty one. */
#pragma once
#include "gate/load/session.h"
#include "gate/record/needs.h"

struct recording {
	const struct session *session;
	const struct needs *needs;
	const struct needs *again; /* those of a second run, or NULL */
	const char *path;          /* of the policy, from which its paths start */
	char *const *presets;      /* that it is to extend and does not yet; or NULL */
};

/* Each tree maps the items of a list, as YAML, to comments that may be empty. */
struct revision {
	GTree *calls, *allowances[NEED_KINDS];
	GPtrArray *budgets; /* to add */
	GPtrArray *raised;  /* for each budget of the policy, its wider form or NULL */
	GTree *load;        /* keys of `load`, with their new values */
	bool needs_retries; /* for a budget that it has already */
	GPtrArray *notes;   /* sentences on what could not be recorded */
};
typedef struct revision Revision;

struct revision *revision_new(const struct policy *policy, const struct recording *recording);
void revision_free(struct revision *revision);

/* Whether the run broke the policy, so that it needs more than new budgets. */
bool revision_is_needed(const struct revision *revision);

/* A dry run's policy gets no allowlist unless it has one. */
bool revision_lists_calls(const struct policy *policy);

/* Whether @call is one that a later run may need, though this one did not show it. */
bool revision_is_incidental(const struct session *session, const char *call);

/* An empty tree of items, for the caller to unref. */
GTree *revision_items_new(void);

/* @text as YAML, in quotes if it needs them. The caller frees it. */
char *revision_quote(const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Revision, revision_free)
