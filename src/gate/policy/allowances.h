/* The exceptions to `deny_changes`. Each failure is a FAILURE_INPUT. */
#pragma once
#include "gate/policy/policy.h"

/* Calls, or one with the arguments that a finding names: "@mount", "ioctl SIOCSIF*". */
bool allowances_add_change(struct policy *policy, const char *entry, GError **err);

/* A path, @ and an abstract name, or HOST:PORT. Each may be a glob. */
bool allowances_add_socket(struct policy *policy, const char *entry, GError **err);

/* Whether such an entry is a path, which in a policy starts from the policy's folder. */
bool allowances_is_path(const char *socket);

/* These take the narrowest entry that would allow it. */
bool allowances_has_change(const struct policy *policy, const char *change);
bool allowances_has_socket(const struct policy *policy, const char *socket);
