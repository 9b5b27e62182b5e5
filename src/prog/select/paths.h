/* The guest's own files, for the arguments that are a glob[]. */
#pragma once
#include <glib.h>
#include <stdbool.h>

struct paths;
typedef struct paths Paths;

/* Stands, as a glob, for all that the user named as victims, and for nothing if they named none. */
#define PATHS_VICTIMS "victims"

/* False for a file that would stop the guest, forge a report or reach the kernel's memory. */
bool path_is_usable(const char *path);

/*
 * @listing has a path a line, and is not trusted. Those that would only stop the guest are left
 * out. With @are_victims they are the user's choice.
 */
struct paths *paths_new(const char *listing, bool are_victims);
void paths_free(struct paths *paths); /* accepts NULL */

/*
 * Of the paths that match, a few for each name; borrowed, as @glob must outlive @paths. It is
 * patterns with colons between; one that starts with - takes away, and ** crosses folders.
 */
const GPtrArray *paths_matching(struct paths *paths, const char *glob);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Paths, paths_free)
