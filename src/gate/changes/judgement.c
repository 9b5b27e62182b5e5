#include "gate/changes/judgement.h"

#include <errno.h>

struct offence *judgement_offence(const struct judgement *judgement, const char *change,
				  const char *what)
{
	if (!judgement->offences || allowances_has_change(judgement->scope->policy, change))
		return NULL;
	return offence_new(what, finding_fix("allow_changes", change), judgement->event);
}

bool judgement_give(const struct judgement *judgement, enum reach reach, const char *change,
		    const char *format, ...)
{
	va_list values;

	if (reach == REACH_RUN || (reach == REACH_UNKNOWN && judgement->only_reads))
		return false;
	va_start(values, format);
	g_autofree char *what = g_strdup_vprintf(format, values);
	va_end(values);
	struct offence *offence = judgement_offence(judgement, change, what);
	if (offence)
		offences_take_at(judgement->offences,
				 reach == REACH_UNKNOWN ? offence_as_unsure(offence) : offence,
				 judgement->event);
	return reach == REACH_MACHINE && !allowances_has_change(judgement->scope->policy, change);
}

/* The kernel did not know it either, or it is not for this descriptor. */
static bool was_not_understood(int error)
{
	return error == ENOSYS || error == EINVAL || error == ENOTTY || error == EOPNOTSUPP ||
	       error == ENOPROTOOPT || error == EAFNOSUPPORT || error == EPROTONOSUPPORT ||
	       error == ESOCKTNOSUPPORT || error == ENODEV;
}

bool judgement_by_table(const struct judgement *judgement, const struct operation *operation)
{
	const struct event *event = judgement->event;
	const struct owned *owned = judgement->scope->owned;
	enum effect_kind kind = effect_of(operation)->kind;

	if (kind == EFFECT_NONE || (kind == EFFECT_UNKNOWN && was_not_understood(event->error)) ||
	    (kind == EFFECT_NETWORK && owned_network(owned, event)) ||
	    (kind == EFFECT_HOSTNAME && owned_namespace(owned, event, NAMESPACE_UTS)))
		return false;

	g_autofree char *change = operation_text(operation);
	const char *path =
		event->shape->descriptor && !event->shape->path[0] ? event->places->base : NULL;
	const char *on = path && *path ? " on " : "";
	const char *by = g_str_equal(change, event->call) ? "" : " by ";
	if (kind == EFFECT_UNKNOWN)
		return judgement_give(judgement, REACH_UNKNOWN, change, "%s%s%s", change, on,
				      path ?: "");
	return judgement_give(judgement, REACH_MACHINE, change, "change the %s%s%s%s%s",
			      kind == EFFECT_NETWORK    ? "network"
			      : kind == EFFECT_HOSTNAME ? "machine's name"
			      : kind == EFFECT_TERMINAL ? "terminal"
							: "machine",
			      by, *by ? change : "", on, path ?: "");
}
