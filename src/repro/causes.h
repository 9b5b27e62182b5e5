/* What a reproducer has the checks do: fail an allocation, or hold a call while another runs. */
#pragma once
#include "repro/replay.h"

/* The checks without which @script cannot give the crash @title, as enum wire_check. */
unsigned causes_find_checks(const char *title, const struct script *script);

/*
 * In another build, the same number may mean another allocation or point. So this gives @script
 * with every number that the calls which made @outcome might take; NULL if it has no such call.
 */
struct script *causes_vary(const struct script *script, const struct outcome *outcome);

/*
 * For a race that only chance has won: @script with each async call beside each later call, and
 * either held at each point in turn; with no repeats. NULL if it has no two such calls.
 */
struct script *causes_try_holds(const struct script *script);

/* Lines on what shows the bug where the checks are not there; the caller frees them. */
char *causes_describe(unsigned checks, const char *report);
