#include "gate/scope/links.h"

#include "base/order.h"
#include "base/walk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_FOLLOWED 40 /* as in the kernel */

#define MOST_WALKED 20000

struct links {
	GTree *made; /* path -> the link's text; in order, so that a folder's lie together */
	bool live;
};

struct links *links_new(bool live)
{
	struct links *links = g_new(struct links, 1);

	*links = (struct links){ g_tree_new_full(order_keys, NULL, g_free, g_free), live };
	return links;
}

void links_free(struct links *links)
{
	g_tree_unref(links->made);
	g_free(links);
}

bool links_is_below(const char *path, const char *folder)
{
	size_t length = strcmp(folder, "/") != 0 ? strlen(folder) : 0;

	return !strncmp(path, folder, length) && path[length] == '/' && path[length + 1];
}

bool links_is_within(const char *path, const char *folder)
{
	return g_str_equal(path, folder) || links_is_below(path, folder);
}

int links_process_of(const char *path)
{
	return links_is_below(path, "/proc") && !strstr(path, "/root/") && !strstr(path, "/cwd/") &&
			       !strstr(path, "/net/") && !strstr(path, "/fd/") &&
			       !g_str_has_suffix(path, "/autogroup")
		       ? strtol(path + strlen("/proc/"), NULL, 10)
		       : 0;
}

static char *read_link(const struct links *links, int pid, const char *path)
{
	const char *made = g_tree_lookup(links->made, path);

	/* A log does not show the links from before its run, but they may be here still. */
	if (made ||
	    (!links->live && (links_is_below(path, "/proc") || links_is_below(path, "/dev"))))
		return g_strdup(made);
	if (!strcmp(path, "/proc/self") || !strcmp(path, "/proc/thread-self"))
		return g_strdup_printf("%d", pid);
	return g_file_read_link(path, NULL);
}

static void go_up(GString *path)
{
	g_string_truncate(path, path->len ? strrchr(path->str, '/') - path->str : 0);
}

char *links_resolve(const struct links *links, int pid, const struct place *place, bool follow,
		    GPtrArray *names)
{
	if (!place->base || !place->name || (!*place->base && *place->name))
		return NULL;
	if (*place->base != '/')
		return g_build_filename(place->base, place->name, NULL);

	/* A live base has no links left in it. One from a log may. */
	GString *path = g_string_new(links->live && place->base[1] ? place->base : "");
	g_autoptr(GString) rest = g_string_new(links->live ? "" : place->base);
	g_string_append_printf(rest, *place->name ? "/%s" : "%s", place->name);
	for (size_t at = 0, followed = 0; rest->str[at += strspn(rest->str + at, "/")];) {
		g_autofree char *name = g_strndup(rest->str + at, strcspn(rest->str + at, "/"));
		g_autofree char *text = NULL;

		at += strlen(name);
		if (!strcmp(name, ".."))
			go_up(path);
		if (!strcmp(name, "..") || !strcmp(name, "."))
			continue;
		g_string_append_printf(path, "/%s", name);
		if ((!follow && !rest->str[at]) || followed == MOST_FOLLOWED ||
		    !(text = read_link(links, pid, path->str)))
			continue;
		followed++;
		if (names && !rest->str[at])
			g_ptr_array_add(names, g_path_get_basename(text));
		go_up(path);
		if (*text == '/')
			g_string_truncate(path, 0);
		g_string_prepend(g_string_erase(rest, 0, at), text);
		at = 0;
	}
	return g_string_free(path->len ? path : g_string_append_c(path, '/'), false);
}

void links_resolve_entry(const struct links *links, int pid, char *entry, GPtrArray *paths)
{
	g_ptr_array_add(paths,
			links_resolve(links, pid, &(struct place){ "/", entry }, false, NULL));
	g_ptr_array_add(paths,
			links_resolve(links, pid, &(struct place){ "/", entry }, true, NULL));
}

void links_remember(struct links *links, const char *path)
{
	g_autoptr(FTS) walk =
		fts_open((char *[]){ (char *)path, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	FTSENT *entry;

	for (int seen = 0; walk && seen < MOST_WALKED && (entry = fts_read(walk)); seen++) {
		char *text =
			entry->fts_info == FTS_SL ? g_file_read_link(entry->fts_path, NULL) : NULL;

		if (text)
			g_tree_replace(links->made, g_strdup(entry->fts_path), text);
	}
}

/* Takes the link at @from and those below it out, as pairs of their path at @to and their text. */
static void take_moved(struct links *links, const char *from, const char *to, GPtrArray *pairs)
{
	g_autofree char *below = g_strconcat(from, "/", NULL);

	for (;;) {
		GTreeNode *node = g_tree_lookup_node(links->made, from);

		node = node ? node : g_tree_lower_bound(links->made, below);

		const char *path = node ? g_tree_node_key(node) : "";
		if (strcmp(path, from) != 0 && !g_str_has_prefix(path, below))
			return;
		g_ptr_array_add(pairs, g_strconcat(to, path + strlen(from), NULL));
		g_ptr_array_add(pairs, g_strdup(g_tree_node_value(node)));
		g_tree_remove(links->made, path);
	}
}

static void learn_rename(struct links *links, const struct event *event, const char *from)
{
	g_autofree char *to =
		links_resolve(links, event->process.pid, &event->places[1], false, NULL);
	g_autoptr(GPtrArray) pairs = g_ptr_array_new();

	if (!to || !*to)
		return;
	take_moved(links, from, to, pairs);
	if (event->flags & RENAME_EXCHANGE)
		take_moved(links, to, from, pairs);
	g_tree_remove(links->made, to);
	for (unsigned i = 0; i < pairs->len; i += 2)
		g_tree_replace(links->made, pairs->pdata[i], pairs->pdata[i + 1]);
}

void links_learn(struct links *links, const struct event *event)
{
	enum action action = event->shape->action;

	if (event->error || !(LINKS_ACTIONS & 1U << action) ||
	    (action != ACTION_SYMLINK && !g_tree_nnodes(links->made)))
		return;

	g_autofree char *path =
		links_resolve(links, event->process.pid, event->places, false, NULL);
	if (!path || !*path)
		return;
	if (action == ACTION_RENAME)
		learn_rename(links, event, path);
	else if (action == ACTION_REMOVE)
		g_tree_remove(links->made, path);
	else if (event->places[1].name)
		g_tree_replace(links->made, g_steal_pointer(&path),
			       g_strdup(event->places[1].name));
}
