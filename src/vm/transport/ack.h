/* What the kernel made of a netlink request. */
#pragma once
#include "wire/ack.h"

#include <stdbool.h>

/* Makes what a guest sent safe to use. Returns false if no executor would send it. */
bool ack_sanitise(struct wire_ack *ack);

/* The kernel's reason for a refusal, as one printable line; or "". The caller frees it. */
char *ack_reason(const struct wire_ack *ack);

/* "ok", or the error and its reason. The caller frees it. */
char *ack_describe(const struct wire_ack *ack);
