/* A crash folder's report, in the form that the kernel's lists are used to. */
#pragma once

/*
 * Each frame that has source lines becomes `function (file:line file:line) module`, with its
 * innermost inlined call first, as scripts/decode_stacktrace.sh has it. Doubtful frames go.
 */
char *mail_stack_rewrite(const char *report);

/* The source file that @title blames, by the @rewritten report; or NULL. The caller frees both. */
char *mail_stack_find_file(const char *rewritten, const char *title);
