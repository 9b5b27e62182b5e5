/* Turns names into offsets, through the BTF of a kernel and its modules. */
#pragma once
#include "kernel/text/textmap.h"
#include "watch/request.h"
#include "watch/watch.h"

struct resolver;
typedef struct resolver Resolver;

/* Borrows all three. Every failure here and below is a FAILURE_INPUT that gives the fix. */
struct resolver *resolver_new(const struct kernel *kernel, const GPtrArray *modules,
			      const struct textmap *map, GError **err);
void resolver_free(struct resolver *resolver); /* accepts NULL */

/*
 * At most WIRE_MAX_WATCHES of struct watch, one for each function, in an array that frees them.
 * `auto` adds none. What the user should know, such as a line of a set that this kernel lacks, is
 * appended to @notes, which frees its strings.
 */
GPtrArray *resolver_resolve(struct resolver *resolver, const struct watch_request *request,
			    GPtrArray *notes, GError **err);

/*
 * The fields that @function can see and that may be state, likeliest first; or NULL if there is
 * none, or it cannot be watched. @module is NULL for the kernel.
 */
struct watch *resolver_suggest(struct resolver *resolver, const char *function, const char *module);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Resolver, resolver_free)
