/* The processes and namespaces that the run made itself. It may change those as it likes. */
#pragma once
#include "trace/sink.h"

struct owned;

/* @owner is as in struct scope. Adds the events that it learns from to @sink. */
struct owned *owned_new(int owner, struct sink *sink);
void owned_free(struct owned *owned);

/* Call it for each event after its call, before the rules see that. */
void owned_learn(struct owned *owned, const struct event *event);

/* Whether the caller's namespace of that kind is. */
bool owned_namespace(const struct owned *owned, const struct event *event,
		     enum namespace_kind kind);

/* The same for the network of the event's socket, or if it has none, the caller's. */
bool owned_network(const struct owned *owned, const struct event *event);

/* A process, thread or group, as the caller means that id. It is never 0. */
uint64_t owned_task_id(const struct owned *owned, const struct event *event, int id);

/*
 * Takes such an id, or one as the gate sees it. A child may act before its parent's call returns,
 * so an answer of no is final only at the end.
 */
bool owned_task(const struct owned *owned, uint64_t id);

/* Whether @pid, or a process that it comes from, is in that set. The same holds of a no. */
bool owned_descends(const struct owned *owned, int pid, GHashTable *ancestors);

/* Whether @event made a process or thread. */
bool owned_is_fork(const struct event *event);
