#include "watch/btf/load.h"

#include "base/failure.h"
#include "base/folder.h"
#include "base/tool.h"

#include <bpf/libbpf.h>

#define MODULE_FILE "module.ko"
#define BTF_FILE "module.btf"

struct btf *btfload_kernel(const struct kernel *kernel, GError **err)
{
	g_autoptr(Object) elf = kernel_elf(kernel, err);
	struct object_section section;

	if (!elf)
		return NULL;
	if (!object_find_section(elf, ".BTF", &section))
		return fail_null(err, FAILURE_INPUT,
				 "%s has no BTF, which watches need; install pahole and build it "
				 "with CONFIG_DEBUG_INFO_BTF=y, or use the default kernel",
				 kernel->path);

	libbpf_set_print(NULL);
	struct btf *btf = btf__new(section.data, section.size);
	if (!btf)
		return fail_null(err, FAILURE_INPUT,
				 "%s: its BTF is damaged, or too new for this libbpf; update that, "
				 "or build the kernel again",
				 kernel->path);
	return btf;
}

static bool encode_dwarf(const struct module *module, const char *folder, GError **err)
{
	static const char *const argv[] = { "pahole", "--btf_encode_detached=" BTF_FILE,
					    MODULE_FILE, NULL };
	g_autofree char *pahole = g_find_program_in_path(argv[0]);
	struct object_section section;

	if (!object_find_section(module->object, ".debug_info", &section))
		return fail(err, FAILURE_INPUT,
			    "it has neither BTF nor DWARF; build it with -g, or with "
			    "CONFIG_DEBUG_INFO_BTF_MODULES=y, and do not strip it");
	if (!pahole)
		return fail(err, FAILURE_INPUT,
			    "it has no BTF; install pahole, which makes that from its DWARF");
	if (!folder_write(folder, MODULE_FILE, g_bytes_get_data(module->bytes, NULL),
			  g_bytes_get_size(module->bytes), err))
		return false;
	g_autofree char *output = tool_run(folder, argv, err);
	return output;
}

/* Through a file, because libbpf before 1.4 declares btf__new_split() and lacks it. */
static struct btf *load_module(const struct module *module, struct btf *kernel,
			       struct btf **own_base, GError **err)
{
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), err);
	struct object_section types, base;
	bool has_btf = object_find_section(module->object, ".BTF", &types);

	if (!folder || !(has_btf ? folder_write(folder, BTF_FILE, types.data, types.size, err)
				 : encode_dwarf(module, folder, err)))
		return NULL;

	g_autofree char *path = g_build_filename(folder, BTF_FILE, NULL);
	struct btf *btf;
	if (!has_btf)
		btf = btf__parse_raw(path);
	else if (!object_find_section(module->object, ".BTF.base", &base))
		btf = btf__parse_raw_split(path, kernel);
	else if ((btf = *own_base = btf__new(base.data, base.size)))
		btf = btf__parse_raw_split(path, *own_base);
	if (!btf)
		return fail_null(err, FAILURE_INPUT,
				 "its BTF cannot be read; build it again, against this kernel");
	return btf;
}

struct btf *btfload_module(const struct module *module, struct btf *kernel, struct btf **own_base,
			   GError **err)
{
	g_autoptr(GError) cause = NULL;
	struct btf *btf = load_module(module, kernel, own_base, &cause);

	if (btf)
		return btf;
	btf__free(g_steal_pointer(own_base));
	return fail_null(err, FAILURE_INPUT, "cannot watch in %s: %s", module->path,
			 cause->message);
}
