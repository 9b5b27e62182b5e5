/* The kernel options that trapline needs, and those that it recommends. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* A fragment for a KCOV and KASAN build. */
const char *config_fragment(void);

/* Fails with FAILURE_INPUT, naming each needed option that the .config at @path lacks. */
bool config_check(const char *path, GError **err);
