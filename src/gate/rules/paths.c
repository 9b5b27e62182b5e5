/* The rule "paths", on the paths that calls may name. A path is judged by where it leads. */
#include "arch/arch.h"
#include "gate/rules/rule.h"
#include "gate/rules/unseen.h"

#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <string.h>

#define OWN_FOLDER "/proc/self"

/* These only look a name up, as libc does for each folder on the way to a file. */
#define LOOKUPS "@stat+@statfs+@access+@readlink+chdir"

struct paths {
	const struct scope *scope;
	GPtrArray *lists[LIST_KINDS];
	struct callset *lookups;
	struct offences *offences;
};

/* Adds where each link leads that the first @length bytes of @entry match, and then the rest. */
static void add_links(GPtrArray *list, const struct scope *scope, const char *entry, size_t length)
{
	g_autofree char *start = g_strndup(entry, length), *wild = pattern_as_glob(start);
	glob_t found = { 0 };

	glob(wild, GLOB_NOSORT, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const struct place link = { "/", found.gl_pathv[i] };
		g_autofree char *end =
			g_file_test(link.name, G_FILE_TEST_IS_SYMLINK)
				? links_resolve(scope->links, scope->owner, &link, true, NULL)
				: NULL;

		if (end && *end == '/' && !strstr(link.name, "/../"))
			g_ptr_array_add(list, g_build_filename(end, entry + length, NULL));
	}
	globfree(&found);
}

/* A glob may match links too, as it does in /sys/class. Those of /proc lead anywhere. */
static void add_links_matched(GPtrArray *list, const struct scope *scope, const char *entry)
{
	for (const char *at = strpbrk(entry, "*?[");
	     at && *at && !pattern_covers("/proc", entry);) {
		at = strchrnul(at + 1, '/');
		add_links(list, scope, entry, at - entry);
	}
}

static bool names_a_path(const struct shape *shape)
{
	return shape->path[0] || shape->action == ACTION_OPEN || shape->layout == LAYOUT_MESSAGE ||
	       shape->layout == LAYOUT_MESSAGES;
}

static void *open_rule(const struct scope *scope, struct sink *sink)
{
	struct paths *paths = g_new(struct paths, 1);
	*paths = (struct paths){ .scope = scope,
				 .lookups = callset_new(),
				 .offences = offences_new() };
	callset_add(paths->lookups, LOOKUPS, NULL);
	for (int list = 0; list < LIST_KINDS; list++) {
		const GPtrArray *entries = scope->policy->paths[list];

		paths->lists[list] = g_ptr_array_new_with_free_func(g_free);
		for (unsigned i = 0; i < entries->len; i++) {
			char *entry = entries->pdata[i];

			g_ptr_array_add(paths->lists[list], g_strdup(entry));
			if (!pattern_covers(OWN_FOLDER, entry))
				links_resolve_entry(scope->links, scope->owner, entry,
						    paths->lists[list]);
			if (list != LIST_ALLOW)
				add_links_matched(paths->lists[list], scope, entry);
		}
	}
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		const struct shape *shape = shape_find(abi_name(slot));

		/* A send has a path only with an address, and then it is an event anyway. */
		if (names_a_path(shape))
			sink->wants[slot] |=
				shape->action == ACTION_WRITE ? WANT_EVENT : WANT_EVERY;
	}
	unseen_want_io_uring(sink);
	return paths;
}

static void close_rule(void *rule)
{
	struct paths *paths = rule;

	for (int list = 0; list < LIST_KINDS; list++)
		g_ptr_array_unref(paths->lists[list]);
	callset_free(paths->lookups);
	offences_free(paths->offences);
	g_free(paths);
}

/* One path of one event. */
struct use {
	const struct paths *paths;
	const struct event *event;
	struct offences *offences; /* NULL before the call */
};

/* @path as a policy would name it, for any process. The caller frees it. */
static char *generalise(const struct use *use, const char *path)
{
	g_autofree char *own = g_strdup_printf("/proc/%d", use->event->process.pid);

	return pattern_covers(own, path) ? g_strconcat(OWN_FOLDER, path + strlen(own), NULL)
					 : g_strdup(path);
}

static bool is_listed(const struct use *use, enum list_kind list, const char *path)
{
	const GPtrArray *entries = use->paths->lists[list];
	g_autofree char *general = generalise(use, path);

	return pattern_any_covers(entries, path) || pattern_any_covers(entries, general);
}

/* Whether something of @list may lie below @path. */
static bool is_above(const struct use *use, enum list_kind list, const char *path)
{
	const GPtrArray *entries = use->paths->lists[list];

	for (unsigned i = 0; i < entries->len; i++)
		if (pattern_is_below(entries->pdata[i], path))
			return true;
	return false;
}

static bool is_denied(const struct use *use, const char *path)
{
	enum action action = use->event->shape->action;

	if (is_listed(use, LIST_EXCEPT, path))
		return false;
	if (is_listed(use, LIST_DENY, path))
		return !callset_has(use->paths->lookups, use->event->call) ||
		       !is_above(use, LIST_EXCEPT, path);
	/* What a folder holds moves with it. */
	return action == ACTION_RENAME && is_above(use, LIST_DENY, path);
}

static bool is_omitted(const struct use *use, const char *path)
{
	return use->paths->lists[LIST_ALLOW]->len && !is_listed(use, LIST_ALLOW, path) &&
	       !(callset_has(use->paths->lookups, use->event->call) &&
		 is_above(use, LIST_ALLOW, path));
}

/* @on_the_way is for a link that the call passes through, which only a denial forbids. */
static bool judge_path(const struct use *use, const char *path, bool on_the_way)
{
	/* A pipe or a socket has no path, though /dev/stdout may lead to one. */
	if (*path != '/' || !fnmatch("/proc/*/fd/*:[[]*]", path, 0))
		return false;

	bool denied = is_denied(use, path), omitted = !on_the_way && is_omitted(use, path);
	if (use->offences && (denied || omitted)) {
		g_autofree char *general = generalise(use, path);
		g_autofree char *what = g_strdup_printf("\"%s\"", general);

		offences_add(use->offences, what,
			     finding_list_fix("paths", general, omitted, denied), use->event);
	}
	return denied || omitted;
}

static void doubt(const struct use *use, const char *why)
{
	if (use->offences && use->event->error != EFAULT && use->event->error != EBADF)
		offences_doubt(use->offences, use->event, "%s", why);
}

/* A mount that the run made may show a denied folder in another place. */
static bool judge_mounted(const struct use *use, const char *path)
{
	const struct mounts *mounts = use->paths->scope->mounts;
	g_autofree char *located = g_strdup(path);

	if (!mounts || !*path || !use->paths->lists[LIST_DENY]->len)
		return false;

	enum reach reach = mounts_locate(mounts, use->event, &located);
	if (reach == REACH_UNKNOWN)
		doubt(use, "its path leads among mounts that the run made");
	return reach == REACH_MACHINE && judge_path(use, located, true);
}

/* The links in a log's paths are read from this machine, which may not be where it was made. */
static void doubt_links(const struct use *use, const char *path)
{
	enum action action = use->event->shape->action;
	g_autofree char *folder = g_path_get_dirname(path);

	if (action == ACTION_OPEN)
		doubt(use, "a log shows where an open led only with strace -y");
	else if (action > ACTION_OPEN ||
		 (!pattern_covers("/proc", path) && !g_file_test(folder, G_FILE_TEST_IS_DIR)))
		doubt(use, "a log does not show where the links in its path led; gate the command "
			   "itself");
}

static bool judge_place(const struct use *use, int which)
{
	const struct scope *scope = use->paths->scope;
	const struct event *event = use->event;
	const struct place *place = &event->places[which];
	const char *reached = !which && event->shape->action == ACTION_OPEN ? event->reached : NULL;
	g_autofree char *named =
		links_resolve(scope->links, event->process.pid, place, false, NULL);
	g_autofree char *end =
		!reached && !which && event_follows_link(event)
			? links_resolve(scope->links, event->process.pid, place, true, NULL)
			: NULL;
	const char *path = reached ? reached : end ? end : named;

	if (!path || (*path && *path != '/')) {
		doubt(use, "its path is not known; a log needs strace -y, and ptrace a process "
			   "that is dumpable");
		return false;
	}
	if (judge_path(use, path, false) || judge_mounted(use, path) ||
	    (named && judge_path(use, named, true)))
		return true;
	if (!scope->owner && !reached && !event->error)
		doubt_links(use, path);
	return false;
}

static bool judge_event(void *rule, const struct event *event, bool after)
{
	struct paths *paths = rule;
	const struct use use = { paths, event, after ? paths->offences : NULL };
	const struct shape *shape = event->shape;
	const char *first = event->places[0].name, *second = event->places[1].name;
	bool by_address = shape->quirk == QUIRK_SOCKET_ADDRESS || shape->action == ACTION_WRITE;
	bool forbidden = false;

	if (!names_a_path(shape))
		return false;
	if (!shape->path[0] && !by_address && event->reached)
		forbidden = judge_path(&use, event->reached, false);
	else if (!shape->path[0] && !by_address)
		doubt(&use, "the file of its handle is not known");
	/* With no name, a call works on a descriptor, which was judged as it was opened. */
	else if (first ? *first : !by_address || shape->quirk)
		forbidden = judge_place(&use, 0);
	/* Such as the interpreter of a script. */
	if (!forbidden && shape->action == ACTION_EXEC && event->reached)
		forbidden = judge_path(&use, event->reached, false);
	/* That of a symlink is only text, and a mount's source may be a word such as tmpfs. */
	if (shape->path[1] && shape->action != ACTION_SYMLINK &&
	    (shape->data ? second && *second == '/' : !second || *second))
		forbidden |= judge_place(&use, 1);
	return forbidden;
}

static bool has_a_path(G_GNUC_UNUSED const void *unused, const char *call)
{
	return names_a_path(shape_find(call));
}

static void report(void *paths, const struct session *session, struct verdict *verdict)
{
	struct rule *rule = verdict_add(verdict, "paths");

	offences_report(((struct paths *)paths)->offences, "path", rule);
	rule_needs(rule, session->trace, SIGHT_CALLS | SIGHT_KINDS | SIGHT_ARGUMENTS);
	unseen_check_left_out(session->trace, has_a_path, NULL, rule);
	unseen_check_io_uring(session, rule);
	unseen_check_unknown_calls(session, rule);
	rule_decide(rule, OUTCOME_PASS, "no forbidden path");
}

static bool can_fail(const struct policy *policy)
{
	for (unsigned i = 0; i < policy->paths[LIST_DENY]->len; i++)
		if (!pattern_any_covers(policy->paths[LIST_EXCEPT],
					policy->paths[LIST_DENY]->pdata[i]))
			return true;
	return policy->paths[LIST_ALLOW]->len &&
	       !pattern_any_covers(policy->paths[LIST_ALLOW], "/*");
}

const struct rule_ops paths_rule = {
	.is_set = policy_judges_paths,
	.can_fail = can_fail,
	.open = open_rule,
	.close = close_rule,
	.judge = judge_event,
	.report = report,
};
