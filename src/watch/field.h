/* Turns one expression into the loads that read it. */
#pragma once
#include "watch/function.h"
#include "watch/watch.h"

/*
 * Adds the field for @text to @watch, unless that has one with the same value already. A failure
 * is a FAILURE_INPUT that names neither the function nor @text.
 */
bool field_add(struct watch *watch, const struct function *function, const char *text,
	       GError **err);
