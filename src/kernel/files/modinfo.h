/* Reads the name of a module's file, and the keys in its section .modinfo. */
#pragma once
#include "kernel/elf/object.h"

bool module_is_file_name(const char *name);

/* The name that a file of this path has as a module, by custom; the caller frees it. */
char *module_name_of_file(const char *path);

/* Every value of @key, made printable; the caller frees them. @module may be NULL. */
char **modinfo_all(const struct object *module, const char *key);

/* The first of those, or NULL. */
char *modinfo_get(const struct object *module, const char *key);
