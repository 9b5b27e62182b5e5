/* Module parameters among a kernel's arguments: MODULE.NAME=VALUE, as modprobe reads them. */
#pragma once
#include "kernel/modules/module.h"

struct parameter {
	char *module, *name; /* with underscores for dashes */
	char *setting;       /* NAME or NAME=VALUE, quoted as it was */
};

/* A new array of struct parameter. */
GArray *parameters_parse(const char *command_line);

/* What init_module() takes for @module, which may be nothing. The caller frees it. */
char *parameters_of(const char *command_line, const char *module);

/* NULL if @module has @parameter. Else a sentence that says so, which the caller frees. */
char *parameter_check(const struct parameter *parameter, const struct module *module);
