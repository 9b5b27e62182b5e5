#include "prog/encode/encode.h"
#include "sample.h"
#include "wire/program.h"

#include <inttypes.h>

#define WORKER 2

/*
 * Operations are shown as "data OFFSET HEX", "patch OFFSET LENGTH FORMAT VALUE", "call NUMBER
 * VALUE... >SLOT" and "fetch OFFSET LENGTH >SLOT". A value is "CONSTANT" or "sSLOT|CONSTANT".
 */
static const struct encode_case {
	const char *name, *text, *operations;
	unsigned leaves;
} cases[] = {
	{ "bitfields", "ioctl$bits({0xd, 0x11, 0, 0xa, 0x123, 0xabcde, 0x201})",
	  "data 0 8d00123adebc1a20; call 16 20000000", 0 },
	{ "padding", "ioctl$padded({0x1ff, 2, 7, [3, 4], 5, 6})",
	  "data 8 ff0000000200000007000300040000000500000000000000; call 16 20000008", 0 },
	{ "big-endian-and-proc", "bind(3, {2, 1, 0x7f000001})",
	  "data 0 02004e297f000001; call 49 3 20000000 8", 0 },
	{ "no-proc", "bind(3, {})", "data 0 0200000000000000; call 49 3 20000000 8", 0 },
	{ "registers", "ioctl$register(0x1234, 3, @number=7)", "call 16 3412 6f 7", 0 },
	{ "result-in-register-union", "r0 = socket()\nioctl$register(0, 0, @owner=r0)",
	  "call 41 2 >1; call 16 0 6c s1|ffffffffffffffff", 0 },
	{ "formats", "ioctl$formats({12, 0xab, 8})",
	  "data 0 3030303030303030303030303030303030303132307830303030303030303030303030306162"
	  "3030303030303030303030303030303030303030303130; call 16 20000000",
	  0 },
	{ "format-patch", "r0 = socket()\nioctl$formats({0, r0})",
	  "call 41 2 >1; data 0 *; patch 14 18 3 s1|ffffffffffffffff; call 16 20000000", 0 },
	{ "patch", "r0 = socket()\nioctl$padded(&(0x7f0000000100)={0, 0, 7, [], r0/2+1})",
	  "call 41 2 >1; data 100 00000000000000000700000000000000ffffffff00000000; "
	  "patch 110 4 0 s1/2+1|ffffffffffffffff; call 16 20000100",
	  0 },
	{ "fetch", "pipe({<r0=>0, <r1=>0})\nclose(r1)",
	  "canaries 0 10; call 22 20000008; fetch c 4 >1; call 3 s1|ffffffffffffffff", 0 },
	{ "unused-result", "r0 = socket()", "call 41 2", 0 },
	{ "overlay", "ioctl$overlay({0x1122, <r0=>-1})\nclose(r0)",
	  "data 8 2211000000000000; canaries 0 10; call 16 20000008; fetch 8 4 >1; call 3 s1|*",
	  0 },
	{ "nested-pointers", "ioctl$chain({1, {2}})",
	  "data 0 01000000000000001000002000000000; data 10 02000000000000000000000000000000; "
	  "call 16 20000000",
	  0 },
	{ "checksums", "ioctl$packet({{0, 0x7f000001, 0x7f000002}, {0, \"010203\"}})",
	  "data 0 01fc7f0000017f000002fde3010203; call 16 20000000", 0 },
	{ "output", "read(-1, \"\"/100)", "canaries 0 6c; call 0 ffffffffffffffff 20000008 64", 0 },
	{ "special-pointer", "write(1, -1, 1)", "call 1 1 ffffffffffffffff 1", 0 },
	{ "async", "getpid() (async)", "async 39", 0 },
	{ "unprivileged", "getpid() (unprivileged)", "unprivileged 39", 0 },
	{ "cleanup", "timer_create(&AUTO)\ntimer_create(&AUTO)",
	  "canaries 0 c; call 222 20000008; fetch 8 4 >1; "
	  "canaries 18 24; call 222 20000020; fetch 20 4 >2; "
	  "cleanup 226 9 s2|4d; cleanup 226 9 s1|4d",
	  0 },
	{ "leaves", "unlink('a')\nsync()", "data 0 6100; call 87 20000000; call 162 0",
	  WIRE_LEAVES_FILES | WIRE_LEAVES_SIGNALS },
	{ "high-vma", "munmap(&(0x7f0000100000/0x1000))", "call 11 20100000 1000",
	  WIRE_LEAVES_MAPPINGS },
	{ "low-vma", "munmap(&(0x7f00000ff000/0x2000))", "call 11 200ff000 2000",
	  WIRE_LEAVES_MAPPINGS | WIRE_LEAVES_PROCESS },
	{ "null-vma", "mmap(0, 0x1000, -1)", "call 9 0 1000 *",
	  WIRE_LEAVES_MAPPINGS | WIRE_LEAVES_PROCESS },
};

static void show_value(GString *out, const struct wire_value *value)
{
	g_string_append_c(out, ' ');
	if (value->slot)
		g_string_append_printf(out, "s%u", value->slot);
	if (value->divisor || value->addend)
		g_string_append_printf(out, "/%u+%u", value->divisor, value->addend);
	g_string_append_printf(out, "%s%" PRIx64, value->slot ? "|" : "", value->constant);
}

static void show_call(GString *out, const struct wire_call *call)
{
	static const char *const verbs[] = {
		[0] = "call",
		[WIRE_CALL_ASYNC] = "async",
		[WIRE_CALL_CLEANUP] = "cleanup",
		[WIRE_CALL_UNPRIVILEGED] = "unprivileged",
	};

	g_string_append_printf(out, "%s %u", verbs[call->flags], call->number);
	for (size_t i = 0; i < call->arg_count; i++)
		show_value(out, &call->args[i]);
	if (call->slot)
		g_string_append_printf(out, " >%u", call->slot);
}

static void show_op(GString *out, const void *op)
{
	const struct wire_data *data = op;
	const struct wire_patch *patch = op;
	const struct wire_fetch *fetch = op;
	const struct wire_canaries *canaries = op;

	switch (data->op.kind) {
	case WIRE_OP_DATA:
		g_string_append_printf(out, "data %x ", data->offset);
		for (size_t i = 0; i < data->length; i++)
			g_string_append_printf(out, "%02x", data->bytes[i]);
		break;
	case WIRE_OP_PATCH:
		g_string_append_printf(out, "patch %x %u %u", patch->offset, patch->length,
				       patch->format);
		show_value(out, &patch->value);
		break;
	case WIRE_OP_FETCH:
		g_string_append_printf(out, "fetch %x %u >%u", fetch->offset, fetch->length,
				       fetch->slot);
		break;
	case WIRE_OP_CANARIES:
		g_string_append(out, "canaries");
		for (size_t i = 0; i < canaries->count; i++)
			g_string_append_printf(out, " %x", canaries->offsets[i]);
		break;
	default:
		show_call(out, op);
	}
}

static void test_encode(const void *data)
{
	const struct encode_case *c = data;
	g_autoptr(Catalog) catalog = sample_catalog();
	g_autoptr(Prog) prog = sample_parse(catalog, c->text);
	g_autoptr(GByteArray) wire = g_byte_array_new();
	g_autoptr(GString) shown = g_string_new(NULL);

	g_byte_array_append(wire, (const uint8_t *)"left over", 9);
	prog_encode(prog, WORKER, wire);
	for (size_t at = sizeof(struct wire_program); at < wire->len;) {
		const struct wire_op *op = (const void *)(wire->data + at);

		g_string_append(shown, shown->len ? "; " : "");
		show_op(shown, op);
		at += op->size;
	}
	if (!g_pattern_match_simple(c->operations, shown->str))
		g_assert_cmpstr(shown->str, ==, c->operations);

	const struct wire_program *header = (const void *)wire->data;
	g_assert_cmpuint(header->leaves, ==, c->leaves);
	g_assert_cmpuint(header->call_count, ==, prog_length(prog));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	SAMPLE_ADD_CASES("/encode", cases, test_encode);
	return g_test_run();
}
