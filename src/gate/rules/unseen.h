/*
 * Work that a run may have done where the tracer cannot see it. Each check makes @rule
 * inconclusive if there was any.
 */
#pragma once
#include "gate/load/session.h"
#include "gate/output/verdict.h"

/* Asks for the counts that the checks on io_uring need. */
void unseen_want_io_uring(struct sink *sink);

/* The run used io_uring for more than epoll_ctl. */
void unseen_check_io_uring(const struct session *session, struct rule *rule);

/* It used io_uring at all. This is for a rule that covers epoll_ctl too. */
void unseen_check_any_io_uring(const struct session *session, struct rule *rule);

/* A call that has no name succeeded. */
void unseen_check_unknown_calls(const struct session *session, struct rule *rule);

/* strace would not have shown a call for which @turns_on holds, given @data. */
void unseen_check_left_out(const struct trace *trace, bool (*turns_on)(const void *, const char *),
			   const void *data, struct rule *rule);

/* It used io_uring, or a call whose effect is not known, and allow_changes does not list that. */
void unseen_check_changes(const struct session *session, struct rule *rule);
