/* Serves a running campaign over HTTP, from threads and a view of the store that are its own. */
#pragma once
#include <glib.h>
#include <stdbool.h>

struct dashboard;

/* Takes the address "[ADDR:]PORT" at once, so that a bad one fails early. */
struct dashboard *dashboard_new(const char *address, GError **err);

/* Starts to answer for the campaign in @folder. Its threads inherit the caller's signal mask. */
bool dashboard_serve(struct dashboard *dashboard, const char *folder, GError **err);
const char *dashboard_url(const struct dashboard *dashboard);
void dashboard_free(struct dashboard *dashboard); /* stops it; accepts NULL */
