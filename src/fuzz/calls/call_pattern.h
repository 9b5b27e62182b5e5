/* A sequence of calls, with some of their argument values, that is known to cause a crash. */
#pragma once
#include "prog/text/script.h"

struct call_pattern;

/* Any use of @syscall; or with NULL, a pattern that nothing matches. */
struct call_pattern *call_pattern_of_call(const struct syscall *syscall);

/* Its calls, and the numbers that minimising left, since those matter. */
struct call_pattern *call_pattern_of_reproducer(const struct script *reproducer);

void call_pattern_free(struct call_pattern *pattern); /* accepts NULL */

/*
 * The crash came another way, while @prog ran. Keeps what @prog has in common with the pattern or,
 * if that is nothing, first drops the pattern's numbers and then its first calls.
 */
void call_pattern_generalise(struct call_pattern *pattern, const struct prog *prog);

/* Removes each call of @prog that completes the pattern, unless that is its only call. */
void call_pattern_break(const struct call_pattern *pattern, struct prog *prog);
