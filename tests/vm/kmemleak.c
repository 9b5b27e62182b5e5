/* What trapline makes of kmemleak's list. */
#include "vm/checks/kmemleak.h"

#define SPARED 0xffff888000000bad
#define OBJECT(address, frames)                                                                    \
	"unreferenced object 0xffff888000000" address " (size 24):\n"                              \
	"  comm \"agent\", pid 31, jiffies 4294893112\n  hex dump (first 24 bytes):\n"             \
	"    00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00  ................\n"                  \
	"  backtrace (crc 0):\n    __kmalloc_noprof+0x2e0/0x380\n" frames
#define FRAME(function) "    " function "+0x22/0x46\n"
#define IN(module, function) "    " function "+0x22/0x46 [" module "]\n"
#define HELPERS FRAME("a") FRAME("b") FRAME("c") FRAME("d")
#define LEAK(function, objects, bytes)                                                             \
	"found: memory leak in " function "\n  Nothing points to " objects " from here, of " bytes \
	" bytes in all.\n"

static const struct list_case {
	const char *name, *list;
	const char *leaks[3]; /* the start of each */
} cases[] = {
	{ "/kmemleak/empty", "", { NULL } },
	{ "/kmemleak/module",
	  OBJECT("100", IN("pen", "pen_open")),
	  { LEAK("pen_open", "1 object",
		 "24") "  kmemleak found that.\n  Allocated by:\n"
		       "   __kmalloc_noprof+0x2e0/0x380\n   pen_open+0x22/0x46 [pen]\n" } },
	{ "/kmemleak/by-function",
	  OBJECT("100", IN("pen", "f")) OBJECT("200", IN("pen", "g"))
		  OBJECT("300", IN("pen", "f.cold")),
	  { LEAK("f", "2 objects", "48"), LEAK("g", "1 object", "24") } },
	{ "/kmemleak/focus",
	  OBJECT("100", FRAME("kstrdup") FRAME("pipe_write")),
	  { LEAK("pipe_write", "1 object", "24") } },
	{ "/kmemleak/helper-in-the-module",
	  OBJECT("100", IN("pen", "kzalloc_noprof.constprop.0") IN("pen", "f")),
	  { LEAK("f", "1 object", "24") } },
	{ "/kmemleak/with-addresses",
	  OBJECT("100", "    [<00000000a1b2c3d4>] f+0x1/0x2 [pen]\n"),
	  { LEAK("f", "1 object", "24") } },
	{ "/kmemleak/other-code",
	  OBJECT("100", IN("ink", "pipe_write")) OBJECT("200", FRAME("f")),
	  { NULL } },
	{ "/kmemleak/far-from-the-allocator", OBJECT("100", HELPERS IN("pen", "f")), { NULL } },
	{ "/kmemleak/quarantined", OBJECT("bad", IN("pen", "f")), { NULL } },
	{ "/kmemleak/cut-short", OBJECT("100", "    f+0x2") "\nunreferenced obj", { NULL } },
};

static void test_list(const void *data)
{
	const struct list_case *c = data;
	const struct chosen_code code = { .modules = (char *[]){ "pen", NULL },
					  .functions = (char *[]){ "pipe_write", NULL } };
	g_autoptr(GHashTable) spared = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) leaks = g_ptr_array_new_with_free_func(g_free);

	g_hash_table_add(spared, GSIZE_TO_POINTER(SPARED));
	kmemleak_parse(c->list, &code, spared, leaks);
	g_assert_cmpuint(leaks->len, ==, g_strv_length((char **)c->leaks));
	for (size_t i = 0; i < leaks->len; i++)
		g_assert_true(g_str_has_prefix(leaks->pdata[i], c->leaks[i]));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_test_add_data_func(cases[i].name, &cases[i], test_list);
	return g_test_run();
}
