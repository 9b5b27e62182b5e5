/* The rule on changes to files. One that fails counts too: on another machine it would work. */
#pragma once
#include "gate/changes/links.h"
#include "gate/output/offences.h"
#include "gate/policy/policy.h"

struct writes;

/* @owner is the process whose open files the run inherits, or 0 for a log. */
struct writes *writes_new(const struct policy *policy, struct links *links, int owner);
void writes_free(struct writes *writes);

/*
 * Whether @event is forbidden. Before the call, @offences is NULL. After it, the event is added
 * there if need be, and what it made is remembered.
 */
bool writes_judge(struct writes *writes, const struct event *event, struct offences *offences);
