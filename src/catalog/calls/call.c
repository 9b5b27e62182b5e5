#include "catalog/calls/call.h"

#include "arch/arch.h"
#include "catalog/parse/constant.h"
#include "catalog/types/typing.h"
#include "wire/program.h"

#include <string.h>

#define PSEUDO_CALL_PREFIX "syz_"
#define NUMBER_PREFIX "__NR_"
#define LONGEST_CHILD_MS 10000

/* A call whose attributes are being read. */
struct draft {
	struct compiler *c;
	struct call *call;
	GPtrArray *groups, *modules;
};

static bool add_name(struct draft *draft, GPtrArray *names, const char *name)
{
	if (!g_ptr_array_find(names, name, NULL))
		g_ptr_array_add(names, (void *)name);
	return compiler_spend(draft->c, draft->call->holder->position, names->len);
}

static bool add_names(struct draft *draft, GPtrArray *names, const char *const *more)
{
	for (; *more; more++)
		if (!add_name(draft, names, *more))
			return false;
	return true;
}

static bool read_names(struct draft *draft, const struct expr *attribute, GPtrArray *names,
		       const char *what)
{
	for (unsigned i = 0; i < attribute->arg_count; i++) {
		const char *name = expr_label(attribute->args[i]);

		if (!name)
			return refuse(draft->c, expr_position(attribute->args[i]),
				      "expected the name of a %s", what);
		if (!add_name(draft, names, name))
			return false;
	}
	return true;
}

static bool read_groups(struct draft *draft, const struct expr *attribute)
{
	return read_names(draft, attribute, draft->groups, "group");
}

static bool read_modules(struct draft *draft, const struct expr *attribute)
{
	return read_names(draft, attribute, draft->modules, "module");
}

static bool read_forks(struct draft *draft, const struct expr *attribute)
{
	struct syscall *syscall = draft->call->syscall;
	uint64_t ms = 0;

	if (attribute->arg_count && !constant_of_expr(draft->c, attribute->args[0], &ms))
		return false;
	syscall->forks = true;
	syscall->child_ms = MIN(ms, LONGEST_CHILD_MS);
	syscall->leaves |= WIRE_LEAVES_PROCESS; /* its children go with it */
	return true;
}

static bool read_leaves(struct draft *draft, const struct expr *attribute)
{
	static const char *const names[] = {
		"files",   "mappings", "signals", "queues",  "process", "tap",
		"network", "mounts",   "pins",    "lockers", NULL,
	};
	static const unsigned bits[] = {
		WIRE_LEAVES_FILES,   WIRE_LEAVES_MAPPINGS,
		WIRE_LEAVES_SIGNALS, WIRE_LEAVES_QUEUES,
		WIRE_LEAVES_PROCESS, WIRE_LEAVES_TAP,
		WIRE_LEAVES_NETWORK, WIRE_LEAVES_MOUNTS | WIRE_LEAVES_PROCESS,
		WIRE_LEAVES_PINS,    WIRE_LEAVES_LOCKERS,
	};

	for (unsigned i = 0; i < attribute->arg_count; i++) {
		int index = expr_choose_word(draft->c, attribute->args[i], "leftover", names);

		if (index < 0)
			return false;
		draft->call->syscall->leaves |= bits[index];
	}
	return true;
}

static bool read_cleanup(struct draft *draft, const struct expr *attribute)
{
	draft->call->cleanup = attribute;
	return true;
}

static bool read_no_generate(struct draft *draft, const struct expr *attribute G_GNUC_UNUSED)
{
	draft->call->syscall->no_generate = true;
	return true;
}

static bool read_no_minimize(struct draft *draft, const struct expr *attribute G_GNUC_UNUSED)
{
	draft->call->syscall->no_minimize = true;
	return true;
}

/* The index of the argument that @expr names, or -1. */
static int find_argument(const struct draft *draft, const struct expr *expr)
{
	const struct decl *decl = draft->call->holder->decl;

	for (size_t i = 0; i < MIN(decl->member_count, WIRE_MAX_ARGS); i++)
		if (expr_is(expr, decl->members[i].name.symbol->text))
			return i;
	return -1;
}

static bool set_returns(struct draft *draft, const struct expr *attribute, struct returns returns)
{
	if (draft->call->returns)
		return refuse(draft->c, expr_position(attribute),
			      "a call has one returns or ignore_return; keep one of them");
	draft->call->returns = attribute;
	draft->call->syscall->returns = returns;
	return true;
}

static bool read_returns(struct draft *draft, const struct expr *attribute)
{
	const struct expr *bound = attribute->args[0];
	int index = find_argument(draft, bound);
	uint64_t least, most;

	if (index >= 0)
		return set_returns(draft, attribute,
				   (struct returns){ .kind = RETURNS_ARGUMENT, .arg = index });
	if (!constant_range(draft->c, bound, &least, &most))
		return false;
	if (least > INT64_MAX || most > INT64_MAX)
		return refuse(draft->c, expr_position(bound),
			      "a negative value is an error; list only what a success returns");
	if (least > most)
		return refuse(draft->c, expr_position(bound),
			      "this range runs backwards; write MIN:MAX");
	return set_returns(draft, attribute,
			   (struct returns){ .kind = RETURNS_RANGE, .least = least, .most = most });
}

static bool read_ignore_return(struct draft *draft, const struct expr *attribute)
{
	return set_returns(draft, attribute, (struct returns){ .kind = RETURNS_OPAQUE });
}

static bool read_sentinel(struct draft *draft, const struct expr *attribute)
{
	draft->call->sentinel = attribute;
	draft->call->syscall->sentinel = true;
	return true;
}

static bool read_privileged(struct draft *draft, const struct expr *attribute G_GNUC_UNUSED)
{
	draft->call->syscall->privileged = true;
	return true;
}

static bool read_writes_later(struct draft *draft, const struct expr *attribute G_GNUC_UNUSED)
{
	draft->call->syscall->writes_later = true;
	return true;
}

static bool read_releases(struct draft *draft, const struct expr *attribute)
{
	int index = attribute->arg_count ? find_argument(draft, attribute->args[0]) : 0;

	if (index < 0)
		return refuse(draft->c, expr_position(attribute->args[0]),
			      "expected the name of one of the call's arguments");
	draft->call->syscall->releases |= attribute->arg_count ? 1u << index : RELEASES_ANY;
	return true;
}

/* Those with no function steer parts of syzkaller that we do not have. */
static const struct attribute {
	const char *name;
	bool (*read)(struct draft *draft, const struct expr *attribute);
	unsigned min_args, max_args;
	const char *form;
} attributes[] = {
	{ "leaves", read_leaves, 1, UINT_MAX, "leaves[files, ...]" },
	{ "groups", read_groups, 1, UINT_MAX, "groups[name, ...]" },
	{ "modules", read_modules, 1, UINT_MAX, "modules[name, ...]" },
	{ "forks", read_forks, 0, 1, "forks or forks[MILLISECONDS]" },
	{ .name = "cleanup", .read = read_cleanup },
	{ .name = "disabled", .read = read_no_generate },
	{ .name = "no_generate", .read = read_no_generate },
	/* It marks calls that harm a guest which is not restored after each program. */
	{ .name = "snapshot", .read = read_no_generate },
	{ .name = "no_minimize", .read = read_no_minimize },
	{ "returns", read_returns, 1, 1, "returns[VALUE], returns[MIN:MAX] or returns[ARGUMENT]" },
	{ .name = "ignore_return", .read = read_ignore_return },
	{ .name = "sentinel", .read = read_sentinel },
	{ .name = "privileged", .read = read_privileged },
	{ .name = "writes_later", .read = read_writes_later },
	{ "releases", read_releases, 0, 1, "releases or releases[ARGUMENT]" },
	{ "timeout", NULL, 1, 1, "timeout[MILLISECONDS]" },
	{ "prog_timeout", NULL, 1, 1, "prog_timeout[MILLISECONDS]" },
	{ "fsck", NULL, 0, 1, "fsck[\"command\"]" },
	{ .name = "breaks_returns" },
	{ .name = "no_squash" },
	{ .name = "remote_cover" },
	{ .name = "kfuzz_test" },
	{ .name = "automatic" },
	{ .name = "automatic_helper" },
};

static bool read_attribute(struct draft *draft, const struct expr *expr)
{
	const char *names[G_N_ELEMENTS(attributes) + 1] = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
		names[i] = attributes[i].name;

	int index = expr_choose(draft->c, expr, "call attribute", names);
	if (index < 0)
		return false;

	const struct attribute *row = &attributes[index];
	return expr_check_form(draft->c, expr, row->min_args, row->max_args,
			       row->form ?: row->name) &&
	       (!row->read || row->read(draft, expr));
}

static bool read_attributes(struct compiler *c, const struct decl *decl, struct call *call)
{
	g_autoptr(GPtrArray) groups = g_ptr_array_new(), modules = g_ptr_array_new();
	struct draft draft = { c, call, groups, modules };

	if (!add_names(&draft, groups, decl->position.source->groups) ||
	    !add_names(&draft, modules, decl->position.source->modules))
		return false;
	for (size_t i = 0; i < decl->attributes.count; i++)
		if (!read_attribute(&draft, decl->attributes.items[i]))
			return false;
	call->syscall->groups = arena_list(c->output, groups);
	call->syscall->modules = arena_list(c->output, modules);
	return true;
}

static const struct pseudo_call {
	const char *name, *stands_for;
} pseudo_calls[] = {
#define PSEUDO_CALL(name, stands_for) { #name, #stands_for },
#include "guest/pseudo/calls.inc"
};

/* Fails, with no error, for one that the agent lacks. */
static bool set_pseudo(struct syscall *syscall)
{
	for (size_t i = 0; i < G_N_ELEMENTS(pseudo_calls); i++) {
		if (!g_str_equal(pseudo_calls[i].name, syscall->call_name))
			continue;
		syscall->pseudo = i + 1;
		syscall->number = abi_find(syscall->arch == ARCH_32 ? ABI_COMPAT : ABI_NATIVE,
					   pseudo_calls[i].stands_for);
	}
	return syscall->pseudo;
}

static bool set_number(struct compiler *c, const struct decl *decl, struct syscall *syscall)
{
	if (g_str_has_prefix(syscall->name, PSEUDO_CALL_PREFIX))
		return set_pseudo(syscall);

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
			if (holder_of(type->record.fields[i].type) ||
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
	if (member->attributes.count || member->conditional)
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
	struct site site = { .holder = call->holder, .in_register = true };
	struct field *args = arena_new(c->output, struct field, decl->member_count);
	struct syscall *syscall = call->syscall;
	bool usable = true;

	if (decl->member_count > WIRE_MAX_ARGS)
		return refuse(c, decl->members[WIRE_MAX_ARGS].name.position,
			      "a system call has at most %u arguments", WIRE_MAX_ARGS);
	for (size_t i = 0; i < decl->member_count && !c->error; i++)
		usable &= compile_argument(c, site, &decl->members[i], &args[i]);
	if (!usable)
		return false;
	syscall->args = call->holder->type.record.fields = args;
	syscall->arg_count = call->holder->type.record.count = decl->member_count;
	if (!decl->type)
		return true;
	syscall->ret = typing_compile(c, site, decl->type);
	if (syscall->ret && (syscall->ret->kind != TYPE_RESOURCE || !fits_register(syscall->ret)))
		return refuse(c, expr_position(decl->type),
			      "a call can only return a resource; leave other results out");
	return syscall->ret;
}

/* The part of the oracles' attributes that depends on the signature. */
static bool settle_answers(struct compiler *c, const struct call *call)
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

	call->holder = holder_new(c, decl, decl->position);
	call->syscall = arena_new(c->output, struct syscall, 1);
	call->syscall->name = name;
	call->syscall->arch = c->arch;
	call->syscall->call_name = symbols_intern(&c->symbols, name, strcspn(name, "$"))->text;
	g_ptr_array_add(c->calls, call);

	call->has_number = read_attributes(c, decl, call) && !decl->position.source->foreign &&
			   set_number(c, decl, call->syscall);
	return (call->has_number && compile_signature(c, decl, call) && settle_answers(c, call)) ||
	       holder_recover(c, call->holder);
}
