/* The rules on what must be the same after a run as before it. */
#pragma once
#include "gate/output/verdict.h"
#include "gate/policy/policy.h"

struct state;
typedef struct state State;

/* Takes the first readings. @owner is as for a probe, or 0 for a log, whose run is long past. */
struct state *state_read(const struct policy *policy, int owner);
void state_free(struct state *state);

/* Takes the second, and adds a rule for each. @escalated, if the run ran a setuid program. */
void state_judge(struct state *state, bool escalated, struct verdict *verdict);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(State, state_free)
