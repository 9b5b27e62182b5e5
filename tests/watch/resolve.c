/* The resolver, on the make-believe kernel and module of fixture.c. */
#include "asking.h"
#include "base/failure.h"
#include "base/folder.h"
#include "base/tool.h"
#include "fixture.h"
#include "kernel/files/unpack.h"

#include <bpf/btf.h>
#include <string.h>

#define SEED 5
#define ROUNDS 50
#define FUNCTIONS                                                                                  \
	"knock knock.cold vault_open after_pair after_spill after_triple gives_triple variadic "   \
	"shadowed twin twin cloned.isra.0 in_assembly"

/* $1 is the source. distilled.btf and distilled.base are there already. */
static const char build_script[] =
	"gcc -g -fno-eliminate-unused-debug-types -c \"$1\" -o bare.o\n"
	"gcc -g -DMODULE -c \"$1\" -o dwarf.o\n"
	"pahole --btf_encode_detached=kernel.btf bare.o\n"
	"pahole --btf_encode_detached=split.btf --btf_base=kernel.btf dwarf.o\n"
	"objcopy --add-section .BTF=kernel.btf bare.o kernel.o\n"
	"objcopy -g dwarf.o stripped.o\n"
	"objcopy --add-section .BTF=split.btf stripped.o split.o\n"
	"objcopy --add-section .BTF=\"$1\" stripped.o damaged.o\n"
	"objcopy --add-section .BTF=distilled.btf --add-section .BTF.base=distilled.base "
	"stripped.o distilled.o\n";

static FolderDraft *folder;

struct world {
	struct kernel kernel;
	struct module module;
	GPtrArray *modules;
	struct textmap *map;
	struct resolver *resolver;
};

static void write_btf(const char *name, struct btf *btf)
{
	uint32_t size;
	const void *data = btf__raw_data(btf, &size);

	g_assert_true(folder_write(folder, name, data, size, NULL));
}

/* As pahole 1.28 would: the base has only the name and size of each of the kernel's structs. */
static void write_distilled(void)
{
	struct btf *base = btf__new_empty();
	int leaf = btf__add_struct(base, "leaf", sizeof(struct leaf));
	struct btf *split = btf__new_empty_split(base);
	int pointer = btf__add_ptr(split, leaf), prototype = btf__add_func_proto(split, 0);

	btf__add_func_param(split, "leaf", pointer);
	btf__add_func(split, "dial_turn", BTF_FUNC_GLOBAL, prototype);
	write_btf("distilled.base", base);
	write_btf("distilled.btf", split);
	btf__free(split);
	btf__free(base);
}

static struct object *open_object(const char *name)
{
	g_autofree char *path = g_strdup_printf("%s/%s.o", folder, name);
	g_autoptr(GBytes) bytes = unpack_map(path, NULL);

	return object_new(bytes);
}

static struct world *world_new(const char *kernel, const char *module, GError **err)
{
	struct world *world = g_new0(struct world, 1);
	struct object *object = open_object(module);

	world->kernel = (struct kernel){ .path = "image", .vmlinux = open_object(kernel) };
	world->module = (struct module){ "dial", "dial.ko", .from_user = true,
					 .bytes = object_bytes(object), .object = object };
	world->modules = g_ptr_array_new();
	g_ptr_array_add(world->modules, &world->module);
	world->map = asking_map(FUNCTIONS, world->modules);
	world->resolver = resolver_new(&world->kernel, world->modules, world->map, err);
	return world;
}

static void world_free(struct world *world)
{
	resolver_free(world->resolver);
	textmap_free(world->map);
	g_ptr_array_unref(world->modules);
	object_free(world->module.object);
	object_free(world->kernel.vmlinux);
	g_free(world);
}
typedef struct world World;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

static const struct asking options[] = {
	{ "merged", "knock:number,variadic:a,knock:*result,(number)",
	  "- knock 1/4 3+0/2;- variadic 0/4;" },
	{ "after-pair", "after_pair:b,d,e,f", "- after_pair 3/4 5/4 6/4 7/4;" },
	{ "after-spill", "after_spill:f,g", "- after_spill 5/4 8/4;" },
	{ "after-triple", "after_triple:a", "- after_triple 0/4;" },
	{ "large-result", "gives_triple:a", "- gives_triple 1/4;" },
	{ "macro", "knock:door->dr_state,door->dr_flags", "- knock 0+0/1 0+8/8;" },
	{ "macro-of-inner", "knock:((struct vault_door *)door)->dr_family", "- knock 0+2/2;" },
	{ "module-hides-kernel", "shadowed:in_module", "dial shadowed 0/4;" },
	{ "macro-twice", "knock:door->dr_twice", "!*no field \"dr_twice\"*" },
	{ "macro-wrong-prefix", "knock:door->xx_state", "!*no field \"xx_state\"*" },
	{ "macro-mistyped", "knock:door->dr_stat", "!*did you mean \"dr_state\"?" },
	{ "field", "knock:door->color", "!knock:door->color: struct door has no*\"colour\"?" },
	{ "function", "knokc:door", "!no function*inlined*did you mean \"knock\"?" },
	{ "argument", "knock:dor", "!*knock(door, number, address, result); did*\"door\"?" },
	{ "struct", "knock:((struct laef *)door)->weight", "!*did you mean \"leaf\"?" },
	{ "no-keyword", "knock:((leaf *)door)->weight", "!*did you mean \"struct leaf\"?" },
	{ "not-enum", "knock:(enum leaf)number", "!*not an enum" },
	{ "enumerator", "knock:number & BIT_HOTT", "!*macros*did you mean \"BIT_HOT\"?" },
	{ "twins", "twin:a", "!2 functions are called twin*" },
	{ "clone", "cloned:a", "!*into cloned.isra.0*" },
	{ "no-symbol", "at_boot:a", "!*has no code to probe*" },
	{ "no-prototype", "in_assembly:a", "!BTF does not give the arguments*" },
	{ "by-value", "after_pair:pair.a", "!*passed by value*" },
	{ "dots", "variadic:b", "!*variadic(a, ...), and only named*" },
	{ "whole-struct", "knock:door->leaf", "!*choose one of its fields" },
	{ "whole-array", "knock:door->row", "!*choose an element*" },
	{ "array-as-pointer", "knock:(u8 *)door->room", "!*choose an element*" },
	{ "void", "knock:*door->private", "!*cast the pointer*" },
	{ "void-field", "knock:door->private->x", "!*no struct; cast*" },
	{ "declared-only", "knock:door->secret->x", "!*what is in struct secret*" },
	{ "dot", "knock:door.colour", "!*write -> and not .*" },
	{ "arrow", "knock:door->leaf->weight", "!*write . and not ->*" },
	{ "number-as-pointer", "knock:*number", "!*not a pointer*" },
	{ "narrow-as-pointer", "knock:*(u8 *)number", "!*whole 64-bit*" },
	{ "masked-pointer", "knock:*(result & 255)", "!*not a pointer*" },
	{ "past-array", "knock:door->row[12]", "!*past the array's 12*" },
	{ "two-indices", "knock:door->row[1][2]", "!*one index*" },
	{ "far-index", "knock:result[1 << 63]", "!*offset is over the limit*" },
	{ "variable-index", "knock:result[number]", "!*must be constant" },
	{ "empty-mask", "knock:door->dr_shut & 4", "!*mask leaves none*" },
	{ "empty-shift", "knock:door->dr_shut >> 2", "!*shift leaves none*" },
	{ "huge-shift", "knock:number & 1 << 64", "!*cannot shift by 64*" },
	{ "bare-or", "knock:number & 1 | 2", "!*in parentheses*" },
	{ "constant", "knock:3", "!*start with an argument*" },
	{ "nine-bytes", "knock:door->tight.too_wide", "!*more than 8 bytes" },
	{ "most-hops", "knock:door->next->next->next->next->next->next->next->low", "- knock 0+*" },
	{ "too-many-hops", "knock:door->next->next->next->next->next->next->next->next->low",
	  "!*limit of 8 pointers" },
	{ "set-without-any", "udp", "!no watch of the set udp fits*" },
};

static void test_option(const void *data)
{
	g_autoptr(World) world = world_new("kernel", "split", NULL);

	asking_check_option(world->resolver, data);
}

#define DIAL "dial_turn:leaf->leaf_mode,dial->door->dr_state"

/* Each is named for the module's file. */
static const struct asking modules[] = {
	{ "split", DIAL, "dial dial_turn 0+4/1 1+16+0/1;" },
	{ "dwarf", DIAL, "dial dial_turn 0+4/1 1+16+0/1;" },
	{ "distilled", "dial_turn:leaf->leaf_mode", "dial dial_turn 0+4/1;" },
	{ "stripped", DIAL, "!cannot watch in dial.ko: it has neither BTF nor DWARF*" },
	{ "damaged", DIAL, "!*its BTF cannot be read*" },
};

static void test_module(const void *data)
{
	const struct asking *c = data;
	g_autoptr(World) world = world_new("kernel", c->name, NULL);

	asking_check_option(world->resolver, c);
}

static void test_without_pahole(void)
{
	g_autoptr(World) world = world_new("kernel", "dwarf", NULL);
	g_autofree char *path = g_strdup(g_getenv("PATH"));

	g_setenv("PATH", folder, true);
	asking_check_option(world->resolver, &(struct asking){ "", DIAL, "!*install pahole*" });
	g_setenv("PATH", path, true);
}

static void test_without_btf(void)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(World) world = world_new("bare", "split", &err);

	g_assert_null(world->resolver);
	g_assert_error(err, FAILURE, FAILURE_INPUT);
	g_assert_nonnull(strstr(err->message, "CONFIG_DEBUG_INFO_BTF=y"));
}

static const struct asking suggestions[] = {
	{ "ranked", "knock",
	  "knock:door->dr_state,door->life_state.counter,door->leaf.leaf_mode,door->colour,"
	  "door->__common.cm_twice,door->__common.other_twice,door->dr_shut,door->dr_ajar,"
	  "door->dr_tilt,door->dr_flags,door->tight.first,door->dr_family,door->dr_wide,door->low,"
	  "door->high,door->both,door->leaf.weight,door->tight.across,"
	  "door->far->leaf_mode,door->far->weight," },
	{ "outer-struct", "vault_open",
	  "vault_open:door->dr_state,*((struct vault_door *)door)->bolted,*" },
	{ "own-object-first", "dial_turn",
	  "dial_turn:dial->position,leaf->leaf_mode,*dial->turns,dial->digits[0],*dial->door->dr_"
	  "state,*" },
	{ "only-scalars", "after_pair", "" },
	{ "twins", "twin", "" },
	{ "unknown", "nowhere", "" },
};

static void test_suggestion(const void *data)
{
	const struct asking *c = data;
	g_autoptr(World) world = world_new("kernel", "split", NULL);

	asking_check_suggestion(world->resolver, c,
				g_str_has_prefix(c->text, "dial") ? "dial" : NULL);
}

static struct watch *watch_knock(struct resolver *resolver, const char *expression)
{
	g_autofree char *option = g_strconcat("knock:", expression, NULL);
	g_autoptr(GError) err = NULL;
	g_autoptr(GPtrArray) watches = asking_resolve(resolver, option, &err);

	g_assert_no_error(err);
	return watch_narrow(watches->pdata[0], 1);
}

static const struct printing {
	const char *expression;
	uint64_t raw;
	const char *wanted;
} printings[] = {
	{ "door->colour", BLUE, "BLUE" },
	{ "door->colour", UINT32_MAX, "COLOUR_UNSET" },
	{ "door->colour", 7, "7" },
	{ "door->colour >> 1", 2, "1" },
	{ "(enum DOOR_SHUT)door->dr_state", 2, "DOOR_OPEN" },
	{ "(enum colour)number", 1, "GREEN" },
	{ "number", UINT32_MAX, "-1" },
	{ "address", 0x12345, "0x12345" },
	{ "address & 0x30", 0xff, "0x30" },
	{ "address & (1 << BIT_WET | 1 << BIT_FAR)", UINT64_MAX, "BIT_WET|BIT_FAR" },
	{ "address & (1 << BIT_WET | 1 << BIT_FAR)", 2, "0" },
	{ "address & (DOOR_OPEN | 4)", 2, "DOOR_OPEN" },
	{ "address & (DOOR_OPEN | 4)", 6, "0x6" },
};

static void test_printing(void)
{
	g_autoptr(World) world = world_new("kernel", "split", NULL);

	for (const struct printing *c = printings; c < printings + G_N_ELEMENTS(printings); c++) {
		g_autoptr(Watch) watch = watch_knock(world->resolver, c->expression);
		const struct watch_field *field = watch_field(watch, 0);
		g_autoptr(GString) got = g_string_new(NULL);

		watch_print_value(field, watch_value(field, c->raw), got);
		g_assert_cmpstr(got->str, ==, c->wanted);
	}
}

/* Does what a probe does, in this process. */
static void check_value(struct resolver *resolver, void *const *arguments, const char *expression,
			uint64_t wanted)
{
	g_autoptr(Watch) watch = watch_knock(resolver, expression);
	const struct watch_field *field = watch_field(watch, 0);
	char *raw = arguments[field->argument];

	for (size_t i = 0; i < field->hop_count; i++)
		memcpy(&raw, raw + field->offsets[i],
		       i + 1 < field->hop_count ? sizeof(raw) : field->size);
	if (watch_value(field, (uintptr_t)raw) != wanted)
		g_test_fail_printf("%s is not as C has it", expression);
}

#define AS_IN_C(expression)                                                                        \
	check_value(world->resolver, arguments, #expression, (uint64_t)(expression))

static void test_as_in_c(void)
{
	g_autoptr(World) world = world_new("kernel", "split", NULL);
	g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
	struct vault_door vault;
	struct door *door = &vault.door;
	short *result = door->row + 4;
	unsigned long address = (unsigned long)door;

	for (int round = 0; round < ROUNDS; round++) {
		int number = g_rand_int(random);
		void *arguments[] = { door, GUINT_TO_POINTER(number), door, result };

		for (size_t i = 0; i < sizeof(vault); i++)
			((u8 *)&vault)[i] = g_rand_int(random);
		door->private = door->far = &door->leaf;
		door->farther = &door->far;
		door->next = door;

		AS_IN_C(number);
		AS_IN_C(*result);
		AS_IN_C(result[5]);
		AS_IN_C(door->next);
		AS_IN_C(door->dr_ajar);
		AS_IN_C(door->dr_tilt);
		AS_IN_C(door->dr_wide);
		AS_IN_C(door->high);
		AS_IN_C(door->tight.across);
		AS_IN_C(door->row[DOOR_SHUT]);
		AS_IN_C(*door->row);
		AS_IN_C((*door).next->leaf.weight);
		AS_IN_C((*door->farther)->leaf_mode);
		AS_IN_C(((const struct leaf *)door->private)->weight);
		AS_IN_C(((struct leaf *)door->room)[1].leaf_mode);
		AS_IN_C((*(struct leaf **)(void *)door->farther)->weight);
		AS_IN_C(((struct vault_door *)address)->bolted);
		AS_IN_C((u8)number);
		AS_IN_C((short)(u8)number);
		AS_IN_C((u32)(s8)number);
		AS_IN_C((s8)(number & 0xf0));
		AS_IN_C((u32)door->dr_tilt >> 2);
		AS_IN_C((unsigned long)number >> 7);
		AS_IN_C(number >> 7);
		AS_IN_C(number >> 4 & 0xf);
		AS_IN_C((number & ~0xff) >> 4);
		AS_IN_C((door->dr_wide & 0xff0) >> 8);
		AS_IN_C(door->total & (1UL << BIT_FAR | 1 << BIT_HOT | 010 >> 1));
	}
}

int main(int argc, char **argv)
{
	g_autoptr(GError) err = NULL;

	g_test_init(&argc, &argv, NULL);
	folder = folder_draft_new(g_get_tmp_dir(), NULL);
	write_distilled();
	g_autofree char *source = g_test_build_filename(G_TEST_DIST, "fixture.c", NULL);
	g_free(tool_run(folder, (const char *[]){ "sh", "-ec", build_script, "sh", source, NULL },
			&err));
	g_assert_no_error(err);

	asking_add_tests("option", options, G_N_ELEMENTS(options), test_option);
	asking_add_tests("module", modules, G_N_ELEMENTS(modules), test_module);
	asking_add_tests("suggestion", suggestions, G_N_ELEMENTS(suggestions), test_suggestion);
	g_test_add_func("/without/pahole", test_without_pahole);
	g_test_add_func("/without/btf", test_without_btf);
	g_test_add_func("/value/printing", test_printing);
	g_test_add_func("/value/as-in-c", test_as_in_c);

	int status = g_test_run();
	folder_draft_free(folder);
	return status;
}
