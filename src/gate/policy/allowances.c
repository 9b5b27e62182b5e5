#include "gate/policy/allowances.h"

#include "arch/arch.h"
#include "base/failure.h"
#include "base/text/nearest.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define HOST_AND_PORT "^[^/]*:[0-9*?]+$"

static bool check_argument(const char *word, GError **err)
{
	struct nearest nearest = { .typed = word };

	if (g_ascii_isdigit(*word))
		return true;
	for (size_t i = 0; i < abi_constant_count; i++) {
		if (!fnmatch(word, abi_constants[i].name, FNM_CASEFOLD))
			return true;
		nearest_offer(&nearest, abi_constants[i].name);
	}

	g_autofree char *hint = nearest_hint(&nearest);
	return fail(err, FAILURE_INPUT, "unknown constant \"%s\"%s", word, hint);
}

bool allowances_add_change(struct policy *policy, const char *entry, GError **err)
{
	g_autofree char *trimmed = g_strstrip(g_strdup(entry));
	g_auto(GStrv) words = g_regex_split_simple("\\s+", trimmed, G_REGEX_RAW, 0);
	g_autoptr(Callset) calls = callset_new();
	bool netlink = *words && !g_ascii_strcasecmp(*words, "netlink");

	if (!netlink && !callset_add(calls, *words ?: "", err))
		return false;
	if (callset_has(calls, NULL))
		return fail(err, FAILURE_INPUT, "to allow every change, set deny_changes: false");
	/* The word after "netlink" is a protocol or a family, which a module may bring. */
	for (unsigned i = 1 + netlink; i < g_strv_length(words); i++)
		if (!check_argument(words[i], err))
			return false;

	g_autofree char *rest = g_strjoinv(" ", words + 1);
	g_autoptr(GPtrArray) names = callset_names(calls);
	/* The findings on mounts name the family, since one change takes several calls. */
	if (netlink || **words == '@')
		g_ptr_array_add(names, *words);
	for (unsigned i = 0; i < names->len; i++)
		g_ptr_array_add(policy->allow_changes,
				g_strconcat(names->pdata[i], *rest ? " " : "", rest, NULL));
	return true;
}

bool allowances_has_change(const struct policy *policy, const char *change)
{
	for (unsigned i = 0; i < policy->allow_changes->len; i++) {
		const char *entry = policy->allow_changes->pdata[i];
		g_autofree char *with_more = g_strconcat(entry, " *", NULL);

		if (!fnmatch(entry, change, FNM_CASEFOLD) ||
		    !fnmatch(with_more, change, FNM_CASEFOLD))
			return true;
	}
	return false;
}

/* A port alone, or a URL. */
static bool is_mistaken(const char *socket)
{
	return !socket[strspn(socket, G_CSET_DIGITS ":")] || strstr(socket, "://");
}

bool allowances_is_path(const char *socket)
{
	return *socket != '@' && !is_mistaken(socket) &&
	       !g_regex_match_simple(HOST_AND_PORT, socket, G_REGEX_RAW, 0);
}

bool allowances_add_socket(struct policy *policy, const char *entry, GError **err)
{
	if (is_mistaken(entry))
		return fail(err, FAILURE_INPUT,
			    "\"%s\" is not a socket such as /run/x.sock, @name or localhost:5432",
			    entry);
	g_ptr_array_add(policy->allow_sockets, allowances_is_path(entry)
						       ? g_canonicalize_filename(entry, NULL)
						       : g_strdup(entry));
	return true;
}

/* /var/run/x allows /run/x. */
static char *through_links(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
	g_autofree char *real = realpath(folder, NULL);

	return realpath(path, NULL) ?: g_build_filename(real ?: folder, name, NULL);
}

bool allowances_has_socket(const struct policy *policy, const char *socket)
{
	for (unsigned i = 0; i < policy->allow_sockets->len; i++) {
		const char *entry = policy->allow_sockets->pdata[i];
		g_autofree char *real = *entry == '/' ? through_links(entry) : g_strdup(entry);

		/* The brackets of an IPv6 address are no glob. */
		if (g_str_equal(real, socket) || !fnmatch(real, socket, 0))
			return true;
	}
	return false;
}
