/* Which of two folders of one crash has the better reproducer. */
#pragma once

/*
 * Above 0 if it is @a. Any reproducer beats none. Then the more reliable one wins, then the one
 * whose repro.c is, and then the smaller. It is 0 only if neither has one or they have the same, so
 * the best of several does not depend on their order. The folders are not trusted.
 */
int reproducer_compare(const char *a, const char *b);

/* Tells apart any two that do not compare as 0. The caller frees it. */
char *reproducer_digest(const char *folder);
