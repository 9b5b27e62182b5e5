/* The C of reproducers is compiled here, and never run: its calls belong in a guest. */
#include "prog/csource/source.h"
#include "prog/csource/snippets.h"
#include "prog/mutate/mutate.h"
#include "sample.h"

#include <glib/gstdio.h>
#include <string.h>

#define OPEN "r0 = open$null(&AUTO='/dev/null\\x00')\n"
#define JUDGED "ioctl$judged(1, &AUTO=\"\"/4)"
#define HOSTILE "*/ #error /* ?\?/\n\\\n\033[2J\r\xff *\\ \n/ ?\?/"

static const struct source_case {
	const char *name;
	const char *programs[3];
	const char *has, *lacks; /* pieces of the code, split at '|' */
	struct timing timing;
	unsigned last_worker;
	const char *title; /* with one, the catalog is judged_catalog() */
	bool blocks;
} cases[] = {
	{ "plain",
	  { OPEN "close(r0)" },
	  .has = "\"/dev/null\", 10); /* file */|r0 = syscall(SYS_open, /* file */ 0x2000|/* "
		 "open$null */",
	  "fork|signal|thread|folder|rlimit|verdict|sleep|close_descriptors|result|network|"
	  "pseudo" },
	{ "fields",
	  { "bind(-1, &(0x7f0000000100)={2, 1, 0x7f000001}, 8)" },
	  .has = "*(uint16_t *)0x20000102 = htobe16(20001); /* addr.port */|htobe32(0x7f000001)",
	  "memset" },
	{ "worker's port",
	  { "getpid()", "bind(-1, &AUTO={2, 1, 0}, 8)" },
	  .has = "htobe16(20009)|in_child(worker_1)|in_child(worker_3)",
	  "worker_2",
	  .last_worker = 2 },
	{ "padding",
	  { "ioctl$padded(&(0x7f0000000000)={1})" },
	  .has = "memset((void *)0x20000000, 0, 24)" },
	{ "bitfields",
	  { "ioctl$bits(&(0x7f0000000000)={5, 3})" },
	  .has = "*(uint8_t *)0x20000000 = 29; /* arg.low = 0x5" },
	{ "checksum",
	  { "ioctl$packet(&AUTO={{0, 1, 2}, {0, ''}})" },
	  .has = "htobe16(0xfffc); /* arg.header.sum */" },
	{ "formats",
	  { OPEN "ioctl$formats(&AUTO={7, r0, 8})" },
	  .has = "\"00000000000000000007\", 20)|\"0x%016lx\", r0)" },
	{ "blob",
	  { "write(-1, &AUTO=\"ff61\"/5000, AUTO)" },
	  .has = "\"\\xff\\x61\", 2)|, 0, 4998)" },
	{ "hex after an escape",
	  { "write(-1, &AUTO='some text\\x01a?\\\"', AUTO)" },
	  .has = "\"some text\\x01\\x61\\?\\\"\"" },
	{ "result in memory",
	  { "pipe(&(0x7f0000000000)={-1, <r0=>-1})\nclose(r0)" },
	  .has = "long r0 = -1;|if (result != -1) {\n\t\tr0 = *(uint32_t *)0x20000004;" },
	{ "arithmetic",
	  { OPEN "close(r0/2+1)" },
	  .has = "r0_made ? (unsigned long)r0 / 2 + 1 : -1" },
	{ "default",
	  { "r0 = ioctl$token_source()\nioctl$token(r0)" },
	  .has = "long r0 = 5;|r0 = result" },
	{ "cleanup",
	  { "timer_create(&AUTO)" },
	  .has = "if (r0_made)\n\t\tsyscall(SYS_timer_delete, /* how */ 9L, /* id */ r0)" },
	{ "files",
	  { "unlink(&AUTO='./file0\\x00')" },
	  .has = "\tenter_folder();|\tempty_folder();" },
	{ "device", { "open$device(&AUTO='/dev/null\\x00')" }, .lacks = "folder", .title = "" },
	{ "network", { "socket(2)" }, .has = "\tset_up_network();" },
	{ "namespaces",
	  { "ioctl$isolated()", "getpid()" },
	  .has = "\tif (isolate_network())\n\t\treturn;\n\tif "
		 "(isolate_mounts())|in_child(program_1)" },
	{ "standard output",
	  { "write(1, &AUTO='a', 1)" },
	  .has = "\tsilence();|\tsurvive_signals();" },
	{ "signals",
	  { "sync(0)", "getpid()" },
	  .has = "program_1();\n\treset_signals();\n\tclose_desc" },
	{ "unmapped arguments",
	  { "munmap(&(0x7f0000000000/0x2000)=nil, AUTO)\n" OPEN, "getpid()" },
	  .has = "GUARDED(memcpy(|\tsurvive_faults();|in_child(program_1)" },
	{ "mappings",
	  { "munmap(&(0x7f0000100000/0x2000)=nil, AUTO)\n" OPEN, "getpid()" },
	  .has = "mmap((void *)0x20100000",
	  "GUARDED|in_child" },
	{ "async",
	  { "getpid() (async)" },
	  .has = "async_syscall(SYS_getpid|\tjoin_async();",
	  "waker" },
	{ "more async calls than threads",
	  { "dup(-1) (async)\ndup(-1) (async)\ndup(-1) (async)\ngetpid() (async)" },
	  .has = "\tsyscall(SYS_getpid" },
	{ "blocks", { "getpid()" }, .has = "\tstart_waker();", "async_calls", .blocks = true },
	{ "blocks in a child",
	  { "getpid() (async, unprivileged)", "getpid()" },
	  .has = "\tstop_async();|in_child(interruptible_program_1)",
	  .blocks = true },
	{ "unprivileged",
	  { "getpid() (unprivileged)" },
	  .has = "\tif (drop_privileges())",
	  "in_child" },
	{ "timing",
	  { "getpid()", "getpid()" },
	  .has = "now_ms() + 300;|sleep_ms(20);\n\t\tprogram_2|sleep_ms(1000);\n\treturn 0",
	  .timing = { .repeat_ms = 300, .pause_ms = 20, .wait_ms = 1000 } },
	{ "canary",
	  { JUDGED },
	  .has = "beside an output buffer|\"found: write outside the buffer in ioctl$judged\"",
	  "check_",
	  .title = "write outside the buffer in ioctl$judged" },
	{ "return",
	  { JUDGED },
	  .has = "check_return(result, 0, 9)",
	  "beside",
	  .title = "impossible return value in ioctl$judged" },
	{ "refusal",
	  { JUDGED " (unprivileged)" },
	  .has = "must be refused",
	  .title = "missing privilege check in ioctl$judged" },
	{ "no refusal for root",
	  { JUDGED },
	  .lacks = "verdict",
	  .title = "missing privilege check in ioctl$judged" },
	{ "sentinel",
	  { "getpid() (unprivileged)", "getpid()" },
	  .has = "check_answer(result)|MAP_SHARED|in_child(program_1)",
	  .title = "changed answer in getpid" },
	{ "another call's oracle",
	  { JUDGED },
	  .lacks = "verdict",
	  .title = "impossible return value in ioctl" },
	{ "tap",
	  { "ioctl$tap()", "getpid()" },
	  .has = "\ttap_create(1);|program_1();\n\ttap_close_others();\n\ttap_reset(0);",
	  "close_descriptors|tap_reset(1)",
	  .last_worker = 1,
	  .title = "" },
	{ "pseudo-call",
	  { "r0 = syz_open_dev(&AUTO='/dev/tty#', 1)\nsyz_open_dev(0, r0) (async)" },
	  .has = "= pseudo_call(syz_open_dev, /* dev */ "
		 "0x2000|async_pseudo_call(syz_open_dev|long syz_open_dev(const long *args)",
	  "guest/pseudo",
	  .title = "" },
	{ "recent and unknown calls",
	  { "mseal()\nfrob()" },
	  .has = "#define SYS_mseal 462|syscall(999 /* frob */",
	  .title = "" },
};

static struct catalog *judged_catalog(void)
{
	static const struct catalog_source sources[] = {
		{ "judged.txt.const", "arches = amd64\n__NR_ioctl = 16\n__NR_getpid = 39\n"
				      "__NR_mseal = 462\n__NR_frob = 999\n__NR_open = 2\n" },
		{ "judged.txt",
		  "ioctl$judged(a const[1], b ptr[out, array[int8, 4]])"
		  " (returns[0:9], privileged)\n"
		  "getpid() (sentinel)\nmseal()\nfrob()\nioctl$tap() (leaves[tap])\n"
		  "open$device(path ptr[in, string]) (leaves[files])\n"
		  "resource fd[int32]: -1\nsyz_open_dev(dev ptr[in, string], id intptr) fd\n" },
	};
	g_autoptr(GError) err = NULL;
	struct catalog *catalog = catalog_compile(sources, G_N_ELEMENTS(sources), &err);

	g_assert_no_error(err);
	return catalog;
}

static void assert_builds(const char *text)
{
	static const char *const compilers[][2] = { { "gcc", "-static" },
						    { "clang", "-fsyntax-only" } };
	g_autoptr(GError) err = NULL;
	g_autofree char *folder = g_dir_make_tmp(NULL, &err);
	g_autofree char *path = g_build_filename(folder, "repro.c", NULL);

	g_assert_true(g_file_set_contents_full(path, text, -1, 0, 0600, NULL));
	for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
		const char *argv[] = { compilers[i][0], compilers[i][1], "-Wall", "-Werror", "-o",
				       "repro",         "repro.c",       NULL };
		int status;

		g_spawn_sync(folder, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
			     NULL, &status, &err);
		g_assert_no_error(err);
		g_assert_cmpint(status, ==, 0);
	}

	g_autofree char *built = g_build_filename(folder, "repro", NULL);
	g_assert_cmpint(g_remove(built) + g_remove(path) + g_rmdir(folder), ==, 0);
}

static void assert_pieces(const char *code, const char *list, bool wanted)
{
	g_auto(GStrv) pieces = g_strsplit(list ? list : "", "|", 0);

	for (char **piece = pieces; *piece; piece++) {
		if ((strstr(code, *piece) != NULL) == wanted)
			continue;
		g_printerr("%s", code);
		g_test_fail_printf("%s %s", wanted ? "lacks" : "has", *piece);
	}
}

static void test_source(const void *data)
{
	const struct source_case *c = data;
	g_autoptr(Catalog) catalog = c->title ? judged_catalog() : sample_catalog();
	g_autoptr(Script) script = script_new(c->timing);
	g_autoptr(GString) out = g_string_new(NULL);
	struct source_spec spec = { .title = c->title ? c->title : "a bug", .blocks = c->blocks };

	for (const char *const *text = c->programs; *text; text++) {
		g_autoptr(Prog) prog = sample_parse(catalog, *text);

		script_add(script, &(struct step){ prog, text[1] ? 0 : c->last_worker });
	}
	source_write(script, &spec, out);

	const char *code = strstr(out->str, "*/");
	assert_pieces(code, c->has, true);
	assert_pieces(code, c->lacks, false);
	assert_builds(out->str);
}

static void test_hostile_text(void)
{
	g_autoptr(Catalog) catalog = sample_catalog();
	g_autoptr(Script) script = script_new((struct timing){ 0 });
	g_autoptr(Prog) prog =
		sample_parse(catalog, "write(-1, &AUTO='*/ /* ?\?/ \\\" \\\\', AUTO)");
	g_autoptr(GString) out = g_string_new(NULL);

	script_add(script, &(struct step){ prog, 0 });
	source_write(script, &(struct source_spec){ HOSTILE, HOSTILE, .needs = HOSTILE }, out);

	g_assert_true(g_str_has_prefix(strstr(out->str, "*/"), "*/\n#define _GNU_SOURCE\n"));
	assert_pieces(out->str, "??|\\\n|\\ \n", false);
	for (const char *at = out->str; *at; at++)
		g_assert_true(g_ascii_isprint(*at) || *at == '\n' || *at == '\t');
	assert_builds(out->str);
}

static const struct generated_case {
	const char *name;
	bool builtin, blocks;
	unsigned workers;
} generated_cases[] = {
	{ "builtin", true, false, 1 },
	{ "builtin-workers", true, true, 3 },
	{ "sample", false, false, 2 },
};

static void test_generated(const void *data)
{
	const struct generated_case *c = data;
	g_autoptr(Catalog) catalog = c->builtin ? catalog_load(true, NULL, NULL) : sample_catalog();
	g_autofree enum call_use *uses =
		selection_make(catalog, &(struct call_filter){ 0 }, NULL, NULL);
	g_autoptr(ChoiceTable) choice_table = choice_table_new(catalog, uses);
	g_autoptr(Script) script = script_new((struct timing){ 0 });
	g_autoptr(GString) out = g_string_new(NULL);
	struct rng rng = { c->workers };

	for (unsigned i = 0; i < 40; i++) {
		g_autoptr(Prog) first = prog_generate(choice_table, &rng, 10);
		g_autoptr(Prog) prog = prog_mutate(first, NULL, choice_table, &rng, 15);

		script_add(script, &(struct step){ prog, i % c->workers });
	}
	source_write(script,
		     &(struct source_spec){ .title = "impossible return value in read",
					    .blocks = c->blocks },
		     out);
	assert_builds(out->str);
}

/* Each must bring all that it needs, and no two may define the same name. */
static void test_pseudo_calls(void)
{
	static const char *const names[] = {
#define PSEUDO_CALL(name, ...) #name,
#include "guest/pseudo/calls.inc"
	};
	struct snippets all = { 0 };

	for (size_t i = 0; i <= G_N_ELEMENTS(names); i++) {
		struct snippets one = { .used[SNIPPET_BASE] = true };
		g_autoptr(GString) out = g_string_new(NULL);

		if (i < G_N_ELEMENTS(names)) {
			snippets_use_pseudo_call(&one, names[i]);
			snippets_use_pseudo_call(&all, names[i]);
		}
		snippets_write(i < G_N_ELEMENTS(names) ? &one : &all, "", out);
		g_string_append(out, "int main(void)\n{\n}\n");
		assert_builds(out->str);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	SAMPLE_ADD_CASES("/source", cases, test_source);
	SAMPLE_ADD_CASES("/source/generated", generated_cases, test_generated);
	g_test_add_func("/source/pseudo-calls", test_pseudo_calls);
	g_test_add_func("/source/hostile text", test_hostile_text);
	return g_test_run();
}
