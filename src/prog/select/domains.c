#include "prog/select/domains.h"

#include "base/failure.h"
#include "base/text/nearest.h"
#include "prog/core/arg.h"

#include <sys/socket.h>

#define FAMILY(name)                                                                               \
	{                                                                                          \
#name, AF_##name                                                                   \
	}

static const struct family {
	const char *name;
	int number;
} families[] = {
	FAMILY(UNIX),      FAMILY(LOCAL),      FAMILY(INET),    FAMILY(AX25),    FAMILY(IPX),
	FAMILY(APPLETALK), FAMILY(NETROM),     FAMILY(BRIDGE),  FAMILY(ATMPVC),  FAMILY(X25),
	FAMILY(INET6),     FAMILY(ROSE),       FAMILY(DECnet),  FAMILY(NETBEUI), FAMILY(SECURITY),
	FAMILY(KEY),       FAMILY(NETLINK),    FAMILY(PACKET),  FAMILY(ASH),     FAMILY(ECONET),
	FAMILY(ATMSVC),    FAMILY(RDS),        FAMILY(SNA),     FAMILY(IRDA),    FAMILY(PPPOX),
	FAMILY(WANPIPE),   FAMILY(LLC),        FAMILY(IB),      FAMILY(MPLS),    FAMILY(CAN),
	FAMILY(TIPC),      FAMILY(BLUETOOTH),  FAMILY(IUCV),    FAMILY(RXRPC),   FAMILY(ISDN),
	FAMILY(PHONET),    FAMILY(IEEE802154), FAMILY(CAIF),    FAMILY(ALG),     FAMILY(NFC),
	FAMILY(VSOCK),     FAMILY(KCM),        FAMILY(QIPCRTR), FAMILY(SMC),     FAMILY(XDP),
	FAMILY(MCTP),
};

/* A set of families has a bit for each number. Returns 0 with @err set if @name is none. */
static uint64_t find_family(const char *name, GError **err)
{
	g_autofree char *upper = g_ascii_strup(name, -1);
	bool prefixed = g_str_has_prefix(upper, "AF_") || g_str_has_prefix(upper, "PF_");
	struct nearest nearest = { .typed = upper + (prefixed ? 3 : 0) };

	for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
		if (!g_ascii_strcasecmp(families[i].name, nearest.typed))
			return 1ull << families[i].number;
		nearest_offer(&nearest, families[i].name);
	}

	g_autofree char *hint = nearest_hint(&nearest);
	g_set_error(err, FAILURE, FAILURE_INPUT, "no socket family is named \"%s\"%s", name, hint);
	return 0;
}

uint64_t domains_of(const struct syscall *syscall)
{
	static const char *const makers[] = { "socket", "socketpair", "syz_init_net_socket", NULL };

	if (!syscall->arg_count || !g_strv_contains(makers, syscall->call_name))
		return 0;

	const struct type *type = syscall->args->type;
	if (type->kind == TYPE_CONST)
		return 1ull << MIN(type->constant.value, 63);
	if (type->kind != TYPE_INT || !type->ranged || type->max >= 63)
		return UINT64_MAX;

	uint64_t families = 0;
	for (unsigned family = 0; family <= type->max; family++)
		families |= (uint64_t)type_allows(type, family) << family;
	return families;
}

/* The families of a socket of @kind, by the calls that make it or its nearest ancestor; or 0. */
static uint64_t families_of(const struct catalog *catalog, const struct resource *kind)
{
	uint64_t families = 0;

	for (; kind && !families; kind = kind->parent) {
		for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
			const struct syscall *maker = catalog_syscall(catalog, i);

			if (maker->ret && maker->ret->resource == kind)
				families |= domains_of(maker);
		}
	}
	return families;
}

/* A pseudo-call may make a socket without naming its family. */
static bool makes_other_socket(const struct catalog *catalog, const struct syscall *syscall,
			       uint64_t allowed)
{
	for (size_t i = 0; syscall->pseudo && allowed != UINT64_MAX && i < syscall->make_count;
	     i++) {
		uint64_t families = families_of(catalog, syscall->makes[i]);

		if (families && !(families & allowed))
			return true;
	}
	return false;
}

static bool is_described(const struct catalog *catalog, uint64_t family)
{
	for (size_t i = 0; i < catalog_syscall_count(catalog); i++)
		if (domains_of(catalog_syscall(catalog, i)) == family)
			return true;
	return false;
}

bool domains_disable(const struct catalog *catalog, const char *const *only,
		     const char *const *excluded, bool *disabled, GError **err)
{
	uint64_t allowed = only && *only ? 0 : UINT64_MAX;

	for (; only && *only; only++) {
		uint64_t family = find_family(*only, err);

		if (!family)
			return false;
		if (!is_described(catalog, family))
			return fail(err, FAILURE_INPUT,
				    "no call makes a socket of the family %s; describe one, and "
				    "add it with --catalog",
				    *only);
		allowed |= family;
	}
	for (; excluded && *excluded; excluded++) {
		uint64_t family = find_family(*excluded, err);

		if (!family)
			return false;
		allowed &= ~family;
	}
	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		const struct syscall *syscall = catalog_syscall(catalog, i);

		disabled[i] |= domains_of(syscall) & ~allowed ||
			       makes_other_socket(catalog, syscall, allowed);
	}
	return true;
}
