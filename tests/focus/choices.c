/* What each form of --focus chooses, in a kernel and a module built from tests/samples/tree. */
#include "base/failure.h"
#include "base/folder.h"
#include "base/order.h"
#include "focus/focus.h"
#include "kernel/files/unpack.h"

#include <glib/gstdio.h>
#include <string.h>
#include <utime.h>

#define PATCH "x.patch"
#define DIFF(path) "--- a/" path "\n+++ b/" path "\n"
#define TCP DIFF("net/tcp.c")
#define IN_SEND                                                                                    \
	"@@ -13,3 +13,3 @@\n \tif (size > 100)\n-\t\tstate = 0;\n+\t\tstate = 1;\n \tstate += "    \
	"2;\n"
#define IN_CLOSE "@@ -20,2 +20,3 @@\n {\n+\tstate = 7;\n \tstate = 8;\n"
#define IN_PEN DIFF("pen.c") "@@ -6,2 +6,3 @@\n {\n+\tstate = ink;\n \treturn tcp_send(ink) + 1;\n"
#define NEXT_IN_CLOSE "@@ -21,2 +21,3 @@\n \tstate = 7;\n+\tstate = 6;\n \tstate = 8;\n"
#define ALL_OF_TCP "tcp_close tcp_close tcp_send"

static const struct choice_case {
	const char *name, *options[3];
	/* A glob for the sorted parts and then " | " and each note, or for "!" and the error. */
	const char *wanted;
	const char *patch, *vmlinux, *module;
	bool is_stale;
} cases[] = {
	{ "name", { "tcp_send" }, .wanted = "tcp_send" },
	{ "name-with-parts", { "tcp_close" }, .wanted = "tcp_close tcp_close" },
	{ "name-of-part", { "tcp_close.part.0" }, .wanted = "tcp_close tcp_close" },
	{ "namesakes", { "helper" }, .wanted = "helper helper" },
	{ "glob", { " tcp_* " }, .wanted = ALL_OF_TCP },
	{ "glob-without-dwarf", { "tcp_[cs]*" }, .wanted = ALL_OF_TCP, .vmlinux = "vmlinux-bare" },
	{ "unknown",
	  { "tcp_sned" },
	  .wanted = "!no function is named*did you mean \"tcp_send\"?*--module" },
	{ "unknown-glob",
	  { "tpc_send*" },
	  .wanted = "!no function matches*did you mean \"tcp_send\"?*" },
	{ "unknown-second",
	  { "tcp_send", "nothing" },
	  .wanted = "!no function is named \"nothing\"*" },
	{ "inlined",
	  { "tcp_room" },
	  .wanted = "tcp_send | tcp_room was inlined*tcp_send, which holds it" },
	{ "inlined-twice",
	  { "sock_flag" },
	  .wanted = "net_check tcp_close tcp_close | *the 2 functions*" },
	{ "inlined-without-dwarf",
	  { "tcp_room" },
	  .wanted = "!*inlined: name its caller*DWARF5=y*",
	  .vmlinux = "vmlinux-bare" },
	{ "init", { "tcp_init" }, .wanted = "!tcp_init is init or exit code*" },
	{ "empty", { "" }, .wanted = "!\"\" is no function*" },
	{ "list", { "a,b" }, .wanted = "!\"a,b\" is no function*" },
	{ "escape", { "net/\033[2J.c" }, .wanted = "!\"net/?[2J.c\" is no function*" },

	{ "weight", { "tcp_send:3" }, .wanted = "tcp_send:3" },
	{ "highest-weight",
	  { "tcp_send:1000", "net/tcp.c:2" },
	  .wanted = "tcp_close:2 * tcp_send:1000" },
	{ "weight-and-none", { "tcp_send:2", "third" }, .wanted = "tcp_send:2 third:10" },
	{ "weight-zero", { "tcp_send:0" }, .wanted = "!*from 1 to 1000" },
	{ "weight-over", { "tcp_send:1001" }, .wanted = "!*from 1 to 1000" },
	{ "weight-word",
	  { "net/tcp.c:tcp_send" },
	  .wanted = "!*what follows the colon is a weight*" },

	{ "file", { "net/tcp.c" }, .wanted = ALL_OF_TCP },
	{ "file-dwarf4", { "net/tcp.c" }, .wanted = ALL_OF_TCP, .vmlinux = "vmlinux-dwarf4" },
	{ "file-tail", { "tcp.c" }, .wanted = ALL_OF_TCP },
	{ "file-dotted", { "./mm/../net/tcp.c" }, .wanted = ALL_OF_TCP },
	{ "file-in-other-tree", { "/usr/src/linux/net/tcp.c" }, .wanted = ALL_OF_TCP },
	{ "file-with-namesake", { "net/util.c" }, .wanted = "helper net_check" },
	{ "file-ambiguous", { "util.c" }, .wanted = "!*any of 2 files (mm/util.c, net/util.c)*" },
	{ "file-unknown",
	  { "net/tpc.c" },
	  .wanted = "!*not in this build; did you mean \"net/tcp.c\"?*" },
	{ "file-without-dwarf",
	  { "net/tcp.c" },
	  .wanted = "!*need DWARF*CONFIG_DEBUG_INFO_DWARF5=y*",
	  .vmlinux = "vmlinux-bare" },
	{ "assembly", { "start.S" }, .wanted = "*startup | *without KCOV's probes*" },
	{ "header", { "include/linux/sock.h" }, .wanted = "net_check tcp_close tcp_close" },
	{ "folder", { "net/" }, .wanted = "helper net_check " ALL_OF_TCP },
	{ "glob-of-files", { "net/t*.c" }, .wanted = ALL_OF_TCP },

	{ "module-name",
	  { "pen_*" },
	  .wanted = "pen/pen_fill pen/pen_ioctl",
	  .vmlinux = "vmlinux-bare",
	  .module = "pen-bare.ko" },
	{ "module-without-points",
	  { "pen_fill" },
	  .wanted = "pen/pen_fill | *--coverage emulator*",
	  .module = "pen-bare.ko" },
	{ "module-exit", { "pen_exit" }, .wanted = "!*init or exit code*", .module = "pen.ko" },
	{ "module-file",
	  { "pen.c" },
	  .wanted = "pen/pass_fill_on pen/pen_fill pen/pen_ioctl",
	  .vmlinux = "vmlinux-bare",
	  .module = "pen.ko" },
	{ "module-without-dwarf",
	  { "pen.c" },
	  .wanted = "!*need DWARF, and module pen has none*-g*",
	  .module = "pen-bare.ko" },
	{ "module-patch", { PATCH }, .wanted = "pen/pen_fill", IN_PEN, .module = "pen.ko" },
	{ "module-without-source",
	  { PATCH },
	  .wanted = "pen/pen_fill | *taken on trust",
	  IN_PEN,
	  .module = "pen-moved.ko" },

	{ "patch", { PATCH ":5" }, .wanted = "tcp_send:5", TCP IN_SEND },
	{ "patch-of-any-name", { "at 12:30.txt" }, .wanted = "tcp_send", TCP IN_SEND },
	{ "patch-missing", { PATCH }, .wanted = "!x.patch: No such file*" },
	{ "patch-two-hunks", { PATCH }, .wanted = ALL_OF_TCP, TCP IN_SEND IN_CLOSE },
	{ "patch-moved",
	  { PATCH },
	  .wanted = "tcp_send",
	  TCP "@@ -90,1 +90,2 @@\n+        state = 1;\n \tstate += 2;\n" },
	{ "patch-other-context",
	  { PATCH },
	  .wanted = "tcp_send",
	  TCP "@@ -14,2 +14,3 @@\n+\t\tstate = 1;\n \tstate += 2;\n \treturn 0;\n" },
	{ "patch-removal",
	  { PATCH },
	  .wanted = "tcp_send",
	  TCP "@@ -15,3 +15,2 @@\n \tstate += 2;\n-\tstate++;\n \treturn tcp_room(size);\n" },
	{ "patch-no-context",
	  { PATCH },
	  .wanted = "tcp_send",
	  TCP "@@ -16 +15,0 @@\n-\tstate++;\n" },
	{ "patch-inlined",
	  { PATCH },
	  .wanted = "net_check tcp_close tcp_close",
	  DIFF("include/linux/sock.h") "@@ -11 +11 @@\n-\treturn 0;\n+\treturn state & bit;\n" },
	{ "patch-new-file",
	  { PATCH },
	  .wanted = "helper",
	  "--- /dev/null\n+++ b/net/util.c\n@@ -0,0 +1,6 @@\n+#include <linux/sock.h>\n+\n"
	  "+static noinline int helper(void)\n+{\n+\treturn state + 1;\n+}\n" },
	{ "patch-other-files",
	  { PATCH },
	  .wanted = "tcp_send | x.patch: net/udp.c: left out*",
	  DIFF("Makefile") IN_CLOSE DIFF("net/udp.c") IN_CLOSE TCP IN_SEND },
	{ "patch-unapplied",
	  { PATCH },
	  .wanted = "tcp_close tcp_close | *not applied (1 of 1 hunks)*rebuild",
	  TCP NEXT_IN_CLOSE },
	{ "patch-unapplied-function",
	  { PATCH },
	  .wanted = "!*not applied*apply it and rebuild",
	  TCP "@@ -17,3 +17,4 @@\n }\n \n+int tcp_new(void) { return 1; }\n noinline int "
	      "tcp_close(void)\n" },
	{ "series-applied",
	  { PATCH },
	  .wanted = "tcp_send",
	  TCP "@@ -14 +14 @@\n-\t\tstate = 5;\n+\t\tstate = 0;\n" TCP IN_SEND },
	{ "series-unapplied",
	  { PATCH },
	  .wanted = "tcp_close tcp_close | *not applied*",
	  TCP NEXT_IN_CLOSE TCP "@@ -22 +22 @@\n-\tstate = 6;\n+\tstate = 5;\n" },
	{ "patch-misfit",
	  { PATCH },
	  .wanted = "!x.patch: line 8: the patch does not fit*/net/tcp.c*rebase*",
	  TCP IN_SEND "@@ -21 +21 @@\n-\tone();\n+\tother();\n" },
	{ "patch-comment",
	  { PATCH },
	  .wanted = "!*no hunk has code*",
	  TCP "@@ -3,0 +3 @@\n+/* The state of the only socket. */\n" },
	{ "patch-unknown-file",
	  { PATCH },
	  .wanted = "!x.patch: *did you mean \"net/tcp.c\"?*",
	  DIFF("net/tpc.c") IN_SEND },
	{ "patch-deletes",
	  { PATCH },
	  .wanted = "!*leaves no changed line*",
	  "--- a/net/old.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-int old;\n" },
	{ "patch-without-dwarf",
	  { PATCH },
	  .wanted = "!*need DWARF*",
	  TCP IN_SEND,
	  .vmlinux = "vmlinux-bare" },
	{ "patch-before-rebuild",
	  { PATCH },
	  .wanted = "!*tcp.c is newer than*rebuild",
	  TCP IN_SEND,
	  .is_stale = true },
};

struct sample {
	struct kernel *kernel;
	GPtrArray *modules, *notes;
	struct textmap *map;
};
typedef struct sample Sample;

static void sample_clear(struct sample *sample)
{
	textmap_free(sample->map);
	g_clear_pointer(&sample->modules, g_ptr_array_unref);
	g_ptr_array_unref(sample->notes);
	object_free(sample->kernel->vmlinux);
	g_free(sample->kernel);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

static struct sample sample_open(const char *vmlinux, const char *module)
{
	struct sample sample = { g_new0(struct kernel, 1),
				 .notes = g_ptr_array_new_with_free_func(g_free) };

	sample.kernel->path = (char *)g_test_get_filename(G_TEST_BUILT, vmlinux, NULL);
	g_autoptr(GBytes) bytes = unpack_map(sample.kernel->path, NULL);
	g_assert_nonnull(bytes);
	sample.kernel->vmlinux = object_new(bytes);
	sample.map = textmap_from_vmlinux(sample.kernel->vmlinux, NULL);
	if (module) {
		sample.modules = module_read_files(
			(const char *[]){ g_test_get_filename(G_TEST_BUILT, module, NULL), NULL },
			NULL);
		g_assert_true(textmap_add_module(sample.map, sample.modules->pdata[0], NULL));
	}
	return sample;
}

static struct focus *resolve(const struct sample *sample, const char *const *options, GError **err)
{
	g_autoptr(Focus) focus = focus_parse(options, err);

	return focus && focus_resolve(focus, sample->kernel, sample->modules, sample->map,
				      sample->notes, err)
		       ? g_steal_pointer(&focus)
		       : NULL;
}

static char *describe(const struct sample *sample, const char *const *options)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Focus) focus = resolve(sample, options, &err);
	g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(0, g_free, true);

	if (!focus) {
		g_assert_error(err, FAILURE, FAILURE_INPUT);
		return g_strconcat("!", err->message, NULL);
	}
	for (size_t i = 0; i < focus_parts(focus)->len; i++) {
		const struct focus_part *part =
			&g_array_index(focus_parts(focus), struct focus_part, i);
		GString *word = g_string_new(part->module);

		g_string_append_printf(word, "%s%s", part->module ? "/" : "", part->function);
		if (!focus_is_exclusive(focus))
			g_string_append_printf(word, ":%u", part->weight);
		g_ptr_array_add(words, g_string_free(word, false));
		g_assert_true(focus_part_at(focus, part->location) == part);
		g_assert_true(focus_part_at(focus, part->location + part->size - 1) == part);
		g_assert_true(focus_part_at(focus, part->location + part->size) != part);
	}
	g_ptr_array_sort(words, order_items);
	for (size_t i = 0; i < sample->notes->len; i++)
		g_ptr_array_add(words, g_strconcat("| ", sample->notes->pdata[i], NULL));
	return g_strjoinv(" ", (char **)words->pdata);
}

static void test_choice(const void *data)
{
	const struct choice_case *c = data;
	g_auto(Sample) sample = sample_open(c->vmlinux ?: "vmlinux", c->module);
	const char *file = g_str_has_prefix(c->options[0], PATCH) ? PATCH : c->options[0];
	g_autofree char *folder = g_dir_make_tmp("trapline-focus-XXXXXX", NULL);

	g_assert_no_errno(g_chdir(folder));
	if (c->patch)
		g_assert_true(g_file_set_contents(file, c->patch, -1, NULL));
	if (c->is_stale) {
		sample.kernel->path = "bzImage";
		g_assert_true(g_file_set_contents("bzImage", "", 0, NULL));
		g_assert_no_errno(g_utime("bzImage", &(struct utimbuf){ -1, -1 }));
	}
	g_autofree char *found = describe(&sample, c->options);
	if (!g_pattern_match_simple(c->wanted, found))
		g_test_fail_printf("wanted %s, and found %s", c->wanted, found);
	if (c->patch)
		g_unlink(file);
	g_unlink("bzImage");
	g_assert_no_errno(g_rmdir(folder));
}

/* A part that only its module brought in has a star. */
static const struct module_case {
	const char *name, *option, *module, *wanted;
} modules[] = {
	{ "alone", NULL, "pen", "pass_fill_on:7* pen_fill:7* pen_ioctl:7*" },
	{ "with-option", "pen_fill", "pen", "pass_fill_on:7* pen_fill:10 pen_ioctl:7*" },
	{ "with-lighter-option", "pen_fill:2", "pen", "pass_fill_on:7* pen_fill:7 pen_ioctl:7*" },
	{ "with-kernel", "tcp_send", "pen",
	  "pass_fill_on:7* pen_fill:7* pen_ioctl:7* tcp_send:10" },
	{ "not-loaded", NULL, "ink", .wanted = NULL },
};

static void test_module(const void *data)
{
	const struct module_case *c = data;
	g_auto(Sample) sample = sample_open("vmlinux", "pen.ko");
	g_autoptr(Focus) focus =
		c->option ? focus_parse((const char *[]){ c->option, NULL }, NULL) : NULL;
	g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(1, g_free, true);
	g_autoptr(GError) err = NULL;

	focus_add_module(&focus, c->module, 7);
	g_assert_false(focus_is_exclusive(focus));
	if (!focus_resolve(focus, sample.kernel, sample.modules, sample.map, sample.notes, &err)) {
		g_assert_null(c->wanted);
		g_assert_true(g_str_has_prefix(err->message, "module ink is not loaded"));
		return;
	}
	for (size_t i = 0; i < focus_parts(focus)->len; i++) {
		const struct focus_part *part =
			&g_array_index(focus_parts(focus), struct focus_part, i);

		g_ptr_array_add(words, g_strdup_printf("%s:%u%s", part->function, part->weight,
						       part->is_implied ? "*" : ""));
	}
	g_ptr_array_sort(words, order_items);
	g_autofree char *found = g_strjoinv(" ", (char **)words->pdata);
	g_assert_cmpstr(found, ==, c->wanted);
}

/* A line has a minus if its hunk is not applied, and a question mark if its file is not built. */
static const struct lines_case {
	const char *name, *patch, *wanted;
} lines[] = {
	{ "two-hunks", TCP IN_SEND IN_CLOSE, "net/tcp.c:14 net/tcp.c:21 " },
	{ "moved", TCP "@@ -90,1 +90,3 @@\n+\tif (size > 100)\n+\t\tstate = 1;\n \tstate += 2;\n",
	  "net/tcp.c:13 net/tcp.c:14 " },
	{ "removal",
	  TCP "@@ -15,3 +15,2 @@\n \tstate += 2;\n-\tstate++;\n \treturn tcp_room(size);\n",
	  "net/tcp.c:0 " },
	{ "unapplied", TCP "@@ -22 +22 @@\n-\tstate = 8;\n+\tstate = 5;\n", "-net/tcp.c:22 " },
	{ "not-built", DIFF("Makefile") IN_CLOSE DIFF("net/udp.c") IN_CLOSE TCP IN_SEND,
	  "net/udp.c:21? net/tcp.c:14 " },
	{ "module", IN_PEN, "pen.c:7[pen] " },
};

static void test_lines(const void *data)
{
	const struct lines_case *c = data;
	g_auto(Sample) sample = sample_open("vmlinux", "pen.ko");
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autofree char *path = g_build_filename(folder, PATCH, NULL);
	g_autoptr(GString) found = g_string_new(NULL);

	g_assert_true(g_file_set_contents(path, c->patch, -1, NULL));
	g_autoptr(Focus) focus = resolve(&sample, (const char *[]){ path, NULL }, NULL);
	for (size_t i = 0; i < focus_changed_lines(focus)->len; i++) {
		const struct changed_line *line =
			&g_array_index(focus_changed_lines(focus), struct changed_line, i);

		g_string_append_printf(found, "%s%s:%u%s", line->is_applied ? "" : "-", line->file,
				       line->number, line->path ? "" : "?");
		if (line->module)
			g_string_append_printf(found, "[%s]", line->module);
		g_string_append_c(found, ' ');
	}
	g_assert_cmpstr(found->str, ==, c->wanted);
}

static const struct distance_case {
	const char *name, *focus, *function;
	int distance;
} distances[] = {
	{ "inside", "tcp_send", "tcp_send", 0 },
	{ "caller", "tcp_send", "net_check", 1 },
	{ "farthest", "tcp_send", "fourth", FOCUS_FARTHEST },
	{ "too-far", "tcp_send", "fifth", -1 },
	{ "callee", "net_check", "tcp_send", -1 },
	{ "shortest", "helper", "fifth", 1 },
	{ "from-module", "tcp_send", "pen_fill", 1 },
	{ "callback", "net_check", "pass_on", 2 },
	{ "callback-in-module", "pen_fill", "pass_fill_on", 1 },
	{ "across-sections", "pen_fill", "pen_ioctl", 1 },
};

static void test_distance(const void *data)
{
	const struct distance_case *c = data;
	g_auto(Sample) sample = sample_open("vmlinux", "pen.ko");
	g_autoptr(Focus) focus = resolve(&sample, (const char *[]){ c->focus, NULL }, NULL);
	size_t i = 0;

	while (!g_str_equal(textmap_function_by_index(sample.map, i).name, c->function))
		g_assert_cmpuint(++i, <, textmap_function_count(sample.map));
	g_assert_cmpint(
		focus_distance(focus, textmap_function_by_index(sample.map, i).location + 1), ==,
		c->distance);
}

/* Compilers differ in how many points a branch gets. */
static const struct points_case {
	const char *name, *vmlinux, *function;
	unsigned least, most;
} points[] = {
	{ "straight", "vmlinux", "third", 1, 1 },
	{ "branch", "vmlinux", "tcp_send", 3, 4 },
	{ "module", "vmlinux", "pen_fill", 1, 1 },
	{ "without-kcov", "vmlinux-bare", "tcp_send", 0, 0 },
};

static void test_points(const void *data)
{
	const struct points_case *c = data;
	g_auto(Sample) sample = sample_open(c->vmlinux, "pen.ko");
	g_autoptr(Focus) focus = resolve(&sample, (const char *[]){ c->function, NULL }, NULL);
	unsigned found = g_array_index(focus_parts(focus), struct focus_part, 0).points;

	g_assert_cmpuint(found, >=, c->least);
	g_assert_cmpuint(found, <=, c->most);
}

#define ADD_TABLE(folder, table, test)                                                             \
	for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {                                         \
		g_autofree char *path = g_strconcat(folder, table[i].name, NULL);                  \
		g_test_add_data_func(path, &table[i], test);                                       \
	}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD_TABLE("/choice/", cases, test_choice)
	ADD_TABLE("/module/", modules, test_module)
	ADD_TABLE("/lines/", lines, test_lines)
	ADD_TABLE("/distance/", distances, test_distance)
	ADD_TABLE("/points/", points, test_points)
	return g_test_run();
}
