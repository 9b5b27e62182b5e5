/* Files a crash of the learner's guest as a campaign would, for a campaign to reproduce. */
#pragma once
#include "fuzz/crashes/guest_end.h"
#include "fuzz/learn/trials/session.h"

/* With no @end, files what the kernel reported as the user's modules loaded. */
void findings_record(struct session *session, const struct guest_end *end);
