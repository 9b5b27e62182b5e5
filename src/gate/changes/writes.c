#include "gate/changes/writes.h"

#include "gate/changes/scratch.h"
#include "gate/output/offences.h"
#include "gate/rules/rules.h"
#include "trace/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* These may be opened, but not removed or altered. */
static const char *const sinks[] = { "/dev/null", "/dev/zero", "/dev/full",
				     "/dev/tty",  "/dev/ptmx", "/dev/pts/*" };

/* Where the source cannot tell what these lead to, they are taken for what was inherited. */
static const char *const standard_streams[] = { "/dev/stdout", "/dev/stderr",     "/dev/fd/1",
						"/dev/fd/2",   "/proc/self/fd/1", "/proc/self/fd/2",
						NULL };

struct writes {
	const struct links *links;
	struct scratch *scratch;
	GPtrArray *allowed, *inherited;
	bool live;
	struct offences *offences;
};

/* One of the files that an event touches. */
struct touch {
	const struct event *event;
	const char *path;
	enum novelty novelty; /* NOVELTY_OLD if the call cannot make it */
	const char *verb;
};

static void *open_rule(const struct event_scope *scope, struct sink *sink)
{
	const struct policy *policy = scope->policy;
	struct links *links = scope->links;
	int owner = scope->owner;

	if (!policy->deny_writes)
		return NULL;
	sink_want_actions(sink, ~0U << ACTION_OPEN);

	struct writes *writes = g_new(struct writes, 1);
	*writes = (struct writes){ links,
				   scratch_new(owner),
				   g_ptr_array_new_with_free_func(g_free),
				   owner ? proc_writable_files(owner) : g_ptr_array_new(),
				   owner,
				   offences_new() };
	for (unsigned i = 0; i < policy->allow_writes->len; i++) {
		struct place place = { "/", policy->allow_writes->pdata[i] };

		/* /var/run/x allows /run/x, and a link allows both itself and what it leads to. */
		g_ptr_array_add(writes->allowed, links_resolve(links, owner, &place, false, NULL));
		g_ptr_array_add(writes->allowed, links_resolve(links, owner, &place, true, NULL));
		if (owner && !g_str_equal(place.name, "/proc") &&
		    !links_is_below(place.name, "/proc"))
			links_survey(links, writes->allowed->pdata[writes->allowed->len - 1]);
	}
	return writes;
}

static void close_rule(void *rule)
{
	struct writes *writes = rule;

	offences_free(writes->offences);
	scratch_free(writes->scratch);
	g_ptr_array_unref(writes->allowed);
	g_ptr_array_unref(writes->inherited);
	g_free(writes);
}

static bool is_allowed(const struct writes *writes, const char *path)
{
	/* A log may not say where the run began. The gate's own folder is the best guess. */
	g_autofree char *whole = *path == '/' ? NULL : g_canonicalize_filename(path, NULL);

	path = whole ? whole : path;
	for (unsigned i = 0; i < writes->allowed->len; i++) {
		const char *allowed = writes->allowed->pdata[i];

		if (!strcmp(path, allowed) || links_is_below(path, allowed) ||
		    !fnmatch(allowed, path, FNM_PATHNAME | FNM_LEADING_DIR))
			return true;
	}
	return false;
}

static bool is_outlet(const struct writes *writes, const struct event *event, const char *path)
{
	g_autofree char *own = g_strdup_printf("/proc/%d", event->process.pid);
	const char *name = event->places->name ? event->places->name : "?";
	bool by_descriptor =
		!*name || links_is_below(name, "/dev") || links_is_below(name, "/proc");

	for (size_t i = 0; i < G_N_ELEMENTS(sinks); i++)
		if (!fnmatch(sinks[i], path, FNM_PATHNAME))
			return true;
	return links_is_below(path, own) ||
	       (by_descriptor &&
		g_ptr_array_find_with_equal_func(writes->inherited, path, g_str_equal, NULL));
}

static bool exists(const char *path)
{
	struct stat unused;

	return !lstat(path, &unused);
}

static enum novelty settle_novelty(const struct writes *writes, const struct touch *touch)
{
	if (touch->novelty != NOVELTY_UNKNOWN)
		return touch->novelty;
	if (writes->live && touch->event->error)
		return exists(touch->path) ? NOVELTY_OLD : NOVELTY_NEW;
	return scratch_novelty(writes->scratch, touch->path);
}

static bool judge_touch(struct writes *writes, struct touch touch, struct offences *offences)
{
	const struct event *event = touch.event;

	if (!touch.path && offences)
		offences_doubt(offences, event, "its file is not known%s",
			       writes->live ? "" : "; record with strace -y");
	if (!touch.path || !*touch.path || is_allowed(writes, touch.path) ||
	    scratch_owns(writes->scratch, touch.path))
		return false;
	if (scratch_contains(writes->scratch, touch.path)) {
		enum novelty novelty = settle_novelty(writes, &touch);

		/* Such as `rm -f` of a scratch file before it is made. */
		if (event->error == ENOENT || (!offences && !exists(touch.path)))
			return false;
		if (novelty == NOVELTY_UNKNOWN && offences)
			offences_doubt(offences, event,
				       "%s may have been there before; make it with mktemp, or use "
				       "--tracer ptrace",
				       touch.path);
		if (novelty != NOVELTY_OLD && offences && !event->error)
			scratch_add(writes->scratch, touch.path);
		if (novelty != NOVELTY_OLD)
			return false;
	}
	if (offences) {
		g_autofree char *what = g_strdup_printf("%s \"%s\"", touch.verb, touch.path);

		offences_add(offences, what, finding_fix("allow_writes", touch.path), event);
	}
	return true;
}

static bool judge_open(struct writes *writes, struct touch touch, struct offences *offences)
{
	const struct event *event = touch.event;
	bool writable = event->flags & (O_ACCMODE | O_TRUNC);

	touch.novelty = event->flags & O_CREAT ? event->novelty : NOVELTY_OLD;
	touch.path = event->reached ? event->reached : touch.path;
	touch.verb = touch.novelty == NOVELTY_NEW ? "create" : "write";
	/* A file with no name changes nothing until it is linked. */
	if (event->flags & O_PATH || (event->flags & O_TMPFILE) == O_TMPFILE ||
	    event->error == EISDIR || (!writable && touch.novelty == NOVELTY_OLD) ||
	    (touch.path && is_outlet(writes, event, touch.path)) ||
	    (!event->reached && event->places->name &&
	     g_strv_contains(standard_streams, event->places->name)))
		return false;
	/* What /dev/stdout leads to, if that is a pipe. */
	if (touch.path && !event->reached && !fnmatch("/proc/*/fd/*:[[]*]", touch.path, 0))
		return false;
	return judge_touch(writes, touch, offences);
}

static enum novelty novelty_of_second(const struct event *event)
{
	if (event->shape->action == ACTION_LINK || event->flags & RENAME_NOREPLACE)
		return NOVELTY_NEW;
	return event->flags & RENAME_EXCHANGE ? NOVELTY_OLD : event->novelty;
}

/* These say that the call would have changed nothing anywhere, as for mkdir -p of what is there. */
static bool is_idle_error(int error)
{
	return error == EEXIST || error == EADDRINUSE || error == EFAULT || error == EBADF ||
	       error == ENAMETOOLONG;
}

static bool judge_event(void *rule, const struct event *event, bool after)
{
	struct writes *writes = rule;
	struct offences *offences = after ? writes->offences : NULL;
	static const char *const verbs[] = {
		[ACTION_MAKE] = "create", [ACTION_SYMLINK] = "create", [ACTION_LINK] = "link",
		[ACTION_RENAME] = "move", [ACTION_REMOVE] = "remove",  [ACTION_ALTER] = "alter",
	};
	enum action action = event->shape->action;
	bool makes = action == ACTION_MAKE || action == ACTION_SYMLINK;

	if (action < ACTION_OPEN || is_idle_error(event->error))
		return false;

	g_autofree char *first = links_resolve(writes->links, event->process.pid, &event->places[0],
					       event_follows_link(event), NULL);
	struct touch touch = { event, first, makes ? NOVELTY_NEW : NOVELTY_OLD, verbs[action] };
	if (action == ACTION_OPEN)
		return judge_open(writes, touch, offences);
	/* Before the call: it will fail by itself, and mkdir -p counts on how. */
	if (!offences && makes && first && exists(first))
		return false;

	bool forbidden = judge_touch(writes, touch, offences);
	if (offences && first && !event->error &&
	    (action == ACTION_REMOVE ||
	     (action == ACTION_RENAME && !(event->flags & RENAME_EXCHANGE))))
		scratch_remove(writes->scratch, first);
	if (action != ACTION_LINK && action != ACTION_RENAME)
		return forbidden;

	g_autofree char *second =
		links_resolve(writes->links, event->process.pid, &event->places[1], false, NULL);
	touch = (struct touch){ event, second, novelty_of_second(event),
				action == ACTION_LINK ? "create" : "move to" };
	return judge_touch(writes, touch, offences) || forbidden;
}

static void report(void *writes, const struct session *session, struct verdict *verdict)
{
	struct rule *rule = verdict_add(verdict, "writes");

	rule_needs(rule, session->trace, SIGHT_CHANGES);
	offences_report(((struct writes *)writes)->offences, "write", rule);
	rules_mind_io_uring(session, rule);
	rules_mind_unknown_calls(session, rule);
	rule_decide(rule, OUTCOME_PASS, "no forbidden write");
}

const struct event_rule_ops writes_rule = { open_rule, judge_event, report, close_rule };
