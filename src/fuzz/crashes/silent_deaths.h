/*
 * Guests that reset, power off or hang with no report. One such death may be chance, or what a
 * program asked for, so it is a finding only when it happens again.
 */
#pragma once
#include "fuzz/crashes/guest_end.h"
#include "fuzz/run.h"

struct silent_deaths;

struct silent_deaths *silent_deaths_new(struct run *run);
void silent_deaths_free(struct silent_deaths *deaths); /* accepts NULL */

/* For a guest that died silently: a report, if that is a finding. Call it unlocked. */
struct report *silent_deaths_judge(struct silent_deaths *deaths, const struct guest_end *end);
