/* Patterns that may not stand in source files, whether or not the run gets there. */
#pragma once
#include "gate/output/verdict.h"
#include "gate/yaml/node.h"

struct source;
typedef struct source Source;

/* A map with files, patterns and except. Its paths start from @folder. */
struct source *source_read(const struct node *map, const char *folder, GError **err);
void source_free(struct source *source);

void source_judge(const struct source *source, struct verdict *verdict);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)
