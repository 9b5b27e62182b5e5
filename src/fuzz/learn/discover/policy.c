#include "fuzz/learn/discover/policy.h"

#include <inttypes.h>
#include <linux/genetlink.h>

#define MAX_POLICIES 256
#define MAX_ATTRIBUTES 512
#define FEW_ATTRIBUTES 12 /* each is then there half of the time; of more, a few are drawn */
#define LONGEST_VALUE 64

/* Linux 6.7 added these. */
#define TYPE_SINT (NL_ATTR_TYPE_BITFIELD32 + 1)
#define TYPE_UINT (NL_ATTR_TYPE_BITFIELD32 + 2)

/* It takes the name of the model. */
#define TEMPLATES                                                                                  \
	"resource %1$s_netlink[fd]\n"                                                              \
	"socket$%1$s_netlink(domain const[16], type const[0x803], protocol const[16]) "            \
	"%1$s_netlink\n\n"                                                                         \
	"type %1$s_message[ID, FLAGS, COMMAND, VERSION, HEADER, BODY] {\n"                         \
	"\tlength\tlen[parent, int32]\n\tfamily\tID\n\tflags\tconst[FLAGS, int16]\n"               \
	"\tsequence\tconst[0, int32]\n\tport\tconst[0, int32]\n\tcommand\tconst[COMMAND, int8]\n"  \
	"\tversion\tconst[VERSION, int8]\n\treserved\tconst[0, int16]\n\theader\tHEADER\n"         \
	"\tbody\tBODY\n} [packed, align[4]]\n\n"                                                   \
	"type %1$s_attribute[TYPE, VALUE] {\n\tlength\toffsetof[end, int16]\n"                     \
	"\ttype\tTYPE\n\tvalue\tVALUE\n\tend\tvoid\n} [packed, align[4]]\n\n"

#define EACH_ATTRIBUTE(attribute, outer)                                                           \
	for (const struct nlattr *attribute = NULL; (attribute = next_inside(outer, attribute));)

struct policies {
	const char *model, *family;
	GPtrArray *attributes[MAX_POLICIES]; /* of struct nlattr; NULL if there is no such policy */
	int of_command[FAMILY_MAX_COMMANDS][2]; /* the index of that for do and for dump, plus 1 */
};

const struct nlmsghdr *policy_next_message(const GByteArray *bytes, const struct nlmsghdr *last)
{
	const size_t at =
		last ? (const uint8_t *)last - bytes->data + MNL_ALIGN(last->nlmsg_len) : 0;
	const struct nlmsghdr *next = at < bytes->len ? (const void *)(bytes->data + at) : NULL;

	return next && mnl_nlmsg_ok(next, bytes->len - at) && next->nlmsg_len <= bytes->len - at
		       ? next
		       : NULL;
}

static const struct nlattr *next_attribute(const void *start, size_t size,
					   const struct nlattr *last)
{
	const struct nlattr *next = last ? mnl_attr_next(last) : start;

	return mnl_attr_ok(next, (const char *)start + size - (const char *)next) ? next : NULL;
}

static const struct nlattr *next_inside(const struct nlattr *outer, const struct nlattr *last)
{
	return next_attribute(mnl_attr_get_payload(outer), mnl_attr_get_payload_len(outer), last);
}

static const struct nlattr *find_inside(const struct nlattr *outer, unsigned type)
{
	EACH_ATTRIBUTE(attribute, outer)
	if (mnl_attr_get_type(attribute) == type)
		return attribute;
	return NULL;
}

static const struct nlattr *find_in_message(const struct nlmsghdr *message, unsigned type)
{
	const size_t size = mnl_nlmsg_get_payload_len(message);

	if (message->nlmsg_type != GENL_ID_CTRL || size < GENL_HDRLEN)
		return NULL;
	for (const struct nlattr *attribute = NULL;
	     (attribute = next_attribute(mnl_nlmsg_get_payload_offset(message, GENL_HDRLEN),
					 size - GENL_HDRLEN, attribute));)
		if (mnl_attr_get_type(attribute) == type)
			return attribute;
	return NULL;
}

static uint64_t number_of(const struct nlattr *attribute, uint64_t otherwise)
{
	uint64_t value = 0;

	if (!attribute)
		return otherwise;
	memcpy(&value, mnl_attr_get_payload(attribute),
	       MIN(mnl_attr_get_payload_len(attribute), sizeof(value)));
	return value;
}

bool policy_read_family(const struct nlmsghdr *message, struct family *family)
{
	const struct nlattr *name = find_in_message(message, CTRL_ATTR_FAMILY_NAME);
	const struct nlattr *commands = find_in_message(message, CTRL_ATTR_OPS);

	if (!name || !commands)
		return false;
	*family = (struct family){
		.id = number_of(find_in_message(message, CTRL_ATTR_FAMILY_ID), 0),
		.version = (uint8_t)number_of(find_in_message(message, CTRL_ATTR_VERSION), 0),
		.header_size = (uint8_t)number_of(find_in_message(message, CTRL_ATTR_HDRSIZE), 0),
		.last_attribute =
			(uint8_t)number_of(find_in_message(message, CTRL_ATTR_MAXATTR), 0),
	};
	memcpy(family->name, mnl_attr_get_payload(name),
	       MIN(mnl_attr_get_payload_len(name), sizeof(family->name) - 1));
	g_strcanon(family->name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-. ", '_');
	EACH_ATTRIBUTE(command, commands)
	family->flags[(uint8_t)number_of(find_inside(command, CTRL_ATTR_OP_ID), 0)] |=
		number_of(find_inside(command, CTRL_ATTR_OP_FLAGS), 0);
	return true;
}

static void read_message(struct policies *policies, const struct nlmsghdr *message)
{
	const struct nlattr *of_commands = find_in_message(message, CTRL_ATTR_OP_POLICY);
	const struct nlattr *rules = find_in_message(message, CTRL_ATTR_POLICY);

	if (of_commands)
		EACH_ATTRIBUTE(command, of_commands)
	for (int dumps = 0; dumps < 2; dumps++)
		policies->of_command[(uint8_t)mnl_attr_get_type(command)][dumps] =
			(number_of(find_inside(command, CTRL_ATTR_POLICY_DO + dumps), -1) + 1) %
			MAX_POLICIES;
	if (!rules)
		return;
	EACH_ATTRIBUTE(policy, rules)
	{
		GPtrArray **attributes =
			&policies->attributes[mnl_attr_get_type(policy) % MAX_POLICIES];

		EACH_ATTRIBUTE(attribute, policy)
		{
			*attributes = *attributes ?: g_ptr_array_new();
			if ((*attributes)->len < MAX_ATTRIBUTES)
				g_ptr_array_add(*attributes, (void *)attribute);
		}
	}
}

static void add_integer(GString *out, const struct nlattr *rule, unsigned bits)
{
	const uint64_t all = UINT64_MAX >> (64 - bits);
	const uint64_t least = number_of(find_inside(rule, NL_POLICY_TYPE_ATTR_MIN_VALUE_U), 0);
	const uint64_t most =
		number_of(find_inside(rule, NL_POLICY_TYPE_ATTR_MAX_VALUE_U),
			  number_of(find_inside(rule, NL_POLICY_TYPE_ATTR_MASK), all));

	g_string_append_printf(out, "int%u", bits);
	if (least <= most && most <= all >> 1)
		g_string_append_printf(out, "[%" PRIu64 ":%" PRIu64 "]", least, most);
}

static void add_bytes(GString *out, const struct nlattr *rule)
{
	const uint16_t least = number_of(find_inside(rule, NL_POLICY_TYPE_ATTR_MIN_LENGTH), 0);
	const uint16_t most =
		number_of(find_inside(rule, NL_POLICY_TYPE_ATTR_MAX_LENGTH), UINT16_MAX);

	g_string_append_printf(out, "array[int8, %u:%u]", least,
			       CLAMP(most, least, least + LONGEST_VALUE));
}

/* A policy may hold itself, which a description allows only through an array that can be empty. */
static void add_policy_name(const struct policies *policies, GString *out, uint64_t index,
			    bool is_nested)
{
	const GPtrArray *attributes = index < MAX_POLICIES ? policies->attributes[index] : NULL;

	if (!attributes)
		g_string_append_printf(out, "array[%s_any, 0:6]", policies->family);
	else if (attributes->len > FEW_ATTRIBUTES || is_nested)
		g_string_append_printf(out, "array[%s_policy%" PRIu64 ", 0:%d]", policies->family,
				       index,
				       attributes->len > FEW_ATTRIBUTES ? FEW_ATTRIBUTES : 1);
	else
		g_string_append_printf(out, "%s_policy%" PRIu64, policies->family, index);
}

static void add_value(const struct policies *policies, GString *out, const struct nlattr *rule,
		      uint64_t type)
{
	const uint64_t inner = number_of(find_inside(rule, NL_POLICY_TYPE_ATTR_POLICY_IDX), -1);

	if (type >= NL_ATTR_TYPE_U8 && type <= NL_ATTR_TYPE_S64) {
		add_integer(out, rule, 8 << (type - NL_ATTR_TYPE_U8) % 4);
	} else if (type == TYPE_SINT || type == TYPE_UINT) {
		add_integer(out, rule, 32);
	} else if (type == NL_ATTR_TYPE_NESTED) {
		add_policy_name(policies, out, inner, true);
	} else if (type == NL_ATTR_TYPE_NESTED_ARRAY) {
		g_string_append_printf(out, "array[%s_attribute[const[%d, int16], ",
				       policies->model, NLA_F_NESTED);
		add_policy_name(policies, out, inner, true);
		g_string_append(out, "], 0:3]");
	} else if (type == NL_ATTR_TYPE_BINARY) {
		add_bytes(out, rule);
	} else {
		g_string_append(out, type == NL_ATTR_TYPE_FLAG         ? "void"
				     : type == NL_ATTR_TYPE_BITFIELD32 ? "array[int32, 2]"
								       : "string");
	}
}

static void add_policy(const struct policies *policies, GString *out, unsigned index)
{
	const GPtrArray *attributes = policies->attributes[index];
	const bool is_few = attributes->len <= FEW_ATTRIBUTES;

	g_string_append_printf(out, "%s_policy%u %c\n", policies->family, index,
			       is_few ? '{' : '[');
	for (unsigned i = 0; i < attributes->len; i++) {
		const struct nlattr *rule = attributes->pdata[i];
		const uint64_t type = number_of(find_inside(rule, NL_POLICY_TYPE_ATTR_TYPE), 0);
		const bool is_nested =
			type == NL_ATTR_TYPE_NESTED || type == NL_ATTR_TYPE_NESTED_ARRAY;

		g_string_append_printf(out, "\tattribute%u\t%s%s_attribute[const[%#x, int16], ",
				       i + 1, is_few ? "optional[" : "", policies->model,
				       mnl_attr_get_type(rule) | (is_nested ? NLA_F_NESTED : 0));
		add_value(policies, out, rule, type);
		g_string_append(out, is_few ? "]]\n" : "]\n");
	}
	g_string_append(out, is_few ? "} [packed]\n\n" : "] [varlen]\n\n");
}

static void add_command(const struct policies *policies, GString *out, const struct family *family,
			unsigned command, bool dumps)
{
	g_string_append_printf(out,
			       "write$%1$s_%2$s%3$u(fd %4$s_netlink, message ptr[in, %4$s_message["
			       "%1$s_id, %5$#x, %3$u, %6$u, array[int32, %7$u], ",
			       policies->family, dumps ? "dump" : "command", command,
			       policies->model, NLM_F_REQUEST | (dumps ? NLM_F_DUMP : 0),
			       family->version, MNL_ALIGN(family->header_size) / MODEL_WORD);
	add_policy_name(policies, out, policies->of_command[command][dumps] - 1, false);
	g_string_append(out, "]], size bytesize[message])\n");
}

void policy_describe(struct model *model, const struct family *family, const GByteArray *dump)
{
	g_autofree struct policies *policies = g_new0(struct policies, 1);
	GString *out = model->netlink;

	policies->model = model->name;
	policies->family = model_identifier(model, "%s_family", family->name);
	for (const struct nlmsghdr *message = NULL; (message = policy_next_message(dump, message));)
		read_message(policies, message);
	if (!out->len)
		g_string_append_printf(out, TEMPLATES, model->name);
	g_string_append_printf(
		out,
		"resource %1$s_id[int16]\n"
		"syz_genetlink_get_family_id$%1$s(name ptr[in, string[\"%2$s\"]], fd %3$s_netlink) "
		"%1$s_id\n"
		"type %1$s_any %3$s_attribute[int16[0:%4$u], array[int32, 0:2]]\n",
		policies->family, family->name, model->name, MAX(family->last_attribute, 16));
	for (unsigned command = 0; command < FAMILY_MAX_COMMANDS; command++) {
		if (family->flags[command] & GENL_CMD_CAP_DO)
			add_command(policies, out, family, command, false);
		if (family->flags[command] & GENL_CMD_CAP_DUMP)
			add_command(policies, out, family, command, true);
	}
	g_string_append_c(out, '\n');
	for (unsigned i = 0; i < MAX_POLICIES; i++)
		if (policies->attributes[i])
			add_policy(policies, out, i);
	for (unsigned i = 0; i < MAX_POLICIES; i++)
		g_clear_pointer(&policies->attributes[i], g_ptr_array_unref);
	model->changes++;
}
