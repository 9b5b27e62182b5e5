#include "vm/options/taint.h"

#include "base/failure.h"
#include "base/text/nearest.h"

#include <string.h>

#define PREFIX "TAINT_"

/* The flags that mean a fault. The others mostly mean a module or a setting. */
#define TAINT_DEFAULT (1u << 4 | 1u << 5 | 1u << 7 | 1u << 9 | TAINT_SOFTLOCKUP)

/* By bit, as in include/linux/panic.h. */
static const struct taint {
	const char *name, *letter, *older_name;
} taints[] = {
	{ "PROPRIETARY_MODULE", "P", NULL },
	{ "FORCED_MODULE", "F", NULL },
	{ "CPU_OUT_OF_SPEC", "S", "UNSAFE_SMP" },
	{ "FORCED_RMMOD", "R", NULL },
	{ "MACHINE_CHECK", "M", NULL },
	{ "BAD_PAGE", "B", NULL },
	{ "USER", "U", NULL },
	{ "DIE", "D", NULL },
	{ "OVERRIDDEN_ACPI_TABLE", "A", NULL },
	{ "WARN", "W", NULL },
	{ "CRAP", "C", NULL },
	{ "FIRMWARE_WORKAROUND", "I", NULL },
	{ "OOT_MODULE", "O", NULL },
	{ "UNSIGNED_MODULE", "E", NULL },
	{ "SOFTLOCKUP", "L", NULL },
	{ "LIVEPATCH", "K", NULL },
	{ "AUX", "X", NULL },
	{ "RANDSTRUCT", "T", NULL },
	{ "TEST", "N", NULL },
};

static bool add_word(const char *word, uint32_t *mask, GError **err)
{
	g_autofree char *upper = g_ascii_strup(word, -1);
	const char *name = upper + (g_str_has_prefix(upper, PREFIX) ? strlen(PREFIX) : 0);
	struct nearest nearest = { .typed = name };
	uint32_t found = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(taints); i++) {
		if (!strcmp(name, taints[i].name) || !strcmp(name, taints[i].letter) ||
		    !g_strcmp0(name, taints[i].older_name) || !strcmp(name, "ALL"))
			found |= 1u << i;
		nearest_offer(&nearest, taints[i].name);
	}
	*mask |= found;
	if (found || !strcmp(name, "NONE"))
		return true;
	g_autofree char *hint = nearest_hint(&nearest);
	return fail(err, FAILURE_INPUT, "unknown taint flag \"%s\"%s", word,
		    *hint ? hint : "; give names such as WARN and BAD_PAGE, all or none");
}

bool taint_parse(char *const *words, uint32_t *mask, GError **err)
{
	for (*mask = words ? 0 : TAINT_DEFAULT; words && *words; words++)
		if (!add_word(*words, mask, err))
			return false;
	return true;
}

char *taint_names(uint32_t mask)
{
	GString *names = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(taints); i++)
		if (mask >> i & 1)
			g_string_append_printf(names, "%s%s", names->len ? "," : "",
					       taints[i].name);
	return g_string_free(names, false);
}
