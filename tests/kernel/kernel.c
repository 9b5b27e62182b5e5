#include "base/folder.h"
#include "base/rng.h"
#include "base/textfile.h"
#include "kernel/files/cache.h"
#include "kernel/files/image.h"
#include "kernel/files/uki.h"
#include "kernel/files/unpack.h"
#include "kernel/modules/parameters.h"
#include "kernel/text/textmap.h"
#include "kernel/text/zones.h"
#include "kernel/vmlinux.h"

#include <asm/bootparam.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>

#define TEXT 0xffffffff81000000

static const char kallsyms[] = "0000000000001000 A per_cpu_thing\n"
			       "ffffffff81000000 T _stext\n"
			       "ffffffff81000100 T __irqentry_text_start\n"
			       "ffffffff81000100 T asm_exc_page_fault\n"
			       "ffffffff81000200 T asm_sysvec_apic_timer_interrupt\n"
			       "ffffffff81000300 T irq_entries_start\n"
			       "ffffffff810003f0 t __pfx_open\n"
			       "ffffffff81000400 T __open\n"
			       "ffffffff81000400 T open\n"
			       "ffffffff81000500 t odd\033name\n"
			       "ffffffff81000600 T _etext\n"
			       "ffffffff81000700 t init_only\n"
			       "ffffffff8100";

static const struct place_case {
	const char *name;
	uint32_t location;
	int kind; /* -1: in no zone */
	const char *function;
} places[] = {
	{ "/textmap/exception", 0x100, WIRE_ZONE_EXCEPTION, "asm_exc_page_fault" },
	{ "/textmap/interrupt", 0x200, WIRE_ZONE_INTERRUPT, "asm_sysvec_apic_timer_interrupt" },
	{ "/textmap/stub", 0x3ff, -1, "irq_entries_start" },
	{ "/textmap/alias", 0x400, WIRE_ZONE_COUNTED, "open" },
	{ "/textmap/last-byte", 0x5ff, WIRE_ZONE_COUNTED, "odd?name" },
	{ "/textmap/past-the-end", 0x700, -1, "odd?name" },
	{ "/textmap/start-of-call", 0, -1, NULL },
};

static void test_place(const void *data)
{
	const struct place_case *c = data;
	g_autoptr(Textmap) map = textmap_from_kallsyms(kallsyms, NULL);
	g_autoptr(GArray) zones = zones_of_kernel(map);
	const struct wire_zone *zone =
		wire_zone_find((void *)zones->data, zones->len, TEXT + c->location);
	const char *module;

	g_assert_cmpint(zone ? (int)zone->kind : -1, ==, c->kind);
	g_assert_cmpstr(textmap_function(map, c->location, &module), ==, c->function);
}

static void mangle(struct rng *rng, void *bytes, size_t size)
{
	for (size_t i = rng_below(rng, 4) + 1; i; i--)
		((char *)bytes)[rng_below(rng, size)] = "0f8 \nT\xff"[rng_below(rng, 8)];
}

static void test_mangled_kallsyms(void)
{
	struct rng rng = { 1 };
	int accepted = 0;

	for (int round = 0; round < 2000; round++) {
		g_autofree char *text = g_strdup(kallsyms);
		g_autoptr(GError) err = NULL;

		mangle(&rng, text, strlen(text));
		g_autoptr(Textmap) map = textmap_from_kallsyms(text, &err);
		g_assert_true(!map != !err);
		g_autoptr(GArray) zones = map ? zones_of_kernel(map) : NULL;
		uint64_t end = 1ull << 63;

		for (size_t i = 0; map && i < zones->len; i++) {
			const struct wire_zone *zone = &g_array_index(zones, struct wire_zone, i);

			g_assert_cmphex(zone->address, >=, end);
			end = zone->address + zone->size;
		}
		accepted += map != NULL;
	}
	g_assert_true(accepted > 500 && accepted < 2000);
}

static void test_mangled_boot_header(void)
{
	struct rng rng = { 1 };
	int accepted = 0;

	for (int round = 0; round < 2000; round++) {
		struct boot_params *image = g_new0(struct boot_params, 1);
		g_autoptr(GError) err = NULL;

		image->hdr = (struct setup_header){ .version = 0x20f,
						    .xloadflags = XLF_KERNEL_64,
						    .kernel_version = 0x400 };
		memcpy(&image->hdr.header, "HdrS", 4);
		g_strlcpy((char *)image + 0x600, "6.12.0 #1", 16);
		if (round)
			mangle(&rng, &image->hdr, sizeof(image->hdr));
		g_autoptr(GBytes) bytes = g_bytes_new_take(image, sizeof(*image));
		g_autofree char *version = image_version(bytes, &err);

		g_assert_true(!version != !err);
		if (!round)
			g_assert_cmpstr(version, ==, "6.12.0 #1");
		accepted += version != NULL;
	}
	g_assert_true(accepted > 500 && accepted < 2000);
}

static void test_mangled_unified_image(void)
{
	static const char sound[0x100] = { 'M',        'Z',         [0x3c] = 0x40, [0x40] = 'P',
					   'E',        [0x46] = 1,  [0x58] = '.',  'l',
					   'i',        'n',         'u',           'x',
					   [0x60] = 2, [0x68] = 16, [0x6c] = 0x70, [0x70] = 'o',
					   'k' };
	struct rng rng = { 1 };

	for (int round = 0; round < 5000; round++) {
		size_t size = round ? rng_below(&rng, sizeof(sound)) + 1 : sizeof(sound);
		char *data = g_memdup2(sound, size);

		if (round)
			mangle(&rng, data, size);
		g_autoptr(GBytes) file = g_bytes_new_take(data, size);
		g_autoptr(GBytes) image = uki_image(file);

		if (!round)
			g_assert_cmpmem(g_bytes_get_data(image, NULL), g_bytes_get_size(image),
					"ok", 2);
		g_assert_true(!image || g_bytes_get_size(image) <= size);
	}
}

static const struct parameter_case {
	const char *name, *command_line, *given;
} parameter_cases[] = {
	{ "/parameters/plain", "quiet my_mod.a=1 other.b=2 my_mod.c=3\n", "a=1 c=3" },
	{ "/parameters/dashes", "my-mod.two-words=a-b", "two-words=a-b" },
	{ "/parameters/boolean", "my_mod.loud", "loud" },
	{ "/parameters/quoted-value", "my_mod.a=\"b my_mod.c\" x", "a=\"b my_mod.c\"" },
	{ "/parameters/quoted-whole", "\"my_mod.a=b c\" x", "\"a=b c\"" },
	{ "/parameters/dots", "my_mod.a=1.2 root=my_mod.b", "a=1.2" },
	{ "/parameters/longer-name", "my_mod2.a=1 my.a=1", "" },
	{ "/parameters/no-name", "my_mod. my_mod.=1 .a=1 \"", "" },
	{ "/parameters/for-init", "my_mod.a=1 -- my_mod.b=2", "a=1" },
};

static void test_parameters(const void *data)
{
	const struct parameter_case *c = data;
	g_autofree char *given = parameters_of(c->command_line, "my_mod");

	g_assert_cmpstr(given, ==, c->given);
}

/* These make a module and a vmlinux of this very program. */
__attribute__((used, section(".modinfo"))) static const char modinfo[] =
	"name=me\0vermagic=6.1 SMP";
__attribute__((used)) static const char banner[] = "Linux version 6.1 (me) #1 SMP";
__attribute__((used)) static const char own_stext __asm__("_stext");

static char *write_program(const char *folder, const char *name)
{
	g_autoptr(GBytes) program = unpack_read("/proc/self/exe", NULL);

	g_assert_true(folder_write(folder, name, g_bytes_get_data(program, NULL),
				   g_bytes_get_size(program), NULL));
	return g_build_filename(folder, name, NULL);
}

static struct kernel *sample_kernel(const char *folder)
{
	struct boot_params image = {
		.hdr = { .version = 0x20f, .xloadflags = XLF_KERNEL_64, .kernel_version = 0x400 }
	};
	g_autoptr(GError) err = NULL;

	memcpy(&image.hdr.header, "HdrS", 4);
	g_strlcpy((char *)&image + 0x600, banner + strlen("Linux version "), sizeof(banner));
	g_assert_true(folder_write(folder, "arch/x86/boot/bzImage", &image, sizeof(image), NULL));
	struct kernel *kernel = kernel_open(folder, &err);
	g_assert_no_error(err);
	return kernel;
}

static void test_modules_are_read_ahead(void)
{
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autofree char *path = write_program(folder, "me.ko");
	g_autoptr(Kernel) kernel = sample_kernel(folder);
	const char *const names[] = { "me", NULL };

	module_read_ahead(kernel, names);
	module_await_reading(kernel);
	g_assert_no_errno(truncate(path, 0));
	g_autoptr(GPtrArray) modules = module_add_optional(kernel, NULL, names);
	g_assert_nonnull(module_find(modules, "me"));
}

static void test_rebuilt_module_is_refused(void)
{
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autofree char *path = write_program(folder, "me.ko");
	g_autoptr(Kernel) kernel = sample_kernel(folder);
	g_autoptr(GError) err = NULL;

	g_assert_cmpstr(module_look_up(kernel, "me"), !=, NULL);
	g_assert_no_errno(utime(path, &(struct utimbuf){ 1, 1 }));
	g_assert_null(module_resolve(kernel, (const char *[]){ "me", NULL }, &err));
	g_assert_nonnull(strstr(err->message, "has changed"));
}

static void test_vmlinux_is_a_copy(void)
{
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autofree char *path = write_program(folder, "vmlinux");
	g_autoptr(Kernel) kernel = sample_kernel(folder);
	struct object_section section;

	g_assert_no_errno(truncate(path, 0));
	g_assert_true(object_find_section(kernel->vmlinux, ".modinfo", &section));
	g_assert_cmpstr(section.data, ==, "name=me");

	g_autoptr(Kernel) rebuilt = sample_kernel(folder);
	g_autoptr(Object) kept = vmlinux_kept(kernel->digest);
	g_assert_null(rebuilt->vmlinux);
	g_assert_nonnull(kept);
}

static void test_vmlinux_alone(void)
{
	g_autoptr(Kernel) kernel = kernel_open_vmlinux("/proc/self/exe", NULL);

	g_assert_cmpstr(kernel->release, ==, "6.1");
}

static void test_few_copies_are_kept(void)
{
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autofree char *path = write_program(folder, "vmlinux");
	g_autofree char *cache = folder_in_cache("vmlinux");

	for (time_t build = 0; build < 6; build++) {
		g_assert_no_errno(utime(path, &(struct utimbuf){ build, build }));
		kernel_free(sample_kernel(folder));
	}
	g_autoptr(GPtrArray) copies = textfile_list(cache, "", NULL);
	g_assert_cmpuint(copies->len, ==, 4);
}

static void test_cleaned_draft_is_not_published(void)
{
	g_autoptr(CacheDraft) draft = cache_draft_new(NULL);
	g_autofree char *cache = folder_in_cache(NULL), *path = folder_in_cache("whole");
	g_autofree char *work = cache_draft_path(draft, "work");

	folder_remove(cache);
	g_assert_true(folder_write(work, "second half", "", 0, NULL));
	g_assert_false(cache_draft_publish(draft, "work", path, NULL));
	g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void test_config_option(void)
{
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autoptr(Kernel) kernel = sample_kernel(folder);

	g_assert_cmpint(kernel_config_option(kernel, "CONFIG_A"), ==, KERNEL_OPTION_UNKNOWN);
	kernel->config = g_strdup("# CONFIG_A is not set\nCONFIG_A_B=y\nCONFIG_C=m\n");
	g_assert_cmpint(kernel_config_option(kernel, "CONFIG_A"), ==, KERNEL_OPTION_OFF);
	g_assert_cmpint(kernel_config_option(kernel, "CONFIG_A_B"), ==, KERNEL_OPTION_ON);
	g_assert_cmpint(kernel_config_option(kernel, "CONFIG_C"), ==, KERNEL_OPTION_ON);
}

int main(int argc, char **argv)
{
	g_autoptr(FolderDraft) cache = folder_draft_new(g_get_tmp_dir(), NULL);

	g_setenv("XDG_CACHE_HOME", cache, true);
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
		g_test_add_data_func(places[i].name, &places[i], test_place);
	g_test_add_func("/textmap/mangled", test_mangled_kallsyms);
	g_test_add_func("/bzimage/mangled", test_mangled_boot_header);
	g_test_add_func("/uki/mangled", test_mangled_unified_image);
	for (size_t i = 0; i < G_N_ELEMENTS(parameter_cases); i++)
		g_test_add_data_func(parameter_cases[i].name, &parameter_cases[i], test_parameters);
	g_test_add_func("/module/read-ahead", test_modules_are_read_ahead);
	g_test_add_func("/module/rebuilt", test_rebuilt_module_is_refused);
	g_test_add_func("/vmlinux/copy", test_vmlinux_is_a_copy);
	g_test_add_func("/vmlinux/alone", test_vmlinux_alone);
	g_test_add_func("/vmlinux/few-kept", test_few_copies_are_kept);
	g_test_add_func("/cache/cleaned-draft", test_cleaned_draft_is_not_published);
	g_test_add_func("/config/option", test_config_option);
	return g_test_run();
}
