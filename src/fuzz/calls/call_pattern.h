/* A sequence of calls, with some of their argument values, that is known to cause a crash. */
#pragma once
#include "prog/text/script.h"

struct call_pattern;

/*
 * For a crash in @prog: its call that was held or had a fault injected; else any use of @suspect.
 * Either may be NULL, and the pattern may then match nothing.
 */
struct call_pattern *call_pattern_of_guess(const struct prog *prog, const struct syscall *suspect);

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
