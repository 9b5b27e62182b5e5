/* Reads the call of a thread that ptrace holds stopped. */
#pragma once
#include "trace/event.h"

struct stopped_call {
	int tid;
	unsigned slot;
	uint64_t arguments[6];
};

bool tracee_read(int tid, uint64_t address, void *buffer, size_t size);
struct process tracee_process(int tid);

/* The number of the call that a stop has broken off, or -1. */
int64_t tracee_interrupted_call(int tid);

/* At its entry. NULL if the call is no event after all, such as an open for reading. */
struct event *tracee_event(const struct stopped_call *call, const struct shape *shape);

/* At its exit, with what it returned. */
void tracee_complete(int tid, struct event *event, int64_t result);

/* At its entry: the call is skipped, and fails with EPERM. */
bool tracee_refuse(int tid);
