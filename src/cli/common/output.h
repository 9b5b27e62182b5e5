/* Where a command's result goes: stdout, or a file, which may be a pipe or a device. */
#pragma once
#include <glib.h>
#include <stdbool.h>

struct output;
typedef struct output Output;

/* @path is borrowed, and is NULL or "-" for stdout. A file is emptied. */
struct output *output_open(const char *path, GError **err);
void output_close(struct output *output);

bool output_write(struct output *output, const GString *text, GError **err);

bool output_is_stdout(const char *path);

/* Fails with FAILURE_INPUT if writing to @path would destroy one of @inputs, which may be NULL. */
bool output_check_not_input(const char *path, char *const *inputs, GError **err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_close)
