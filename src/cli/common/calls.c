#include "cli/common/calls.h"

#include "arch/arch.h"
#include "base/failure.h"
#include "base/text/plural.h"
#include "gate/policy/policy.h"
#include "prog/select/domains.h"

/* Whether an argument of @type can have a value that meets @condition. A wide range may. */
static bool can_meet(const struct type *type, const struct condition *condition)
{
	if (type->kind == TYPE_CONST)
		return condition_holds(condition, type->constant.value);
	if (type->kind == TYPE_FLAGS && !condition->is_flags && !type->flags.bitmask &&
	    !type->flags.is_open) {
		for (size_t i = 0; i < type->flags.count; i++)
			if (condition_holds(condition, type->flags.values[i]))
				return true;
		return false;
	}
	if (type->kind != TYPE_INT || !type->ranged || type->max - type->min > UINT16_MAX)
		return true;
	for (uint64_t past = 0; past <= type->max - type->min; past += type->step)
		if (condition_holds(condition, type->min + past))
			return true;
	return false;
}

/* Whether a description leaves an argument only values that the policy forbids. */
static bool breaks_condition(const struct policy *policy, const struct syscall *call,
			     const char *name)
{
	g_autoptr(Condition) condition = policy_condition(policy, name);
	const struct type *type = condition && !condition->in_memory &&
						  condition->argument <= call->arg_count &&
						  !g_strcmp0(name, call->call_name)
					  ? call->args[condition->argument - 1].type
					  : NULL;

	return type && !can_meet(type, condition);
}

static bool read_policy(struct calls *calls, GError **err)
{
	g_autoptr(Policy) policy = policy_new();
	size_t count = catalog_syscall_count(calls->catalog), forbidden = 0;

	if (!policy_add_file(policy, calls->policy_path, err))
		return false;
	g_free(calls->forbidden);
	calls->filter.forbidden = calls->forbidden = g_new0(bool, count + 1);
	for (size_t i = 0; i < count; i++) {
		const struct syscall *call = catalog_syscall(calls->catalog, i);
		const struct type *first = call->arg_count ? call->args->type : NULL;
		const char *name = abi_name(
			slot_of(call->arch == ARCH_32, call->number,
				first && first->kind == TYPE_CONST ? first->constant.value : 0));

		calls->forbidden[i] = policy_omits(policy, name) || policy_denies(policy, name) ||
				      breaks_condition(policy, call, name);
		forbidden += calls->forbidden[i];
		calls->forbidden[i] |= call->does_more;
	}
	return forbidden || !count ||
	       fail(err, FAILURE_INPUT,
		    "--policy: %s rules out no call; it needs allow or deny, as "
		    "`trapline record` writes",
		    calls->policy_path);
}

bool calls_load(struct calls *calls, enum arch arch, GError **err)
{
	if (calls->no_builtin && !(calls->paths && *calls->paths) && !calls->may_be_empty)
		return fail(err, FAILURE_INPUT,
			    "--no-builtin-catalog leaves no calls; add --catalog");
	calls->filter = (struct call_filter){
		(const char *const *)calls->chosen,           (const char *const *)calls->excluded,
		(const char *const *)calls->groups,           (const char *const *)calls->domains,
		(const char *const *)calls->excluded_domains, NULL
	};
	calls->catalog =
		catalog_load_with(arch, !calls->no_builtin, (const char *const *)calls->paths,
				  calls->learned.text ? &calls->learned : NULL, err);
	if (!calls->catalog || (calls->policy_path && !read_policy(calls, err)))
		return false;

	const GPtrArray *set_aside = catalog_set_aside(calls->catalog);
	if (set_aside->len && !calls->learned.text)
		command_say("set aside %u described call%s that cannot run here, such as %s",
			    set_aside->len, plural(set_aside->len),
			    (const char *)set_aside->pdata[0]);
	return true;
}

bool calls_draw(struct calls *calls, unsigned count, uint64_t seed, GError **err)
{
	g_autofree enum call_use *uses = selection_make(calls->catalog, &calls->filter, NULL, err);
	g_autoptr(GString) names = g_string_new(NULL);
	const char *last = "";

	if (!uses)
		return false;
	g_strfreev(calls->chosen);
	calls->chosen = selection_draw(calls->catalog, uses, count, &(struct rng){ seed });
	calls->filter.calls = (const char *const *)calls->chosen;
	calls->filter.groups = NULL;
	/* The variants of one call are neighbours. */
	for (char **variant = calls->chosen; *variant; variant++) {
		const char *name = catalog_find(calls->catalog, *variant)->call_name;

		if (!g_str_equal(name, last))
			g_string_append_printf(names, "%s%s", *last ? ", " : "", name);
		last = name;
	}
	command_say("drew %s", names->str);
	return true;
}

bool *calls_asked_for(const struct calls *calls, const enum call_use *uses,
		      const GPtrArray *programs)
{
	size_t count = catalog_syscall_count(calls->catalog);
	bool narrowed = calls->chosen || calls->groups || calls->no_builtin;
	bool *asked = g_new0(bool, count + 1);

	for (size_t i = 0; i < count; i++)
		asked[i] = uses[i] != CALL_UNUSED &&
			   (narrowed ||
			    (calls->domains && domains_of(catalog_syscall(calls->catalog, i))));
	for (size_t i = 0; i < programs->len; i++)
		for (size_t j = 0; j < prog_length(programs->pdata[i]); j++)
			asked[prog_syscall(programs->pdata[i], j)->index] = true;
	return asked;
}

void calls_clear(struct calls *calls)
{
	catalog_free(calls->catalog);
	g_free(calls->forbidden);
	g_strfreev(calls->paths);
	g_strfreev(calls->chosen);
	g_strfreev(calls->excluded);
	g_strfreev(calls->groups);
	g_strfreev(calls->domains);
	g_strfreev(calls->excluded_domains);
}
