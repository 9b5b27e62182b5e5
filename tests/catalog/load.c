/* Loading from files and folders. Each test runs in a folder of its own. */
#include "base/folder.h"
#include "fixture.h"

#include <glib/gstdio.h>
#include <unistd.h>

static const struct catalog_source tree[] = {
	{ "set/a.txt", "f(a const[A], b thing)" },
	{ "set/a.txt.const", "__NR_f = 1\nA = 2" },
	{ "set/b.txt", "\xef\xbb\xbfresource thing[int32]: B\r\n" },
	{ "set/b_amd64.const", "B = 3" },
	{ "set/notes.md", "not a description" },
	{ "other/copy.txt", "\nf()" },
	{ "other/driver.txt", "define DRIVER_GO _IO('d', 1)\n"
			      "resource fd_driver[fd]\n"
			      "ioctl$DRIVER_GO(fd fd_driver, cmd const[DRIVER_GO])" },
	{ "other/\x1b.txt", "?" },
	{ "other/arm.txt", "f(a const[ARM_ONLY])" },
	{ "other/arm_arm64.const", "__NR_f = 1\nARM_ONLY = 2" },
	{ "empty/notes.md", "" },
};

static const struct load_case {
	const char *name;
	const char *paths[4];
	const char *files; /* those read, or NULL for an error */
	const char *place, *words;
} cases[] = {
	{ "folder", { "set" }, .files = "set/a.txt set/a.txt.const set/b.txt set/b_amd64.const" },
	{ "twice",
	  { "set/b.txt", "./set", "set/../set/a.txt" },
	  .files = "set/b.txt set/b_amd64.const ./set/a.txt ./set/a.txt.const" },
	{ "nothing", { NULL }, .files = "" },
	{ "duplicate",
	  { "set", "other/copy.txt" },
	  .place = "other/copy.txt:2:1: ",
	  .words = "set/a.txt:1:1" },
	{ "missing", { "no\x1b.txt" }, .place = "no\\x1b.txt: ", .words = "No such file" },
	{ "empty-folder", { "empty" }, .place = "empty: ", .words = "no *.txt" },
	{ "control-in-name",
	  { "other/\x1b.txt" },
	  .place = "other/\\x1b.txt:1:1: ",
	  .words = "a declaration" },
	{ "without-builtin",
	  { "other/driver.txt" },
	  .place = "other/driver.txt:2:20: ",
	  .words = "unknown type \"fd\"" },
};

static FolderDraft *enter_tree(void)
{
	FolderDraft *home = folder_draft_new(g_get_tmp_dir(), NULL);

	g_assert_no_errno(chdir(home));
	for (size_t i = 0; i < G_N_ELEMENTS(tree); i++) {
		g_autofree char *folder = g_path_get_dirname(tree[i].name);

		g_assert_no_errno(g_mkdir_with_parents(folder, 0700));
		g_assert_true(g_file_set_contents_full(tree[i].name, tree[i].text, -1,
						       G_FILE_SET_CONTENTS_NONE, 0600, NULL));
	}
	return home;
}

static void test_load(const void *data)
{
	const struct load_case *c = data;
	g_autoptr(GError) err = NULL;
	G_GNUC_UNUSED g_autoptr(FolderDraft) home = enter_tree();

	g_autoptr(Catalog) catalog = catalog_load(false, c->paths, &err);
	if (!c->files) {
		fixture_assert_error(err, c->place, c->words);
		return;
	}
	g_assert_no_error(err);

	const GPtrArray *files = catalog_user_files(catalog);
	g_autoptr(GString) found = g_string_new(NULL);
	for (unsigned i = 0; i < files->len; i++)
		g_string_append_printf(found, "%s%s", i ? " " : "", (char *)files->pdata[i]);
	g_assert_cmpstr(found->str, ==, c->files);
}

static void test_on_builtin(void)
{
	const char *const paths[] = { "other/driver.txt", NULL };
	g_autoptr(GError) err = NULL;
	g_autoptr(Catalog) builtin = catalog_load(true, NULL, &err);

	g_assert_no_error(err);
	G_GNUC_UNUSED g_autoptr(FolderDraft) home = enter_tree();

	g_autoptr(Catalog) both = catalog_load(true, paths, &err);
	g_assert_no_error(err);
	g_assert_cmpuint(catalog_syscall_count(both), ==, catalog_syscall_count(builtin) + 1);

	const struct syscall *call = catalog_find(both, "ioctl$DRIVER_GO");
	g_assert_cmpuint(call->number, ==, 16);
	g_assert_cmphex(call->args[1].type->constant.value, ==, 0x6401);
	g_assert_cmpstr(call->groups[0], ==, "driver");
}

static void test_constants_of_another_arch(void)
{
	const char *const paths[] = { "other/arm.txt", NULL };
	g_autoptr(GError) err = NULL;
	G_GNUC_UNUSED g_autoptr(FolderDraft) home = enter_tree();

	g_autoptr(Catalog) catalog = catalog_load(false, paths, &err);
	g_assert_no_error(err);
	g_assert_null(catalog_find(catalog, "f"));
	g_assert_cmpuint(catalog_set_aside(catalog)->len, ==, 1);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	fixture_add_rows("/load/", cases, test_load);
	g_test_add_func("/load/on-builtin", test_on_builtin);
	g_test_add_func("/load/constants-of-another-arch", test_constants_of_another_arch);
	return g_test_run();
}
