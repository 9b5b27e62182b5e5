#include "prog/disks/disk_calls.h"

#include "prog/core/arg.h"
#include "prog/disks/damage.h"
#include "prog/disks/pack.h"

static const struct disk_call {
	const char *name;
	unsigned image_argument;
	bool is_compressed;
} disk_calls[] = {
	{ "mount_disk", 1, false },
	{ "syz_mount_image", 6, true },
	{ "syz_read_part_table", 1, true },
};

static const struct disk_call *find(const struct syscall *syscall)
{
	for (size_t i = 0; syscall->pseudo && i < G_N_ELEMENTS(disk_calls); i++) {
		if (g_str_equal(syscall->call_name, disk_calls[i].name) &&
		    disk_calls[i].image_argument < syscall->arg_count)
			return &disk_calls[i];
	}
	return NULL;
}

bool syscall_mounts_disk(const struct syscall *syscall)
{
	return find(syscall) == disk_calls;
}

static bool is_named(const struct syscall *syscall, const char *name)
{
	return syscall->pseudo && g_str_equal(syscall->call_name, name);
}

enum disk_check syscall_disk_check(const struct syscall *syscall)
{
	if (is_named(syscall, "check_disk_data"))
		return DISK_CHECK_DATA;
	return is_named(syscall, "fsck_disk") ? DISK_CHECK_FSCK : DISK_CHECK_NONE;
}

bool syscall_remounts_disk(const struct syscall *syscall)
{
	return is_named(syscall, "remount_disk") || syscall_disk_check(syscall) != DISK_CHECK_NONE;
}

int syscall_image_argument(const struct syscall *syscall)
{
	const struct disk_call *row = find(syscall);

	return row ? (int)row->image_argument : -1;
}

bool place_is_image(const struct place *place)
{
	return !place->up &&
	       place->arg - place->call->args == syscall_image_argument(place->call->syscall);
}

bool syscall_may_damage_image(const struct syscall *syscall)
{
	const struct type *type = syscall->args[syscall_image_argument(syscall)].type;

	return type->kind != TYPE_PTR || type->ptr.to->kind != TYPE_STRUCT ||
	       type->ptr.to->record.count != 1;
}

/* What the argument points to, if that is of the @kind. A user's description may say anything. */
static const struct arg *pointee(const struct arg *arg, enum type_kind kind)
{
	return arg_has_pointee(arg) && arg->children->type->kind == kind ? arg->children : NULL;
}

static const char *text_of(const struct arg *arg)
{
	return arg && arg->type->kind == TYPE_BUFFER && arg->data && memchr(arg->data, 0, arg->size)
		       ? (const char *)arg->data
		       : NULL;
}

static size_t read_changes(const struct arg *image, struct change changes[DAMAGE_MOST_CHANGES])
{
	const struct arg *list = &image->children[image->count - 1];
	size_t count = 0;

	for (size_t i = 0; list->type->kind == TYPE_ARRAY && i < list->count; i++) {
		const struct arg *fields = list->children[i].children;

		if (list->children[i].type->kind == TYPE_STRUCT && list->children[i].count == 5 &&
		    count < DAMAGE_MOST_CHANGES)
			changes[count++] =
				(struct change){ fields[0].value, fields[1].value, fields[2].value,
						 fields[3].value, fields[4].value };
	}
	return count;
}

static const struct arg *named_image(const struct call *call)
{
	const struct arg *image =
		syscall_mounts_disk(call->syscall)
			? pointee(&call->args[disk_calls->image_argument], TYPE_STRUCT)
			: NULL;

	return image && image->count && text_of(image->children) ? image : NULL;
}

bool call_has_sound_image(const struct call *call)
{
	const struct arg *image = named_image(call);
	struct change changes[DAMAGE_MOST_CHANGES];

	return image && !read_changes(image, changes);
}

const char *call_image_name(const struct call *call)
{
	const struct arg *image = named_image(call);

	return image ? text_of(image->children) : NULL;
}

const char *call_file_system(const struct call *call)
{
	return find(call->syscall) ? text_of(pointee(call->args, TYPE_BUFFER)) : NULL;
}

static GByteArray *pack_named(const struct arg *named)
{
	const struct image *image = named ? image_find(text_of(named->children)) : NULL;
	struct change changes[DAMAGE_MOST_CHANGES];
	size_t count = image ? read_changes(named, changes) : 0;

	if (!image)
		return NULL;
	return count ? damage_image(image, changes, count) : g_byte_array_ref(image->pack);
}

static GByteArray *pack_compressed(const struct arg *bytes)
{
	return bytes && bytes->data ? pack_compressed_image(bytes->data, bytes->size) : NULL;
}

GByteArray *call_pack_image(const struct call *call, size_t *room)
{
	const struct disk_call *row = find(call->syscall);
	g_autoptr(GByteArray) pack =
		row->is_compressed
			? pack_compressed(pointee(&call->args[row->image_argument], TYPE_BUFFER))
			: pack_named(named_image(call));
	size_t size = pack ? round_up(sizeof(struct wire_image) + pack->len, 8) : SIZE_MAX;

	if (size > *room)
		return NULL;
	*room -= size;
	return g_steal_pointer(&pack);
}
