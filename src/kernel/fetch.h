/* Debian's kernels, kept in the cache and never installed. */
#pragma once
#include <glib.h>

struct fetch_flavour {
	const char *name;
	unsigned megabytes; /* of the download, roughly */
	const char *link;   /* in the cache */
	/*
	 * Each, with the architecture's name added, depends on the newest image. Debian 12 has 6.12
	 * under the first, and Debian 13 under the second.
	 */
	const char *meta_packages[2];
};

/* The first is the default kernel. Only the second has USB, Wi-Fi and Bluetooth. */
extern const struct fetch_flavour fetch_cloud, fetch_generic;

/* The path of its image, or NULL if it has not been fetched. The caller frees it. */
char *fetch_cached(const struct fetch_flavour *flavour);

/* Downloads it with apt, as any user, and returns the path of its image. */
char *fetch_download(const struct fetch_flavour *flavour, GError **err);
