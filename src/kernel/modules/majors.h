/* Character devices that a module registers with no class, so that devtmpfs makes no node. */
#pragma once
#include "kernel/modules/module.h"

struct major {
	unsigned number;
	char name[64]; /* a file's name */
};

/* Whether the module may have one. Its users would run mknod. */
bool majors_need_nodes(const struct module *module);

/* An array of those that are in @after and not in @before. Each is the text of /proc/devices. */
GArray *majors_added(const char *before, const char *after);
