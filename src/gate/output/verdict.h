/*
 * The outcome of each rule, with its findings. Every text here is one printable line of UTF-8,
 * whatever bytes went into it, so a format has only its own special characters to escape.
 */
#pragma once
#include "base/text/plural.h"
#include "gate/output/sample.h"
#include "trace/trace.h"

/* A rule lists so many, and only counts the rest. */
#define MOST_FINDINGS 100

/* The worst of them stands for the whole. */
enum outcome {
	OUTCOME_SKIP,
	OUTCOME_PASS,
	OUTCOME_INCONCLUSIVE,
	OUTCOME_FAIL
};
extern const char *const outcome_names[];

/* The first few of the calls of one name. */
struct sampled {
	GPtrArray *samples;
	uint64_t made;
};

struct finding {
	char *text;
	char *fix;  /* the line of a policy that would allow it, or NULL */
	char *file; /* of a source rule, or NULL */
	unsigned line;
	GArray *sampled;
};

struct rule {
	char *name;
	enum outcome outcome;
	char *summary;
	GArray *findings;
	GPtrArray *unlisted_fixes; /* of the findings that were too many to list */
};

struct verdict {
	GPtrArray *rules;
	const struct trace *trace;
	uint64_t served, connections;
	bool only_counts;
};
typedef struct verdict Verdict;

/* Borrows @trace. */
struct verdict *verdict_new(const struct trace *trace);
void verdict_free(struct verdict *verdict);

enum outcome verdict_outcome(const struct verdict *verdict);

/* A new rule, which the verdict owns. */
struct rule *verdict_add(struct verdict *verdict, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets its outcome and summary, unless it has one that is as bad. */
void rule_decide(struct rule *rule, enum outcome outcome, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Makes it inconclusive if @trace hides any of @sight. */
void rule_needs(struct rule *rule, const struct trace *trace, unsigned sight);

/* The finding stays where it is until the next is added. @fix may be NULL. */
struct finding *rule_add_finding(struct rule *rule, const char *fix, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Refs @count @samples, which are the first of @made calls of one name. */
void finding_add_samples(struct finding *finding, struct sample *const *samples, unsigned count,
			 uint64_t made);

/* Parts of a finding, for the caller to free: `key: ["text"]`, and `process 12 (sh)`. */
char *finding_fix(const char *key, const char *text);
char *finding_process(const struct process *process);

/* The fix for an @item that the lists under @key omit, deny or both. The caller frees it. */
char *finding_list_fix(const char *key, const char *item, bool omitted, bool denied);

#define PLURAL(count) (uint64_t)(count), plural(count)
#define COUNTED(noun) "%" G_GUINT64_FORMAT " " noun "%s"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)
