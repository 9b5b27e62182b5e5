/* The options that gate and record share: what to trace, and what load to put on it. */
#pragma once
#include "cli/common/flags.h"
#include "gate/load/session.h"

#define NOT_GIVEN UINT64_MAX

struct subject_options {
	struct subject subject;
	const char *url, *load_command, *method, *body, *body_file, *ca_file, *unix_socket;
	const char *min_served;
	char **headers;
	uint64_t requests, connections, served, retries, expect_exit;
	bool no_sockets;
	double timeout, settle;
};
typedef struct subject_options SubjectOptions;

#define SUBJECT_OPTIONS_INIT                                                                       \
	{                                                                                          \
		.subject = { .say = command_say }, .served = NOT_GIVEN, .retries = NOT_GIVEN,      \
		.expect_exit = NOT_GIVEN                                                           \
	}

/* clang-format off */
#define SUBJECT_FLAGS(options) \
	{ "attach", 0, "PID", "watch a running process and its descendants", flag_unsigned, \
	  &(options).subject.attach, .min = 1, .max = G_MAXINT }, \
	{ "from", 0, "STRACE_LOG...", "read what strace wrote", flag_paths, \
	  .place = &(options).subject.logs }, \
	{ "tracer", 0, "NAME", "auto, ebpf or ptrace", flag_choice, \
	  .place = &(options).subject.tracer, .choices = tracer_names }, \
	{ "load", 0, "URL", "send HTTP requests there", flag_text, .place = &(options).url }, \
	{ "requests", 0, "N", "how many; default 20", flag_u64, &(options).requests, \
	  .min = 1, .max = PLAN_MOST_REQUESTS }, \
	{ "connections", 0, "N", "keep so many alive for them; default: one each", flag_u64, \
	  &(options).connections, .min = 1, .max = PLAN_MOST_REQUESTS }, \
	{ "method", 0, "NAME", "theirs; default GET, or POST with a body", flag_text, \
	  .place = &(options).method }, \
	{ "header", 0, "'NAME: VALUE'", "send this with each", flag_texts, \
	  .place = &(options).headers }, \
	{ "body", 0, "TEXT", "and this body", flag_text, .place = &(options).body }, \
	{ "body-file", 0, "FILE", "or this one", flag_text, .place = &(options).body_file }, \
	{ "ca-file", 0, "FILE", "the certificates to trust for https", flag_text, \
	  .place = &(options).ca_file }, \
	{ "unix-socket", 0, "PATH", "connect there, and not to the URL's host", flag_text, \
	  .place = &(options).unix_socket }, \
	{ "min-served", 0, "PERCENT", "the share that must be served; default 100%", flag_text, \
	  .place = &(options).min_served }, \
	{ "load-command", 0, "'COMMAND'", "a load of your own, run once the server listens", \
	  flag_text, .place = &(options).load_command }, \
	{ "served", 0, "N", "with a load of your own: how many requests were served", flag_u64, \
	  &(options).served, .max = PLAN_MOST_REQUESTS }, \
	{ "no-sockets", 0, NULL, "they come by no socket; take that count on trust", flag_switch, \
	  .place = &(options).no_sockets }, \
	{ "retries", 0, "N", "repeat a load that goes over a budget, up to N times", flag_u64, \
	  &(options).retries, .max = PLAN_MOST_RETRIES }, \
	{ "settle", 0, "DURATION", "quiet time that ends a load; default 0.5s", flag_duration, \
	  .place = &(options).settle }, \
	{ "expect-exit", 0, "N", "the command's right exit status; default 0", flag_u64, \
	  &(options).expect_exit, .max = 255 }, \
	{ "timeout", 0, "DURATION", "stop waiting after so long", flag_duration, \
	  .place = &(options).timeout }
/* clang-format on */

/* As flags_parse(), and then checks that there is one thing to trace. */
bool subject_options_parse(struct subject_options *options, const struct command *command,
			   const struct flag *flags, int argc, char **argv, GError **err);

/* Lays the options over @policy, and checks that the two fit together. */
bool subject_options_apply(const struct subject_options *options, struct policy *policy,
			   GError **err);

void subject_options_clear(struct subject_options *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SubjectOptions, subject_options_clear)
