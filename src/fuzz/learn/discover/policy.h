/* Describes a generic netlink family from what the kernel says of it. None of that is trusted. */
#pragma once
#include "fuzz/learn/model/model.h"

#include <libmnl/libmnl.h>

#define FAMILY_MAX_COMMANDS 256

struct family {
	char name[16];
	uint16_t id;
	uint32_t version, header_size, last_attribute;
	uint32_t flags[FAMILY_MAX_COMMANDS]; /* by command: GENL_CMD_CAP_DO and the rest, or 0 */
};

/* The message in @bytes after @last, or the first if that is NULL; NULL at the end. */
const struct nlmsghdr *policy_next_message(const GByteArray *bytes, const struct nlmsghdr *last);

/* Reads a reply to CTRL_CMD_GETFAMILY. False if it is none. */
bool policy_read_family(const struct nlmsghdr *message, struct family *family);

/* Appends to the model's netlink. @policies is the dump of CTRL_CMD_GETPOLICY for @family. */
void policy_describe(struct model *model, const struct family *family, const GByteArray *policies);
