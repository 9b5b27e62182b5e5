#include "catalog/calls/call.h"

#include "arch/arch.h"
#include "catalog/parse/constant.h"
#include "catalog/types/typing.h"
#include "wire/program.h"

#include <string.h>
#include <sys/socket.h>

#define PSEUDO_CALL_PREFIX "syz_"
#define NUMBER_PREFIX "__NR_"
#define LONGEST_CHILD_MS 10000

/* A call whose attributes are being read. */
struct reader {
	struct compiler *c;
	struct call *call;
	GPtrArray *groups, *modules;
};

static bool add_name(struct reader *reader, GPtrArray *names, const char *name)
{
	if (!g_ptr_array_find(names, name, NULL))
		g_ptr_array_add(names, (void *)name);
	return compiler_spend(reader->c, reader->call->composite->position, names->len);
}

static bool add_names(struct reader *reader, GPtrArray *names, const char *const *more)
{
	for (; *more; more++)
		if (!add_name(reader, names, *more))
			return false;
	return true;
}

static bool read_names(struct reader *reader, const struct expr *attribute, GPtrArray *names,
		       const char *what)
{
	for (unsigned i = 0; i < attribute->arg_count; i++) {
		const char *name = expr_label(attribute->args[i]);

		if (!name)
			return refuse(reader->c, expr_position(attribute->args[i]),
				      "expected the name of a %s", what);
		if (!add_name(reader, names, name))
			return false;
	}
	return true;
}

static bool read_groups(struct reader *reader, const struct expr *attribute)
{
	return read_names(reader, attribute, reader->groups, "group");
}

static bool read_modules(struct reader *reader, const struct expr *attribute)
{
	return read_names(reader, attribute, reader->modules, "module");
}

static bool read_forks(struct reader *reader, const struct expr *attribute)
{
	struct syscall *syscall = reader->call->syscall;
	uint64_t ms = 0;

	if (attribute->arg_count && !constant_of_expr(reader->c, attribute->args[0], &ms))
		return false;
	syscall->forks = true;
	syscall->child_ms = MIN(ms, LONGEST_CHILD_MS);
	syscall->leaves |= WIRE_LEAVES_PROCESS; /* its children go with it */
	return true;
}

static bool read_timeout(struct reader *reader, const struct expr *attribute)
{
	uint64_t ms;

	if (!constant_of_expr(reader->c, attribute->args[0], &ms))
		return false;
	reader->call->syscall->timeout_ms = MIN(ms, WIRE_MAX_TIMEOUT_MS);
	return true;
}

static bool read_leaves(struct reader *reader, const struct expr *attribute)
{
	static const char *const names[] = {
		"files",  "mappings", "signals", "queues", "process", "tap", "network",
		"mounts", "pins",     "lockers", "radios", "modules", NULL,
	};
	static const unsigned bits[] = {
		WIRE_LEAVES_FILES,
		WIRE_LEAVES_MAPPINGS,
		WIRE_LEAVES_SIGNALS,
		WIRE_LEAVES_QUEUES,
		WIRE_LEAVES_PROCESS,
		WIRE_LEAVES_TAP,
		WIRE_LEAVES_NETWORK,
		WIRE_LEAVES_MOUNTS | WIRE_LEAVES_PROCESS,
		WIRE_LEAVES_PINS,
		WIRE_LEAVES_LOCKERS,
		WIRE_LEAVES_RADIOS | WIRE_LEAVES_NETWORK,
		WIRE_LEAVES_MODULES,
	};

	for (unsigned i = 0; i < attribute->arg_count; i++) {
		int index = expr_choose_word(reader->c, attribute->args[i], "leftover", names);

		if (index < 0)
			return false;
		reader->call->syscall->leaves |= bits[index];
	}
	return true;
}

static bool read_cleanup(struct reader *reader, const struct expr *attribute)
{
	reader->call->cleanup = attribute;
	return true;
}

/* The index of the argument that @expr names, or -1. */
static int find_argument(const struct reader *reader, const struct expr *expr)
{
	const struct decl *decl = reader->call->composite->decl;

	for (size_t i = 0; i < MIN(decl->member_count, WIRE_MAX_ARGS); i++)
		if (expr_is(expr, decl->members[i].name.symbol->text))
			return i;
	return -1;
}

static bool set_returns(struct reader *reader, const struct expr *attribute, struct returns returns)
{
	if (reader->call->returns)
		return refuse(reader->c, expr_position(attribute),
			      "a call has one returns or ignore_return; keep one of them");
	reader->call->returns = attribute;
	reader->call->syscall->returns = returns;
	return true;
}

static bool read_returns(struct reader *reader, const struct expr *attribute)
{
	const struct expr *bound = attribute->args[0];
	int index = find_argument(reader, bound);
	uint64_t least, most;

	if (index >= 0)
		return set_returns(reader, attribute,
				   (struct returns){ .kind = RETURNS_ARGUMENT, .arg = index });
	if (!constant_range(reader->c, bound, &least, &most))
		return false;
	if (least > INT64_MAX || most > INT64_MAX)
		return refuse(reader->c, expr_position(bound),
			      "a negative value is an error; list only what a success returns");
	if (least > most)
		return refuse(reader->c, expr_position(bound),
			      "this range runs backwards; write MIN:MAX");
	return set_returns(reader, attribute,
			   (struct returns){ .kind = RETURNS_RANGE, .least = least, .most = most });
}

static bool read_ignore_return(struct reader *reader, const struct expr *attribute)
{
	return set_returns(reader, attribute, (struct returns){ .kind = RETURNS_OPAQUE });
}

static bool read_sentinel(struct reader *reader, const struct expr *attribute)
{
	reader->call->sentinel = attribute;
	reader->call->syscall->sentinel = true;
	return true;
}

static bool read_releases(struct reader *reader, const struct expr *attribute)
{
	int index = attribute->arg_count ? find_argument(reader, attribute->args[0]) : 0;

	if (index < 0)
		return refuse(reader->c, expr_position(attribute->args[0]),
			      "expected the name of one of the call's arguments");
	reader->call->syscall->releases |= attribute->arg_count ? 1u << index : RELEASES_ANY;
	return true;
}

#define FLAG(word, member)                                                                         \
	{                                                                                          \
		.name = word, .flag = offsetof(struct syscall, member)                             \
	}

/* Those with neither a function nor a flag are for parts of syzkaller that we do not have. */
static const struct attribute {
	const char *name;
	bool (*read)(struct reader *reader, const struct expr *attribute);
	unsigned min_args, max_args;
	const char *form;
	size_t flag; /* if not 0, the offset of the bool in struct syscall that it sets */
} attributes[] = {
	{ "leaves", read_leaves, 1, UINT_MAX, .form = "leaves[files, ...]" },
	{ "groups", read_groups, 1, UINT_MAX, .form = "groups[name, ...]" },
	{ "modules", read_modules, 1, UINT_MAX, .form = "modules[name, ...]" },
	{ "forks", read_forks, 0, 1, .form = "forks or forks[MILLISECONDS]" },
	{ .name = "cleanup", .read = read_cleanup },
	FLAG("disabled", no_generate),
	FLAG("no_generate", no_generate),
	/* It marks calls that harm a guest which is not restored after each program. */
	FLAG("snapshot", no_generate),
	FLAG("no_minimize", no_minimize),
	FLAG("no_ack", no_ack),
	FLAG("damages_disk", damages_disk),
	{ "returns", read_returns, 1, 1,
	  .form = "returns[VALUE], returns[MIN:MAX] or returns[ARGUMENT]" },
	{ .name = "ignore_return", .read = read_ignore_return },
	{ .name = "sentinel", .read = read_sentinel },
	FLAG("privileged", privileged),
	FLAG("writes_later", writes_later),
	{ "releases", read_releases, 0, 1, .form = "releases or releases[ARGUMENT]" },
	FLAG("remote_cover", remote_cover),
	{ "timeout", read_timeout, 1, 1, .form = "timeout[MILLISECONDS]" },
	{ "prog_timeout", NULL, 1, 1, .form = "prog_timeout[MILLISECONDS]" },
	{ "fsck", NULL, 0, 1, .form = "fsck[\"command\"]" },
	{ .name = "breaks_returns" },
	{ .name = "no_squash" },
	{ .name = "kfuzz_test" },
	{ .name = "automatic" },
	{ .name = "automatic_helper" },
};

static bool read_attribute(struct reader *reader, const struct expr *expr)
{
	const char *names[G_N_ELEMENTS(attributes) + 1] = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
		names[i] = attributes[i].name;

	int index = expr_choose(reader->c, expr, "call attribute", names);
	if (index < 0)
		return false;

	const struct attribute *row = &attributes[index];
	if (row->flag)
		G_STRUCT_MEMBER(bool, reader->call->syscall, row->flag) = true;
	return expr_check_form(reader->c, expr, row->min_args, row->max_args,
			       row->form ?: row->name) &&
	       (!row->read || row->read(reader, expr));
}

static bool read_attributes(struct compiler *c, const struct decl *decl, struct call *call)
{
	g_autoptr(GPtrArray) groups = g_ptr_array_new(), modules = g_ptr_array_new();
	struct reader reader = { c, call, groups, modules };

	if (!add_names(&reader, groups, decl->position.source->groups) ||
	    !add_names(&reader, modules, decl->position.source->modules))
		return false;
	for (size_t i = 0; i < decl->attributes.count; i++)
		if (!read_attribute(&reader, decl->attributes.items[i]))
			return false;
	call->syscall->remote_cover |= decl->position.source->remote_cover;
	call->syscall->groups = arena_list(c->output, groups);
	call->syscall->modules = arena_list(c->output, modules);
	return true;
}

static const struct pseudo_call {
	const char *name, *stands_for;
	bool does_more;
} pseudo_calls[] = {
#define PSEUDO_CALL(name, stands_for, does_more) { #name, #stands_for, does_more },
#include "guest/pseudo/calls.inc"
};

/* Fails, with no error, for one that the agent lacks. */
static bool set_pseudo(struct syscall *syscall, const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(pseudo_calls); i++) {
		if (!g_str_equal(pseudo_calls[i].name, name))
			continue;
		syscall->pseudo = i + 1;
		syscall->does_more = pseudo_calls[i].does_more;
		syscall->pseudo_name = pseudo_calls[i].name;
		syscall->number = abi_find(syscall->arch == ARCH_32 ? ABI_COMPAT : ABI_NATIVE,
					   pseudo_calls[i].stands_for);
	}
	return syscall->pseudo;
}

static bool set_number(struct compiler *c, const struct decl *decl, struct syscall *syscall)
{
	if (set_pseudo(syscall, syscall->call_name) ||
	    g_str_has_prefix(syscall->name, PSEUDO_CALL_PREFIX))
		return syscall->pseudo;

	g_autofree char *name = g_strconcat(NUMBER_PREFIX, syscall->call_name, NULL);
	struct symbol *symbol = compiler_intern(c, name);
	uint64_t number;

	if (!constant_lookup(c, symbol, decl->position, &number))
		return false;
	if (number > UINT32_MAX)
		return refuse(c, decl->position, "%s does not fit in 32 bits; correct it", name);
	syscall->number = number;
	return true;
}

static bool fits_register(const struct type *type)
{
	if (type->kind == TYPE_UNION) {
		for (size_t i = 0; i < type->record.count; i++)
			if (composite_of(type->record.fields[i].type) ||
			    !fits_register(type->record.fields[i].type))
				return false;
		return !type->varlen && type->size <= sizeof(uint64_t);
	}
	if (type_is_number(type))
		return type->kind != TYPE_CSUM && !type->bit_length &&
		       type->format <= FORMAT_BIG_ENDIAN;
	return type->kind == TYPE_PTR || type->kind == TYPE_VMA;
}

static bool compile_argument(struct compiler *c, struct site site, const struct member *member,
			     struct field *arg)
{
	if (member->attributes.count || member->condition.count)
		return refuse(c, member->name.position,
			      "an argument has no attributes; put the direction on a pointer");
	*arg = (struct field){ .name = member->name.symbol->text,
			       .type = typing_compile(c, site, member->type),
			       .dir = DIR_IN };
	if (arg->type && !fits_register(arg->type))
		return refuse(
			c, expr_position(member->type),
			"this type cannot be passed in a register; put it behind ptr[in, ...]");
	return arg->type;
}

static bool compile_signature(struct compiler *c, const struct decl *decl, struct call *call)
{
	struct site site = { .composite = call->composite, .in_register = true };
	struct field *args = arena_new(c->output, struct field, decl->member_count);
	struct syscall *syscall = call->syscall;
	const unsigned most = syscall->pseudo ? WIRE_MAX_ARGS : WIRE_MAX_SYSCALL_ARGS;
	bool usable = true;

	if (decl->member_count > most)
		return refuse(c, decl->members[most].name.position, "a %s has at most %u arguments",
			      syscall->pseudo ? "pseudo-call" : "system call", most);
	for (size_t i = 0; i < decl->member_count && !c->error; i++)
		usable &= compile_argument(c, site, &decl->members[i], &args[i]);
	if (!usable)
		return false;
	syscall->args = call->composite->type.record.fields = args;
	syscall->arg_count = call->composite->type.record.count = decl->member_count;
	/* syzkaller's descriptions of these take for granted that there is a controller. */
	if (g_str_equal(syscall->call_name, "syz_init_net_socket") && syscall->arg_count &&
	    args->type->kind == TYPE_CONST && args->type->constant.value == AF_BLUETOOTH)
		set_pseudo(syscall, "bluetooth_init_net_socket");
	if (!decl->type)
		return true;
	syscall->ret = typing_compile(c, site, decl->type);
	if (syscall->ret && (syscall->ret->kind != TYPE_RESOURCE || !fits_register(syscall->ret)))
		return refuse(c, expr_position(decl->type),
			      "a call can only return a resource; leave other results out");
	return syscall->ret;
}

/* The part of the oracles' attributes that depends on the signature. */
static bool check_oracle_attributes(struct compiler *c, const struct call *call)
{
	struct syscall *syscall = call->syscall;
	struct returns *returns = &syscall->returns;

	if (returns->kind == RETURNS_ANY && syscall->ret &&
	    resource_is_descriptor(syscall->ret->resource))
		*returns = (struct returns){ .kind = RETURNS_RANGE, .most = INT32_MAX };
	for (size_t i = 0; i < syscall->arg_count; i++) {
		enum type_kind kind = syscall->args[i].type->kind;

		if (returns->kind == RETURNS_ARGUMENT && returns->arg == i && kind > TYPE_LEN)
			return refuse(c, expr_position(call->returns->args[0]),
				      "this argument is no count; name a length or an integer");
		if (call->sentinel && kind != TYPE_CONST && kind != TYPE_RESOURCE)
			return refuse(c, expr_position(call->sentinel),
				      "a sentinel takes only consts and resources, and \"%s\" is "
				      "neither",
				      syscall->args[i].name);
	}
	return true;
}

bool call_compile(struct compiler *c, const struct decl *decl)
{
	struct call *call = arena_new(&c->scratch, struct call, 1);
	const char *name = decl->name->text;

	call->composite = composite_new(c, decl, decl->position);
	call->syscall = arena_new(c->output, struct syscall, 1);
	call->syscall->name = name;
	call->syscall->arch = c->arch;
	call->syscall->call_name = symbols_intern(&c->symbols, name, strcspn(name, "$"))->text;
	g_ptr_array_add(c->calls, call);

	call->has_number = read_attributes(c, decl, call) && !decl->position.source->foreign &&
			   set_number(c, decl, call->syscall);
	return (call->has_number && compile_signature(c, decl, call) &&
		check_oracle_attributes(c, call)) ||
	       composite_recover(c, call->composite);
}
