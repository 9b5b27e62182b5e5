/* Where a kernel's files lie: in a build folder, or as a distribution installs them. */
#pragma once
#include <glib.h>
#include <stdbool.h>

struct layout {
	char *config, *modules; /* each may be NULL */
	GPtrArray *vmlinuxes;   /* paths that exist, of which any may be of another build */
};
typedef struct layout Layout;

/* What belongs with @image, which is a real path. */
struct layout layout_find(const char *image, const char *release);
void layout_clear(struct layout *layout);

bool layout_is_build_folder(const char *folder);

/*
 * The boot image of a build folder, of unpacked packages or of a kernel's folder of modules. Fails
 * unless there is just one. The caller frees it.
 */
char *layout_find_image(const char *folder, GError **err);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)
