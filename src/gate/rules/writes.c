/*
 * The rule "writes", on changes to files. A call that fails counts too, since it would work on
 * another machine.
 */
#include "gate/changes/opened.h"
#include "gate/changes/scratch.h"
#include "gate/rules/rule.h"
#include "gate/rules/unseen.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* Where the source cannot tell what these lead to, they are taken for what was inherited. */
static const char *const standard_streams[] = { "/dev/stdout", "/dev/stderr",     "/dev/fd/1",
						"/dev/fd/2",   "/proc/self/fd/1", "/proc/self/fd/2",
						NULL };

static const struct setting {
	const char *name; /* in policies/effects.yaml */
	enum namespace_kind namespace;
} settings[] = {
	{ "network", NAMESPACE_NET },
	{ "hostname", NAMESPACE_UTS },
	{ "ipc", NAMESPACE_IPC },
};

struct writes {
	const struct scope *scope;
	struct offences *offences;
	struct scratch *scratch;
	struct opened *opened;
	GPtrArray *allowed;
};

/* One of the files that an event touches. */
struct touch {
	const struct event *event;
	const char *path;
	enum novelty novelty; /* NOVELTY_OLD if the call cannot make it */
	const char *verb;
	bool only_opens; /* it lets the run write, and changes nothing itself */
	bool takes_away;
};

static bool maps(const char *call)
{
	return g_str_equal(call, "mmap") || g_str_equal(call, "mmap2");
}

static void *open_rule(const struct scope *scope, struct sink *sink)
{
	const struct policy *policy = scope->policy;
	GPtrArray *allowed = g_ptr_array_new_with_free_func(g_free);

	sink_want_actions(sink,
			  ~0U << (sink->followed || !scope->owner ? ACTION_WRITE : ACTION_OPEN));
	effects_want(sink, EFFECT_BIT(EFFECT_ALTER_FILE));
	sink_want(sink, "mmap", WANT_EVENT);
	sink_want(sink, "mmap2", WANT_EVENT);
	if (sink->followed)
		sink_want(sink, "io_submit", WANT_EVENT);
	unseen_want_io_uring(sink);
	for (unsigned i = 0; i < policy->allow_writes->len; i++) {
		char *entry = policy->allow_writes->pdata[i];

		links_resolve_entry(scope->links, scope->owner, entry, allowed);
		if (scope->owner && !links_is_within(entry, "/proc"))
			links_remember(scope->links, allowed->pdata[allowed->len - 1]);
	}

	struct writes *writes = g_new(struct writes, 1);
	*writes = (struct writes){ scope, offences_new(), scratch_new(scope->owner), opened_new(),
				   allowed };
	return writes;
}

static void close_rule(void *rule)
{
	struct writes *writes = rule;

	offences_free(writes->offences);
	scratch_free(writes->scratch);
	opened_free(writes->opened);
	g_ptr_array_unref(writes->allowed);
	g_free(writes);
}

static bool is_allowed(const struct writes *writes, const char *path)
{
	/* A log may not say where the run began. The gate's own folder is the best guess. */
	g_autofree char *whole = *path == '/' ? NULL : g_canonicalize_filename(path, NULL);

	return pattern_any_covers(writes->allowed, whole ?: path);
}

static bool is_own_setting(const struct owned *owned, const struct event *event, const char *path)
{
	for (size_t i = 0; links_is_below(path, "/proc") && i < G_N_ELEMENTS(settings); i++)
		if (effects_lists_path(settings[i].name, path))
			return owned_namespace(owned, event, settings[i].namespace);

	int pid = links_process_of(path);
	return pid && (pid == event->process.pid || owned_task(owned, pid));
}

/* These may be opened, but not removed or altered. */
static bool is_outlet(const struct writes *writes, const struct event *event, const char *given)
{
	g_autofree char *path = g_strdup(given);
	const char *name = event->places->name ? event->places->name : "?";
	bool by_descriptor =
		!*name || links_is_below(name, "/dev") || links_is_below(name, "/proc");
	/* A folder for chroot may have its own nodes for them. */
	const char *node =
		event->descriptor.kind == DESCRIPTOR_DEVICE ? g_strrstr(given, "/dev/") : NULL;

	mounts_locate(writes->scope->mounts, event, &path);
	return effects_lists_path("outlets", node ?: given) ||
	       effects_lists_path("outlets", path) ||
	       is_own_setting(writes->scope->owned, event, path) ||
	       (by_descriptor && inherited_is_stream(writes->scope->inherited, path));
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
	if (writes->scope->owner && touch->event->error)
		return exists(touch->path) ? NOVELTY_OLD : NOVELTY_NEW;
	return scratch_novelty(writes->scratch, touch->path);
}

static struct offence *offence_of(const struct touch *touch, const char *remark)
{
	g_autofree char *what = g_strdup_printf("%s \"%s\"%s", touch->verb, touch->path, remark);

	return offence_new(what, finding_fix("allow_writes", touch->path), touch->event);
}

/* Whether it is the run's own, or about to be. */
static bool claim_scratch(struct writes *writes, const struct touch *touch, bool after)
{
	const struct event *event = touch->event;

	if (scratch_owns(writes->scratch, touch->path)) {
		if (after && touch->takes_away && !event->error)
			scratch_remove(writes->scratch, touch->path);
		return true;
	}
	if (!scratch_contains(writes->scratch, touch->path))
		return false;

	bool plain = scratch_is_plain(writes->scratch, touch->path);
	/* Such as `rm -f` of a scratch file before it is made. */
	if (event->error == ENOENT && !plain)
		scratch_add_attempt(writes->scratch, touch->path, offence_of(touch, ""));
	if (event->error == ENOENT)
		return true;
	if (!after || (event->error && !plain))
		return plain && !exists(touch->path);

	enum novelty novelty = settle_novelty(writes, touch);
	if (novelty == NOVELTY_UNKNOWN)
		offences_doubt(writes->offences, event,
			       "%s may have been there before; make it with mktemp, or use "
			       "--tracer ptrace",
			       touch->path);
	bool lasting = event->shape->action == ACTION_MAKE && plain &&
		       effects_lists_path("lasting", touch->path);
	if (novelty == NOVELTY_OLD || event->error || lasting)
		return novelty != NOVELTY_OLD;

	struct offence *left = offence_of(touch, " and leave it there");
	/* The files of strace -ff do not say whether this came before its removal. */
	bool unsure =
		novelty == NOVELTY_UNKNOWN && scratch_was_removed(writes->scratch, touch->path);
	scratch_add(writes->scratch, touch->path, unsure ? offence_as_unsure(left) : left);
	return true;
}

static bool judge_touch(struct writes *writes, struct touch touch, bool after)
{
	const struct event *event = touch.event;
	g_autofree char *path = g_strdup(touch.path);

	if (!path && after)
		offences_doubt(writes->offences, event, "its file is not known%s",
			       writes->scope->owner ? "" : "; record with strace -y");
	if (!path || !*path)
		return false;

	enum reach reach = mounts_locate(writes->scope->mounts, event, &path);
	touch.path = path;
	/* Wherever its node lies, a device is the machine's. */
	bool device =
		event->shape->action == ACTION_OPEN && event->descriptor.kind == DESCRIPTOR_DEVICE;
	if ((reach == REACH_RUN && !device) || is_allowed(writes, path) ||
	    (scope_command(writes->scope, event) == COMMAND_READS &&
	     effects_lists_path("bookkeeping", path)) ||
	    (reach == REACH_MACHINE && !device && claim_scratch(writes, &touch, after)))
		return false;
	if (!after)
		return true;
	if (reach == REACH_UNKNOWN) {
		offences_take(
			writes->offences,
			offence_as_unsure(offence_of(&touch, " among mounts that the run made")));
	} else if (touch.only_opens && writes->scope->owner && opened_can_tell(event, path)) {
		opened_add(writes->opened, path, offence_of(&touch, ""));
	} else {
		offences_take_at(writes->offences, offence_of(&touch, ""), event);
	}
	return true;
}

static bool judge_open(struct writes *writes, struct touch touch, bool after)
{
	const struct event *event = touch.event;
	bool writable = event->flags & (O_ACCMODE | O_TRUNC);

	touch.novelty = event->flags & O_CREAT ? event->novelty : NOVELTY_OLD;
	touch.path = event->reached ? event->reached : touch.path;
	touch.verb = touch.novelty == NOVELTY_NEW ? "create" : "write";
	touch.only_opens =
		touch.novelty == NOVELTY_OLD && !event->error && !(event->flags & O_TRUNC);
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
	return judge_touch(writes, touch, after);
}

static enum novelty novelty_of_second(const struct event *event)
{
	if (event->shape->action == ACTION_LINK || event->flags & RENAME_NOREPLACE)
		return NOVELTY_NEW;
	return event->flags & RENAME_EXCHANGE ? NOVELTY_OLD : event->novelty;
}

static bool judge_by_name(struct writes *writes, const struct event *event, bool after)
{
	static const char *const verbs[] = {
		[ACTION_MAKE] = "create", [ACTION_SYMLINK] = "create", [ACTION_LINK] = "link",
		[ACTION_RENAME] = "move", [ACTION_REMOVE] = "remove",  [ACTION_ALTER] = "alter",
	};
	const struct links *links = writes->scope->links;
	enum action action = event->shape->action;
	bool makes = action == ACTION_MAKE || action == ACTION_SYMLINK;
	g_autofree char *first = links_resolve(links, event->process.pid, &event->places[0],
					       event_follows_link(event), NULL);
	struct touch touch = { event, first, makes ? NOVELTY_NEW : NOVELTY_OLD, verbs[action],
			       .takes_away = action == ACTION_REMOVE ||
					     (action == ACTION_RENAME &&
					      !(event->flags & RENAME_EXCHANGE)) };

	/* An empty path names nothing, where an empty name otherwise means the base. */
	if (event->error == ENOENT && event->shape->path[0] && !g_strcmp0(event->places->name, ""))
		return false;
	if (action == ACTION_OPEN)
		return judge_open(writes, touch, after);
	/* Before the call: it will fail by itself, and mkdir -p counts on how. */
	if (!after && makes && first && exists(first))
		return false;

	bool forbidden = judge_touch(writes, touch, after);
	if (action != ACTION_LINK && action != ACTION_RENAME)
		return forbidden;

	g_autofree char *second =
		links_resolve(links, event->process.pid, &event->places[1], false, NULL);
	touch = (struct touch){ event, second, novelty_of_second(event),
				.verb = action == ACTION_LINK ? "create" : "move to" };
	return judge_touch(writes, touch, after) || forbidden;
}

static void doubt_write(struct writes *writes, const struct event *event, const char *path,
			const char *remark)
{
	if (!is_allowed(writes, path))
		offences_take(writes->offences,
			      offence_as_unsure(offence_of(
				      &(struct touch){ event, path, .verb = "write" }, remark)));
}

/* The requests of asynchronous I/O are not read, so it may write any file that was inherited. */
static void doubt_inherited(struct writes *writes, const struct event *event)
{
	g_autoptr(GList) files = inherited_files(writes->scope->inherited);

	for (const GList *each = files; each; each = each->next)
		doubt_write(writes, event, each->data, "");
}

/* A store needs no call, and leaves no stamp on a page that is dirty already. */
static void doubt_mapping(void *path, void *pid, void *writes)
{
	struct event event = { .call = "mmap", .process.pid = GPOINTER_TO_INT(pid) };

	doubt_write(writes, &event, path, " through a mapping from before the attach");
}

/* Any other descriptor that can be written was judged when it was opened. */
static bool judge_by_descriptor(struct writes *writes, const struct event *event, bool after)
{
	const struct inherited *inherited = writes->scope->inherited;
	struct touch touch = { event, event->places->base, NOVELTY_OLD, .verb = "write" };

	if (event->shape->action == ACTION_WRITE)
		return inherited_has(inherited, event) && judge_touch(writes, touch, after);
	if (after && !event->error && g_str_equal(event->call, "io_submit"))
		doubt_inherited(writes, event);
	if (effect_of_event(event)->kind == EFFECT_ALTER_FILE) {
		touch.verb = "alter";
		/* cp and cat first try to clone into whatever they write to. */
		return !(touch.path && is_outlet(writes, event, touch.path)) &&
		       judge_touch(writes, touch, after);
	}
	if (!maps(event->call) || !(event->flags & MAP_SHARED) || event->error ||
	    event->descriptor.kind != DESCRIPTOR_FILE || !touch.path ||
	    inherited_is_stream(inherited, touch.path))
		return false;

	touch.only_opens = true;

	/* mprotect() can make it writable later. */
	bool forbidden = (event->arguments[2] & PROT_WRITE || inherited_has(inherited, event)) &&
			 judge_touch(writes, touch, after);
	opened_map(writes->opened, touch.path);
	return forbidden;
}

/* These say that the call would have changed nothing anywhere, as for mkdir -p of what is there. */
static bool is_idle_error(int error)
{
	return error == EEXIST || error == EADDRINUSE || error == EFAULT || error == EBADF ||
	       error == ENAMETOOLONG;
}

static bool judge_event(void *writes, const struct event *event, bool after)
{
	return !is_idle_error(event->error) &&
	       (event->shape->action < ACTION_OPEN ? judge_by_descriptor
						   : judge_by_name)(writes, event, after);
}

static void report(void *data, const struct session *session, struct verdict *verdict)
{
	struct writes *writes = data;
	struct rule *rule = verdict_add(verdict, "writes");

	g_hash_table_foreach(inherited_mappings(writes->scope->inherited), doubt_mapping, writes);
	opened_finish(writes->opened, writes->offences);
	/* What was stopped early had no chance to clear up. */
	if (!trace_gap(session->trace, SIGHT_CHANGES | SIGHT_END))
		scratch_finish(writes->scratch, writes->offences);
	rule_needs(rule, session->trace, SIGHT_CHANGES | SIGHT_END);
	offences_report(writes->offences, "write", rule);
	unseen_check_changes(session, rule);
	rule_decide(rule, OUTCOME_PASS, "no forbidden write");
}

static bool is_set(const struct policy *policy)
{
	return policy->deny_writes;
}

static bool can_fail(const struct policy *policy)
{
	return !pattern_any_covers(policy->allow_writes, "/*");
}

const struct rule_ops writes_rule = {
	.is_set = is_set,
	.can_fail = can_fail,
	.open = open_rule,
	.close = close_rule,
	.judge = judge_event,
	.report = report,
};
