#include "trace/strace/parse/netlink.h"

#include "trace/strace/parse/value.h"

#include <linux/genetlink.h>
#include <linux/rtnetlink.h>
#include <string.h>

#define MOST_NESTED 8

struct messages {
	struct event *event;
	GByteArray *bytes;
	uint64_t owed; /* how much of the last decoded message lies in further buffers */
};

/* The name stands alone, or with -X verbose in a comment. */
static bool read_family(struct event *event, const char *text, uint64_t *type)
{
	bool numbered = strace_read_number(text, type);
	const char *comment = text + strcspn(text, " ,");
	const char *start = numbered && g_str_has_prefix(comment, " /* ") ? comment + 4 : text;
	g_autofree char *name = g_strndup(start, strcspn(start, ",*"));

	if (numbered && (start == text || *type <= GENL_ID_CTRL || strchr(name, '?')))
		return true;
	*type = strcmp(g_strchomp(name), "nlctrl") != 0 ? STRACE_NAMED_FAMILY : GENL_ID_CTRL;
	if (*type == GENL_ID_CTRL)
		return true;
	if (*event->generic_family)
		return !strcmp(event->generic_family, name);
	g_strlcpy(event->generic_family, name, sizeof(event->generic_family));
	return true;
}

static void pad(GString *bytes)
{
	while (bytes->len % NLMSG_ALIGNTO)
		g_string_append_c(bytes, '\0');
}

/* One "[{nla_len=8, nla_type=NAME}, value]", or a list of them. One of unknown type has type 0.
 */
static void add_attributes(GString *bytes, const char *text, int depth)
{
	struct span head, value;
	uint64_t type, number;

	if (*text++ != '[' || depth == MOST_NESTED || !strace_next_item(&text, &head))
		return;
	/* An attribute with no value has no brackets around it. */
	if (!strace_read_field(head.start, "nla_len", &number) || number <= NLA_HDRLEN) {
		do
			add_attributes(bytes, head.start, depth + 1);
		while (strace_next_item(&text, &head));
		return;
	}
	if (!strace_read_field(head.start, "nla_type", &type))
		type = 0;
	if (!strace_next_item(&text, &value))
		return;

	g_autoptr(GString) inner = strace_read_bytes(value.start, NULL) ?: g_string_new(NULL);
	if (*value.start == '[')
		add_attributes(inner, value.start, depth + 1);
	else if (*value.start != '"' && strace_read_number(value.start, &number))
		g_string_append_len(inner, (char *)&(uint32_t){ number }, sizeof(uint32_t));
	g_string_append_len(bytes, (char *)&(struct nlattr){ NLA_HDRLEN + inner->len, type },
			    NLA_HDRLEN);
	pad(g_string_append_len(bytes, inner->str, inner->len));
}

/* From what follows a message's header. A link's attributes may name another namespace. */
static GString *read_payload(const char *text)
{
	struct span first, attributes;
	uint64_t command, version, index;

	if (!strace_next_item(&text, &first))
		return g_string_new(NULL);

	GString *bytes = strace_read_bytes(first.start, NULL) ?: g_string_new(NULL);
	if (strace_read_field(first.start, "cmd", &command) &&
	    strace_read_field(first.start, "version", &version))
		g_string_append_len(bytes, (char *)&(struct genlmsghdr){ command, version, 0 },
				    GENL_HDRLEN);
	if (strace_find_field(first.start, "ifi_family")) {
		/* A link that strace gives by its name has some index. */
		struct ifinfomsg link = { .ifi_index = strace_read_field(first.start, "ifi_index",
									 &index)
							       ? (int)index
							       : -1 };

		g_string_append_len(bytes, (char *)&link, sizeof(link));
		if (strace_next_item(&text, &attributes))
			add_attributes(bytes, attributes.start, 0);
	}
	return bytes;
}

/* "{header}" or "[{header}, payload]". Adds its true length to @total. */
static bool add_message(struct messages *messages, const char *text, uint64_t *total)
{
	struct span header = { .start = text };
	uint64_t length, type, flags;

	if (*text++ != '[' || !strace_next_item(&text, &header))
		text = "";

	const char *spelt = strace_find_field(header.start, "nlmsg_type");
	if (!spelt || !strace_read_field(header.start, "nlmsg_len", &length) ||
	    !strace_read_field(header.start, "nlmsg_flags", &flags) ||
	    !(messages->event->descriptor.protocol == NETLINK_GENERIC
		      ? read_family(messages->event, spelt, &type)
		      : strace_read_number(spelt, &type)))
		return false;

	g_autoptr(GString) payload = read_payload(text);
	/* Or a request that changes a link would pass for an empty one, which changes nothing. */
	if (payload->len == sizeof(struct ifinfomsg) && length > NLMSG_LENGTH(payload->len))
		g_string_append_len(payload, (char *)&(struct nlattr){ NLA_HDRLEN, 0 }, NLA_HDRLEN);

	struct nlmsghdr rebuilt = { NLMSG_LENGTH(payload->len), type, flags, 0, 0 };
	pad(payload);
	g_byte_array_append(messages->bytes, (uint8_t *)&rebuilt, sizeof(rebuilt));
	g_byte_array_append(messages->bytes, (uint8_t *)payload->str, payload->len);
	*total += NLMSG_ALIGN((uint32_t)length);
	return true;
}

static bool is_one_message(const char *text)
{
	uint64_t length;

	return *text != '[' ||
	       (strace_read_field(text + 1, "nlmsg_len", &length) && length > NLMSG_HDRLEN);
}

/* Returns whether every message in it was read. */
static bool add_buffer(struct messages *messages, const char *text, uint64_t size)
{
	uint64_t total = 0;
	struct span item;
	bool cut;

	if (messages->owed || !size) {
		bool within = size <= messages->owed;

		messages->owed -= within ? size : 0;
		return within;
	}

	g_autoptr(GString) raw = strace_read_bytes(text, &cut);
	if (raw) {
		g_byte_array_append(messages->bytes, (uint8_t *)raw->str, raw->len);
		return !cut;
	}
	/* After bytes that strace left alone, what it takes for a header may be none. */
	if (messages->bytes->len % NLMSG_ALIGNTO)
		return false;
	if (is_one_message(text))
		add_message(messages, text, &total);
	else
		for (text++; strace_next_item(&text, &item);)
			if (!add_message(messages, item.start, &total))
				return false;
	messages->owed = total > NLMSG_ALIGN(size) ? total - size : 0;
	return total && total + NLMSG_HDRLEN > size;
}

static void finish(struct messages *messages, bool whole)
{
	size_t size = messages->bytes->len;

	messages->event->more_data = !whole || size > EVENT_MOST_DATA;
	if (size || whole)
		messages->event->data =
			g_bytes_new(messages->bytes->data, MIN(size, EVENT_MOST_DATA));
	g_byte_array_unref(messages->bytes);
}

void strace_read_netlink_buffer(struct event *event, const char *buffer, uint64_t size)
{
	struct messages messages = { event, g_byte_array_new(), 0 };

	finish(&messages, add_buffer(&messages, buffer, size));
}

void strace_read_netlink_vector(struct event *event, const char *iovecs)
{
	struct messages messages = { event, g_byte_array_new(), 0 };
	bool whole = *iovecs++ == '[';
	struct span item;
	uint64_t size;

	while (whole && strace_next_item(&iovecs, &item)) {
		const char *base = strace_find_field(item.start, "iov_base");

		whole = base && strace_read_field(item.start, "iov_len", &size) &&
			add_buffer(&messages, base, size);
	}
	finish(&messages, whole);
}
