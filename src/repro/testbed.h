/* The guests that a crash is tried in: a campaign's own, with what the crash's folder adds. */
#pragma once
#include "prog/text/script.h"
#include "vm/machine.h"

struct testbed;
typedef struct testbed Testbed;

/*
 * Has the folder's modules that @report and @script point to or, with no @script, all of them. It
 * tracks the owners of slab objects if @report needs that. It borrows @base, @folder and
 * @report.
 */
struct testbed *testbed_new(struct machine *base, const char *folder, const char *report,
			    const struct script *script, GError **err);
void testbed_free(struct testbed *testbed); /* accepts NULL */

/* Of the modules that neither the report nor a script points to. */
enum testbed_share {
	TESTBED_NONE,
	TESTBED_FIRST_HALF,
	TESTBED_SECOND_HALF,
};

/* One with only a @share of those. NULL, with no error, if that would be no fewer. */
struct testbed *testbed_narrow(const struct testbed *from, const struct script *script,
			       enum testbed_share share, GError **err);

struct machine *testbed_machine(const struct testbed *testbed);

/* Makes the folder's guest.json name just the modules of this testbed. */
bool testbed_record(const struct testbed *testbed, GError **err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Testbed, testbed_free)
