/* KCOV's descriptors and buffers: one for each thread that makes calls, by its index. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#define KCOV_PATH "/sys/kernel/debug/kcov"

bool kcov_has_comparisons(void);

/*
 * In the supervisor, so that workers need neither root nor a new buffer. Before Linux 5.18 a buffer
 * can be mapped only once, so there this maps it for workers to inherit, and sets *@inherited.
 * Returns 0 or -errno.
 */
int kcov_prepare(unsigned index, uint64_t **inherited);

/*
 * In the supervisor, last. Returns the buffer that gets the code which kernel threads run for any
 * USB bus, or for a task that inherited our handle; or NULL if the kernel is too old for that.
 */
uint64_t *kcov_start_remote(void);

/* Unmaps a buffer that is another worker's. Accepts NULL. */
void kcov_disown(uint64_t *inherited);

/* Traces this thread. Returns its buffer, a count and then records; or NULL, with errno set. */
uint64_t *kcov_start(unsigned index, uint64_t *inherited);

/* Goes over to KCOV_TRACE_PC or KCOV_TRACE_CMP. */
void kcov_switch(unsigned index, int mode);
