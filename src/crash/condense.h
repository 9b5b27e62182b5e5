/* Takes the bulk out of a report, so that it leads with what matters. */
#pragma once

/*
 * A copy of @text with only the rows of a slab's hex dump that are near the damage, and only the
 * first line of the list of modules. It keeps its title. The caller frees it.
 */
char *condense_report(const char *text);
