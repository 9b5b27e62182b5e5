/* The states of one watch, and the steps between them. */
#pragma once
#include "store/store.h"

/* A campaign stays well under these, but its file may come from someone else. */
#define GRAPH_MOST_NODES 1024
#define GRAPH_MOST_ARROWS 2048
#define GRAPH_MOST_FIELDS 64

struct graph_field {
	char *text;
	char *name; /* short, and unlike the others */
	bool varies;
};

struct graph_node {
	uint64_t signal;
	char *text;                      /* NULL if only a step tells of this state */
	char *values[GRAPH_MOST_FIELDS]; /* NULL for a field that it lacks */
	unsigned program;

	/* From graph_arrange(). */
	unsigned layer;
	const struct graph_node *parent; /* on a shortest way here; NULL at a start */
	int x, y;                        /* of its middle, for whoever draws it */
};

struct graph_arrow {
	struct graph_node *from, *to;
	unsigned program;
};

#define GRAPH_APART G_MAXUINT /* the layer of states that have no step */

struct graph {
	GArray *fields;                 /* of struct graph_field */
	GPtrArray *nodes;               /* of struct graph_node */
	GArray *arrows;                 /* of struct graph_arrow */
	GHashTable *by_signal;          /* the nodes */
	const struct graph_node *first; /* with a text; or NULL */
	bool cut;                       /* something was past a limit */
};

struct graph *graph_new(void);
void graph_free(struct graph *graph);

/* Takes in a STATE_TUPLE or a STATE_STEP. @program is the caller's number for its program. */
void graph_add(struct graph *graph, const struct store_state *state, unsigned program);

/*
 * Once all is added, names the fields and sorts the nodes into layers, by their distance from the
 * first state. Those that it does not lead to are measured from starts of their own.
 */
void graph_arrange(struct graph *graph);

static inline struct graph_field *graph_field(const struct graph *graph, size_t index)
{
	return &g_array_index(graph->fields, struct graph_field, index);
}

static inline const struct graph_arrow *graph_arrow(const struct graph *graph, size_t index)
{
	return &g_array_index(graph->arrows, struct graph_arrow, index);
}
