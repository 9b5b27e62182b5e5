/* The load that a policy asks for. Every failure here is a FAILURE_INPUT. */
#pragma once
#include "gate/yaml/node.h"

#include <stdint.h>

#define PLAN_MOST_REQUESTS 1000000000
#define PLAN_MOST_RETRIES 100
#define PLAN_DEFAULT_REQUESTS 20
/* Shares are in hundredths of a percent. */
#define PLAN_WHOLE_SHARE 10000

struct load_plan {
	char *url;
	int64_t requests;
	int64_t connections; /* kept alive, to share the requests; 0 for one each */
	char *method;
	GBytes *body;
	char **headers;
	char *ca_file;
	char *unix_socket; /* a path, or @ and an abstract name */

	char *command; /* for the shell, in place of @url */

	int64_t retries;   /* of a round that goes over a budget */
	unsigned unserved; /* the share of the requests that may fail */
	bool allow_crashes;
	bool no_sockets; /* requests come in some other way, so a stated count is taken on trust */
};

/* Lays the keys of @map over @plan. Its paths start from the folder of the file that holds it. */
bool plan_read(const struct node *map, struct load_plan *plan, GError **err);
void plan_clear(struct load_plan *plan);

/* Each checks one setting, and lays it over @plan. A URL and a command replace each other. */
typedef bool plan_setter(struct load_plan *plan, const char *text, GError **err);
plan_setter plan_set_url, plan_set_command, plan_set_method, plan_set_body, plan_set_body_file,
	plan_set_ca_file, plan_set_unix_socket, plan_set_min_served;
plan_setter plan_add_header; /* beside any of the same name */

/* Takes out the headers that have the name of @header, which reads "Name: value". */
void plan_drop_header(struct load_plan *plan, const char *header);
bool plan_has_header(const struct load_plan *plan, const char *header);

/* Whether it is enough that @served of @sent were. */
bool plan_is_enough(const struct load_plan *plan, uint64_t served, uint64_t sent);

/* Such as "99.5%". The caller frees it. */
char *plan_share_text(unsigned share);
