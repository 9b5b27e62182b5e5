#include "base/text/nearest.h"

#include <glib.h>
#include <string.h>

#define LONGEST_NAME 96

/* Edits that turn @a into @b, where a swap of neighbours is one and letter case is none. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	unsigned char cost[LONGEST_NAME + 1][LONGEST_NAME + 1];

	for (size_t i = 0; i <= a_length; i++) {
		for (size_t j = 0; j <= b_length; j++) {
			if (!i || !j) {
				cost[i][j] = i + j;
				continue;
			}
			int differs = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
			int best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;

			best = MIN(best, cost[i - 1][j - 1] + differs);
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[a_length][b_length];
}

void nearest_offer(struct nearest *nearest, const char *name)
{
	size_t typed_length = strlen(nearest->typed), length = strlen(name);

	if (typed_length > LONGEST_NAME || length > LONGEST_NAME)
		return;
	size_t distance = edit_distance(nearest->typed, typed_length, name, length);
	if (distance > 1 + typed_length / 3)
		return;
	/* Ties go by the alphabet, so that the order of the offers does not matter. */
	if (!nearest->best || distance < nearest->distance ||
	    (distance == nearest->distance && strcmp(name, nearest->best) < 0)) {
		nearest->best = name;
		nearest->distance = distance;
	}
}

char *nearest_hint(const struct nearest *nearest)
{
	return nearest->best ? g_strdup_printf("; did you mean \"%s\"?", nearest->best)
			     : g_strdup("");
}
