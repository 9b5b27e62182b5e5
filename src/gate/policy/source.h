/* An entry of the key `source`: files, and patterns that none of their lines may match. */
#pragma once
#include "gate/yaml/node.h"

struct source {
	char *folder;
	GPtrArray *files;
	GPtrArray *patterns, *exceptions; /* GRegex */
};
typedef struct source Source;

/* A map with files, patterns and except. Its paths start from the folder of its file. */
struct source *source_read(const struct node *map, GError **err);
void source_free(struct source *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)
