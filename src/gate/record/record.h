/* Writes a policy that a good run would pass. Every text is the caller's to free. */
#pragma once
#include "gate/record/revision.h"

/* A new policy, with comments. */
char *record_policy(const struct recording *recording, const struct revision *revision);

/* The policy @text, which was read as @policy, revised. All else stays as it is written. */
char *record_merge(const char *text, const struct policy *policy, const struct recording *recording,
		   const struct revision *revision, GError **err);

/* A line for each thing that the revision adds to @policy, or raises in it. */
char *record_gains(const struct policy *policy, const struct recording *recording,
		   const struct revision *revision);

/* A line for each thing that @policy allows and the run did not need. */
char *record_surplus(const struct policy *policy, const struct recording *recording);
