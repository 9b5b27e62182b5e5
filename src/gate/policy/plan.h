/* What load a policy asks for. */
#pragma once
#include "gate/policy/node.h"

#include <stdint.h>

#define PLAN_MOST_REQUESTS 1000000000

struct load_plan {
	char *url;
	int64_t requests;
	int64_t connections; /* kept alive, to share the requests; 0 for one each */
	char **headers;
	char *ca_file;
};

/* Lays the keys of @map over @plan. Its paths start from the folder of the file that holds it. */
bool plan_read(const struct node *map, struct load_plan *plan, GError **err);
void plan_clear(struct load_plan *plan);

/* Fails with FAILURE_INPUT unless @url is http or https. */
bool plan_check_url(const char *url, GError **err);
