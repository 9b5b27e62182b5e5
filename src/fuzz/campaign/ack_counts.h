/* Counts the kernel's verdicts on the netlink requests of a run, until the store takes them. */
#pragma once
#include "store/store.h"
#include "vm/transport/job.h"

struct ack_counts;

struct ack_counts *ack_counts_new(void);
void ack_counts_free(struct ack_counts *counts); /* accepts NULL */

/* @syscall sends netlink requests, and has returned with @result. */
void ack_counts_add(struct ack_counts *counts, const struct syscall *syscall,
		    const struct call_result *result);

/* Adds the counts to @store, and starts again from 0. */
void ack_counts_save(struct ack_counts *counts, struct store *store);
