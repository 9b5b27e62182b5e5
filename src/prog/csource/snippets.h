/*
 * The helpers that a reproducer in C may have. Their text is in snippets/, or, if the agent has
 * them too, in guest/runtime, guest/pseudo or the folder of the architecture.
 */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Each comes after those that it needs. */
enum snippet {
	SNIPPET_BASE,
	SNIPPET_SLEEP,
	SNIPPET_CLOCK,
	SNIPPET_FORMAT,
	SNIPPET_DESCRIPTORS,
	SNIPPET_SILENCE,
	SNIPPET_LIMITS,
	SNIPPET_ENTRY,
	SNIPPET_INJECT,
	SNIPPET_ISOLATE,
	SNIPPET_LOCKERS,
	SNIPPET_TAP,
	SNIPPET_NETWORK,
	SNIPPET_FOLDER,
	SNIPPET_SIGNALS,
	SNIPPET_RESET_SIGNALS,
	SNIPPET_GUARD,
	SNIPPET_THREADS,
	SNIPPET_ASYNC,
	SNIPPET_RESTART,
	SNIPPET_WAKER,
	SNIPPET_STOP_ASYNC,
	SNIPPET_SPAWN,
	SNIPPET_VERDICT,
	SNIPPET_CHECK_RETURN,
	SNIPPET_CHECK_ANSWER,
	SNIPPET_COUNT,
};

/* Zeros are the empty set. Add only what is called, since an unused helper is a warning. */
struct snippets {
	bool used[SNIPPET_COUNT];
	bool pseudo_files[UINT8_MAX]; /* of guest/pseudo, by their place among the embedded files */
};

/* Adds the pseudo-call @name, with each header that it includes and that header's C file. */
void snippets_use_pseudo_call(struct snippets *snippets, const char *name);

/* Whether that has brought in the file of guest/pseudo with this name. */
bool snippets_has_file(const struct snippets *snippets, const char *name);

/* Appends all of their #include lines, then @defines, then their code. */
void snippets_write(const struct snippets *snippets, const char *defines, GString *out);
