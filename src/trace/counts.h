/* How often each call was made, by name. A call counts when it is entered. */
#pragma once
#include "trace/event.h"

struct count {
	char *call;
	uint64_t made, failed;
	struct process first; /* to make it */
};

struct counts;
typedef struct counts Counts;

struct counts *counts_new(void);
void counts_free(struct counts *counts);

/* The call's count, which is added if need be and stays where it is. */
struct count *counts_entry(struct counts *counts, const char *call);

/* NULL if the call has no entry. */
const struct count *counts_find(const struct counts *counts, const char *call);

unsigned counts_size(const struct counts *counts);
uint64_t counts_total(const struct counts *counts);

/* The counts of the calls that were made, by name. The caller unrefs the array. */
GPtrArray *counts_sorted(const struct counts *counts);

/* What was added since @earlier, which may be NULL for a copy. The caller frees it. */
struct counts *counts_since(const struct counts *counts, const struct counts *earlier);

void counts_add(struct counts *counts, const struct counts *more);

/* The kernel makes restart_syscall itself after a stop or an attach, so no rule judges it. */
bool counts_is_kernels_own(const char *call);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counts, counts_free)
