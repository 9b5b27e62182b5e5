/* The kernel options that trapline needs, and those that it recommends. */
#pragma once
#include "kernel/elf/object.h"

/* A fragment for a KCOV and KASAN build. */
const char *config_fragment(void);

/*
 * The text of the .config at @path; the caller frees it. Fails with FAILURE_INPUT, naming each
 * needed option that it lacks.
 */
char *config_read(const char *path, GError **err);

/* The text that CONFIG_IKCONFIG=y put in a kernel, or NULL; the caller frees it. */
char *config_built_into(const struct object *elf);

/* Whether the text @config sets @option, such as "CONFIG_KASAN", to y or m. */
bool config_has(const char *config, const char *option);
