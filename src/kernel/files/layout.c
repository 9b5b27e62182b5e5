#include "kernel/files/layout.h"

#include "arch/arch.h"
#include "base/failure.h"
#include "base/folder.h"

#include <glob.h>
#include <string.h>

/* What lies between the root of a system and its boot images, as in /efi/EFI/Linux. */
#define BELOW_ROOT "((/usr)?/lib/modules/[^/]+|/boot|(/boot/efi|/boot|/efi)/[^/]+/[^/]+)$"

/* In each list of places, the first is the best. $HERE is the image's folder. */
static const char *const modules[] = {
	"$ROOT/lib/modules/$RELEASE",    "$ROOT/usr/lib/modules/$RELEASE",
	"$HERE/../lib/modules/$RELEASE", "$HERE/../usr/lib/modules/$RELEASE",
	"$HERE/lib/modules/$RELEASE",    "$HERE/usr/lib/modules/$RELEASE",
	"$HERE/../$RELEASE/kernel/..",   NULL,
};
static const char *const configs[] = {
	"$HERE/config-$RELEASE",
	"$MODULES/config",
	"$ROOT/boot/config-$RELEASE",
	"$MODULES/build/.config",
	NULL,
};
static const char *const vmlinuxes[] = {
	"$ROOT/usr/lib/debug/boot/vmlinux-$RELEASE",
	"$ROOT/usr/lib/debug/lib/modules/$RELEASE/vmlinux",
	"$ROOT/usr/lib/debug/usr/lib/modules/$RELEASE/vmlinux.debug",
	"$HERE/vmlinux-$RELEASE",
	"$HERE/vmlinux",
	"$MODULES/build/vmlinux",
	NULL,
};

struct variable {
	const char *name, *value;
};

/* Those of @patterns that exist. Each starts with one of @folders, which ends with a NULL name. */
static GPtrArray *find_all(const char *const *patterns, const struct variable *folders,
			   const char *release)
{
	GPtrArray *found = g_ptr_array_new_with_free_func(g_free);

	for (; *patterns; patterns++) {
		for (const struct variable *folder = folders; folder->name; folder++) {
			if (!folder->value || !g_str_has_prefix(*patterns, folder->name))
				continue;
			g_autoptr(GString) name = g_string_new(*patterns + strlen(folder->name));

			g_string_replace(name, "$RELEASE", release, 0);
			if (folder_has(folder->value, name->str))
				g_ptr_array_add(found,
						g_canonicalize_filename(name->str, folder->value));
		}
	}
	return found;
}

static char *find_first(const char *const *patterns, const struct variable *folders,
			const char *release)
{
	g_autoptr(GPtrArray) found = find_all(patterns, folders, release);

	return found->len ? g_ptr_array_steal_index(found, 0) : NULL;
}

static char *root_of(const char *folder)
{
	g_autoptr(GRegex) pattern =
		g_regex_new("^(.*?)" BELOW_ROOT, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(pattern, folder, 0, &match))
		return NULL;
	g_autofree char *root = g_match_info_fetch(match, 1);
	return g_strconcat(root, "/", NULL);
}

struct layout layout_find(const char *image, const char *release)
{
	g_autofree char *here = g_path_get_dirname(image), *root = root_of(here);
	struct layout layout;

	if (g_str_has_suffix(image, arch_info.boot.image_in_build)) {
		layout.modules = g_canonicalize_filename("../../..", here);
		const struct variable top[] = { { "$TOP/", layout.modules }, { 0 } };

		layout.config = find_first((const char *[]){ "$TOP/.config", NULL }, top, release);
		layout.vmlinuxes = find_all((const char *[]){ "$TOP/vmlinux", NULL }, top, release);
		return layout;
	}
	struct variable folders[] = {
		{ "$MODULES/", NULL }, { "$HERE/", here }, { "$ROOT/", root }, { 0 }
	};
	folders[0].value = layout.modules = find_first(modules, folders, release);
	layout.config = find_first(configs, folders, release);
	layout.vmlinuxes = find_all(vmlinuxes, folders, release);
	return layout;
}

void layout_clear(struct layout *layout)
{
	g_free(layout->config);
	g_free(layout->modules);
	g_ptr_array_unref(layout->vmlinuxes);
}

bool layout_is_build_folder(const char *folder)
{
	return folder_has(folder, arch_info.boot.image_in_build) ||
	       folder_has(folder, "include/config/auto.conf") ||
	       folder_has(folder, arch_info.boot.source_kconfig);
}

char *layout_find_image(const char *folder, GError **err)
{
	const char *const images[] = {
		"vmlinuz",
		"vmlinuz-*",
		"usr/lib/modules/*/vmlinuz",
		"lib/modules/*/vmlinuz",
		"boot/vmlinuz-*",
		arch_info.boot.image_name,
	};
	g_autofree char *escaped = folder_as_glob(folder);

	if (folder_has(folder, arch_info.boot.image_in_build))
		return g_build_filename(folder, arch_info.boot.image_in_build, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(images); i++) {
		g_autofree char *pattern = g_strconcat(escaped, "/", images[i], NULL);
		__attribute__((cleanup(globfree))) glob_t found = { 0 };

		if (glob(pattern, 0, NULL, &found))
			continue;
		if (found.gl_pathc == 1)
			return g_strdup(found.gl_pathv[0]);
		return fail_null(err, FAILURE_INPUT,
				 "%s holds more than one kernel, such as %s and %s; give the one "
				 "that you want",
				 folder, found.gl_pathv[0], found.gl_pathv[1]);
	}
	return fail_null(err, FAILURE_INPUT,
			 "%s has no %s%s; run `make %s` in an %s kernel's build folder, or "
			 "give the image itself",
			 folder, arch_info.boot.image_in_build + 1,
			 layout_is_build_folder(folder) ? "" : ", no vmlinuz and no package",
			 arch_info.boot.image_name, arch_info.name);
}
