/* The options that say what gate and record watch, and how it is loaded. */
#pragma once
#include "cli/common/flags.h"
#include "gate/load/session.h"

#define NOT_GIVEN UINT64_MAX

struct watching {
	struct subject subject;
	const char *url, *load_command, *method, *body, *body_file, *ca_file, *unix_socket;
	const char *min_served;
	char **headers;
	uint64_t requests, connections, served, retries, expect_exit;
	bool no_sockets;
	double timeout, settle;
};
typedef struct watching Watching;

#define WATCHING_INIT                                                                              \
	{                                                                                          \
		.subject = { .say = command_say }, .served = NOT_GIVEN, .retries = NOT_GIVEN,      \
		.expect_exit = NOT_GIVEN                                                           \
	}

/* clang-format off */
#define WATCHING_FLAGS(watching) \
	{ "attach", 0, "PID", "watch a running process and its descendants", flag_unsigned, \
	  &(watching).subject.attach, .min = 1, .max = G_MAXINT }, \
	{ "from", 0, "STRACE_LOG...", "read what strace wrote", flag_paths, \
	  .place = &(watching).subject.logs }, \
	{ "tracer", 0, "NAME", "auto, ebpf or ptrace", flag_choice, \
	  .place = &(watching).subject.tracer, .choices = tracer_names }, \
	{ "load", 0, "URL", "send HTTP requests there", flag_text, .place = &(watching).url }, \
	{ "requests", 0, "N", "how many; default 20", flag_u64, &(watching).requests, \
	  .min = 1, .max = PLAN_MOST_REQUESTS }, \
	{ "connections", 0, "N", "keep so many alive for them; default: one each", flag_u64, \
	  &(watching).connections, .min = 1, .max = PLAN_MOST_REQUESTS }, \
	{ "method", 0, "NAME", "theirs; default GET, or POST with a body", flag_text, \
	  .place = &(watching).method }, \
	{ "header", 0, "'NAME: VALUE'", "send this with each", flag_texts, \
	  .place = &(watching).headers }, \
	{ "body", 0, "TEXT", "and this body", flag_text, .place = &(watching).body }, \
	{ "body-file", 0, "FILE", "or this one", flag_text, .place = &(watching).body_file }, \
	{ "ca-file", 0, "FILE", "the certificates to trust for https", flag_text, \
	  .place = &(watching).ca_file }, \
	{ "unix-socket", 0, "PATH", "connect there, and not to the URL's host", flag_text, \
	  .place = &(watching).unix_socket }, \
	{ "min-served", 0, "PERCENT", "the share that must be served; default 100%", flag_text, \
	  .place = &(watching).min_served }, \
	{ "load-command", 0, "'COMMAND'", "a load of your own, run once the server listens", \
	  flag_text, .place = &(watching).load_command }, \
	{ "served", 0, "N", "with a load of your own: how many requests were served", flag_u64, \
	  &(watching).served, .max = PLAN_MOST_REQUESTS }, \
	{ "no-sockets", 0, NULL, "they come by no socket; take that count on trust", flag_switch, \
	  .place = &(watching).no_sockets }, \
	{ "retries", 0, "N", "repeat a load that goes over a budget, up to N times", flag_u64, \
	  &(watching).retries, .max = PLAN_MOST_RETRIES }, \
	{ "settle", 0, "DURATION", "quiet time that ends a load; default 0.5s", flag_duration, \
	  .place = &(watching).settle }, \
	{ "expect-exit", 0, "N", "the command's right exit status; default 0", flag_u64, \
	  &(watching).expect_exit, .max = 255 }, \
	{ "timeout", 0, "DURATION", "stop waiting after so long", flag_duration, \
	  .place = &(watching).timeout }
/* clang-format on */

/* As flags_parse(), and then checks that there is one thing to watch. */
bool watching_parse(struct watching *watching, const struct command *command,
		    const struct flag *flags, int argc, char **argv, GError **err);

/* Lays the options over @policy, and checks that the two fit together. */
bool watching_apply(const struct watching *watching, struct policy *policy, GError **err);

void watching_clear(struct watching *watching);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watching, watching_clear)
