/* Hands a finding to the host. */
#pragma once
#include "plugin/checks/checker.h"

/*
 * With the lock. Adds what is known of @object, which may be NULL. While programs run, this does
 * not return, so that the one at fault stays the last.
 */
void findings_report(struct wire_finding finding, const struct object *object);
