#include "fuzz/calls/avoided_images.h"

#include "fuzz/tuning.h"
#include "prog/core/results.h"
#include "prog/disks/disk_calls.h"

struct entry {
	char *title, *image;
	bool is_sound;
	const struct syscall *suspect; /* NULL: the mount itself is avoided */
	double until;
};

struct avoided_images {
	GArray *entries;
};

static void clear_entry(void *data)
{
	struct entry *entry = data;

	g_free(entry->title);
	g_free(entry->image);
}

struct avoided_images *avoided_images_new(void)
{
	struct avoided_images *avoided = g_new(struct avoided_images, 1);

	avoided->entries = g_array_new(false, false, sizeof(struct entry));
	g_array_set_clear_func(avoided->entries, clear_entry);
	return avoided;
}

void avoided_images_free(struct avoided_images *avoided)
{
	if (avoided)
		g_array_unref(avoided->entries);
	g_free(avoided);
}

static bool names_image(const struct entry *entry, const struct call *mount)
{
	return !g_strcmp0(entry->image, call_image_name(mount)) &&
	       entry->is_sound == call_has_sound_image(mount);
}

bool avoided_images_hit(struct avoided_images *avoided, const char *title, const struct prog *prog,
			const struct syscall *suspect, double now)
{
	const struct call *mount = NULL;

	for (size_t i = 0; prog && i < prog->length && !mount; i++)
		mount = call_image_name(prog->calls[i]) ? prog->calls[i] : NULL;
	if (!mount)
		return false;
	for (size_t i = avoided->entries->len; i--;) {
		const struct entry *entry = &g_array_index(avoided->entries, struct entry, i);

		/* Another call has got there, and there are dozens of ways to read or write. */
		if (now < entry->until && g_str_equal(entry->title, title) &&
		    names_image(entry, mount) && entry->suspect != suspect)
			suspect = NULL;
		if (now >= entry->until)
			g_array_remove_index_fast(avoided->entries, i);
	}
	g_array_append_vals(avoided->entries,
			    &(struct entry){ g_strdup(title), g_strdup(call_image_name(mount)),
					     call_has_sound_image(mount), suspect,
					     now + AVOID_ON_IMAGE_S },
			    1);
	return true;
}

static bool is_avoided(const struct avoided_images *avoided, const struct call *mount,
		       const struct call *call, double now)
{
	for (size_t i = 0; i < avoided->entries->len; i++) {
		const struct entry *entry = &g_array_index(avoided->entries, struct entry, i);

		if ((entry->suspect ?: mount->syscall) == call->syscall && now < entry->until &&
		    names_image(entry, mount))
			return true;
	}
	return false;
}

void avoided_images_remove(const struct avoided_images *avoided, struct prog *prog, double now)
{
	const size_t length = prog->length;
	const struct call *mount = NULL;

	for (size_t i = 0; avoided->entries->len && i < prog->length && prog->length > 1; i++) {
		if (call_image_name(prog->calls[i]))
			mount = prog->calls[i];
		if (mount && is_avoided(avoided, mount, prog->calls[i], now))
			prog_remove(prog, i--);
	}
	if (prog->length < length)
		results_relink(prog);
}
