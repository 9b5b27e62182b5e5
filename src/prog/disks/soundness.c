#include "prog/disks/soundness.h"

#include "base/autoclose.h"
#include "guest/pseudo/disks/disk_image.h"
#include "prog/disks/disk_calls.h"
#include "prog/disks/fsck.h"
#include "prog/disks/image.h"

/* Mount options with which a file system does not promise to keep data, or to stay consistent. */
static const char *const excusing_options[] = {
	"checkpoint=disable", /* f2fs goes back to before it */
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

static bool has_changed_image(const struct call *call)
{
	return syscall_image_argument(call->syscall) >= 0 && !call_has_sound_image(call);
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
	const char *type = NULL;

	if (syscall_disk_check(prog_syscall(prog, index)) == DISK_CHECK_NONE)
		return NULL;
	for (size_t i = 0; i <= index; i++) {
		const struct call *call = prog->calls[i];

		if (may_damage(call))
			return NULL;
		if (!syscall_mounts_disk(call->syscall))
			continue;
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

bool soundness_trusts_fsck(const struct prog *prog)
{
	for (size_t i = 0; i < prog->length; i++) {
		const char *type = call_file_system(prog->calls[i]);
		const char *name = call_image_name(prog->calls[i]);
		const struct image *image = type && name ? image_find(name) : NULL;

		if (image && check_pack(type, image->pack) == FSCK_DAMAGED)
			return false;
	}
	return true;
}

static const char *describe_changed(const struct prog *prog, const struct call *call,
				    const char *type)
{
	static const char *const texts[] = {
		[FSCK_UNKNOWN] = "which may be damaged: no fsck here could tell",
		[FSCK_SOUND] = "which is sound, says its fsck",
		[FSCK_DAMAGED] = "which is damaged, says its fsck",
	};
	g_autoptr(GByteArray) pack = call_pack_image(call, &(size_t){ WIRE_MAX_IMAGES_SIZE });

	return texts[soundness_trusts_fsck(prog) ? check_pack(type, pack) : FSCK_UNKNOWN];
}

void soundness_describe(const struct prog *prog, GString *out)
{
	for (size_t i = 0; i < prog->length; i++) {
		const struct call *call = prog->calls[i];
		const char *type = call_file_system(call), *name = call_image_name(call);
		g_autofree char *line = NULL;

		if (type && call_has_sound_image(call))
			line = g_strdup_printf("it mounts the sound image %s\n", name);
		else if (type && name)
			line = g_strdup_printf("it mounts a changed copy of %s, %s\n", name,
					       describe_changed(prog, call, type));
		else if (type)
			line = g_strdup_printf("it mounts an image of its own, %s\n",
					       describe_changed(prog, call, type));
		if (line && !strstr(out->str, line))
			g_string_append(out, line);
	}
}
