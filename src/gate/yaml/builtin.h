/* The files of policies/, which are built into the program. */
#pragma once
#include "base/embedded.h"
#include "gate/yaml/node.h"

extern const struct embedded_file gate_families[], gate_siblings[], gate_tools[], gate_presets[];

static inline struct node *builtin_parse(const struct embedded_file *file)
{
	GError *err = NULL;
	struct node *root = node_parse(file->start, file->name, &err);

	g_assert_no_error(err);
	return root;
}
