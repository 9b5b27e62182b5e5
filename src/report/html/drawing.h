/* A state graph as SVG. */
#pragma once
#include "report/html/graph.h"

/* Whether so many fields vary that a label has only those that differ from the first state. */
bool drawing_is_terse(const struct graph *graph);

/* Appends an arranged @graph to @out. Its nodes and arrows link to #program-NUMBER. */
void drawing_write(struct graph *graph, GString *out);
