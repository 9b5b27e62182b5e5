/* Adds source lines to the stack traces of a report. */
#pragma once
#include "kernel/modules/module.h"

struct symboliser;
typedef struct symboliser Symboliser;

/*
 * Keeps DWARF open from one report to the next, for one thread at a time. It borrows @kernel and
 * @modules, an array of struct module; either may be NULL.
 */
struct symboliser *symboliser_new(const struct kernel *kernel, const GPtrArray *modules);
void symboliser_free(struct symboliser *symboliser);

/*
 * A copy of @text with FILE:LINE after each frame and RIP that DWARF knows, and under it a line
 * for each function that the code was inlined into. Frames with a question mark, and those that
 * have a line already, stay as they are.
 */
char *symboliser_add_lines(struct symboliser *symboliser, const char *text);

/* The same for one report, which it condenses too. Any thread may call it. */
char *symbolise_report(const char *text, const struct kernel *kernel, const GPtrArray *modules);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symboliser, symboliser_free)
