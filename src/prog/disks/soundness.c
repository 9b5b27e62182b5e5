#include "prog/disks/soundness.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "guest/pseudo/disks/disk_image.h"
#include "prog/core/arg.h"
#include "prog/disks/disk_calls.h"
#include "prog/disks/fsck.h"
#include "prog/disks/image.h"

/* Mount options with which a file system does not promise to keep data, or to stay consistent. */
static const char *const excusing_options[] = {
	"checkpoint=disable", /* f2fs goes back to before it */
};

/* Images that a checker calls damaged after calls that are no fault of the kernel's. */
static const char *const misjudged_images[] = {
	"xfs-v4",    /* it ignores case, and before 6.4 xfs_repair hashes Latin-1 names otherwise */
	"exfat-512", /* fsck.exfat 1.2 misreads a long name that lies in three clusters */
	NULL,
};

static bool find_excuse(const struct place *place, void *found)
{
	const struct arg *arg = place->arg;

	for (size_t i = 0; i < G_N_ELEMENTS(excusing_options); i++)
		*(bool *)found |= arg->type->kind == TYPE_BUFFER && arg->data &&
				  memmem(arg->data, arg->size, excusing_options[i],
					 strlen(excusing_options[i]));
	return true;
}

static bool has_image(const struct call *call)
{
	int index = syscall_image_argument(call->syscall);

	return index >= 0 && arg_has_pointee(&call->args[index]) &&
	       arg_size(call->args[index].children);
}

static bool has_changed_image(const struct call *call)
{
	return has_image(call) && !call_has_sound_image(call);
}

bool soundness_has_changed_image(const struct prog *prog)
{
	for (size_t i = 0; i < prog->length; i++) {
		if (has_changed_image(prog->calls[i]))
			return true;
	}
	return false;
}

static bool may_damage(const struct call *call)
{
	const struct syscall *syscall = call->syscall;
	bool has_excuse = false;

	if (syscall_mounts_disk(syscall) || syscall_remounts_disk(syscall))
		walk_call(call, find_excuse, &has_excuse);
	/* Nothing says what a user's own call does. */
	return has_excuse || syscall->damages_disk || syscall->from_user || call->async ||
	       call->fail_nth || has_changed_image(call);
}

const char *soundness_checked_disk(const struct prog *prog, size_t index)
{
	const enum disk_check check = syscall_disk_check(prog_syscall(prog, index));
	const char *type = NULL;

	if (check == DISK_CHECK_NONE)
		return NULL;
	for (size_t i = 0; i <= index; i++) {
		const struct call *call = prog->calls[i];

		if (may_damage(call))
			return NULL;
		if (!syscall_mounts_disk(call->syscall))
			continue;
		if (check == DISK_CHECK_FSCK &&
		    g_strv_contains(misjudged_images, call_image_name(call) ?: ""))
			return NULL;
		/* If a later mount fails, the earlier one may still be there. */
		if (type && g_strcmp0(type, call_file_system(call)) != 0)
			return NULL;
		type = call_file_system(call);
	}
	return type;
}

static enum fsck_verdict check_pack(const char *type, const GByteArray *pack)
{
	g_autoptr(GString) said = g_string_new(NULL);
	autoclose int file = pack ? disk_image_unpack((long)pack->data) : -1;

	return file < 0 ? FSCK_UNKNOWN : fsck_run(type, file, said);
}

static bool trusts_fsck_for(const struct call *call, GError **err)
{
	const char *type = call_file_system(call), *name = call_image_name(call);
	const struct image *image = name ? image_find(name) : NULL;

	if (!type)
		return true;
	if (!fsck_is_installed(type, err))
		return false;
	return !image || check_pack(type, image->pack) == FSCK_SOUND ||
	       fail(err, FAILURE_CANNOT_RUN, "the fsck here does not pass the unchanged %s", name);
}

bool soundness_trusts_fsck(const struct prog *prog, GError **err)
{
	for (size_t i = 0; i < prog->length; i++) {
		if (!trusts_fsck_for(prog->calls[i], err))
			return false;
	}
	return true;
}

static void describe_changed(const struct call *call, GString *line)
{
	static const char *const texts[] = {
		[FSCK_UNKNOWN] = "may be damaged: its fsck gave no verdict",
		[FSCK_SOUND] = "is sound, says its fsck",
		[FSCK_DAMAGED] = "is damaged, says its fsck",
	};
	g_autoptr(GByteArray) pack = call_pack_image(call, &(size_t){ WIRE_MAX_IMAGES_SIZE });
	g_autoptr(GError) cause = NULL;

	if (call_image_name(call))
		g_string_append_printf(line, "a changed copy of %s", call_image_name(call));
	else
		g_string_append(line, "an image of its own");
	if (trusts_fsck_for(call, &cause))
		g_string_append_printf(line, ", which %s",
				       texts[check_pack(call_file_system(call), pack)]);
	else
		g_string_append_printf(line, ", which may be damaged: %s", cause->message);
}

void soundness_describe(const struct prog *prog, GString *out)
{
	for (size_t i = 0; i < prog->length; i++) {
		const struct call *call = prog->calls[i];

		if (!call_file_system(call) || !has_image(call))
			continue;
		g_autoptr(GString) line = g_string_new("it mounts ");
		if (call_has_sound_image(call))
			g_string_append_printf(line, "the sound image %s", call_image_name(call));
		else
			describe_changed(call, line);
		g_string_append_c(line, '\n');
		if (!strstr(out->str, line->str))
			g_string_append(out, line->str);
	}
}
