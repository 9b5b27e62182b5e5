/* Changes YAML by editing its text, so that its comments and its layout stay. */
#pragma once
#include "gate/yaml/node.h"

/* Each takes nodes that were parsed from @text as it is now, and leaves them out of date. */

/* Adds to the list under @key of the topmost map. @items maps YAML to comments, or to "". */
void edit_add_items(GString *text, const struct node *root, const char *key, GTree *items);

/* Gives @key of @map the YAML @value. */
void edit_set_key(GString *text, const struct node *map, const char *key, const char *value);

/* Adds a map to the topmost one. @pairs maps its keys to YAML. */
void edit_add_map(GString *text, const struct node *root, const char *key, GTree *pairs);

void edit_replace(GString *text, const struct node *scalar, const char *value);

/* Appends @items as those of a block list, or @pairs as the keys of a block map. */
void edit_append_items(GTree *items, int indent, GString *out);
void edit_append_pairs(GTree *pairs, int indent, GString *out);
