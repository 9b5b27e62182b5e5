#include "prog/generate/disks.h"

#include "prog/disks/disk_calls.h"
#include "prog/select/resources.h"

int disks_find_mount(const struct prog *prog)
{
	for (size_t i = 0; i < prog->length; i++) {
		if (syscall_mounts_disk(prog_syscall(prog, i)))
			return i;
	}
	return -1;
}

size_t disks_program_length(const struct prog *prog, size_t length)
{
	return disks_find_mount(prog) < 0 ? length : MAX(length, DISK_PROGRAM_LENGTH);
}

/* That of the program's file system, or NULL. */
static const char *group_of(const struct prog *prog)
{
	int mount = disks_find_mount(prog);

	return mount < 0 ? NULL : prog_syscall(prog, mount)->groups[0];
}

const struct syscall *disks_pick_mount(struct builder *builder, const struct syscall *first)
{
	const struct syscall *mount = choice_table_pick_mount(builder->table, builder->rng, first);

	return mount && (syscall_mounts_disk(first) ||
			 random_percent(builder->rng, DISK_START_PERCENT))
		       ? mount
		       : NULL;
}

const struct syscall *disks_pick_call(struct builder *builder)
{
	const char *group = group_of(builder->prog);

	for (int tries = 0; group && tries < RELATED_TRIES; tries++) {
		const struct syscall *syscall =
			choice_table_pick_member(builder->table, builder->rng, group);

		if (syscall && !syscall_mounts_disk(syscall))
			return syscall;
	}
	return NULL;
}

bool disks_accept_call(struct builder *builder, const struct syscall *syscall)
{
	const char *group = group_of(builder->prog);

	if (!group)
		return true;
	return !syscall_mounts_disk(syscall) && (g_strv_contains(syscall->groups, group) ||
						 rng_one_in(builder->rng, DISK_STRANGER_ONE_IN));
}

const struct syscall *disks_suit_maker(struct builder *builder, const struct syscall *maker)
{
	const struct syscall *user = builder->current.syscall;

	if (!syscall_mounts_disk(maker) || !user)
		return maker;
	if (group_of(builder->prog) && !rng_one_in(builder->rng, SECOND_DISK_ONE_IN))
		return NULL;
	return choice_table_pick_mount(builder->table, builder->rng, user) ?: maker;
}

const char *disks_pick_name(struct builder *builder)
{
	/* tools/make-image has the tree. */
	static const char *const files[] = {
		"./file0", "./file0", "./file0", "./large", "./large",       "./sparse",
		"./small", "./file2", "./file2", "./file3", "./file1/file0", "./file1/file2",
	};
	static const char *const others[] = {
		".",          "./file1",
		"./file1",    "./empty",
		"./many",     "./many",
		"./link",     "./hard",
		"./longlink", "./many/050-in-a-folder-of-many-files",
		"./fifo",     "./many/A new name, in a folder of many files",
		"./FILE0",    "./file2/file0",
		"./file3",    "./na\xc3\xafve.txt",
	};
	struct rng *rng = builder->rng;

	if (!group_of(builder->prog))
		return NULL;
	return random_percent(rng, syscall_creates_file(builder->current.syscall)
					   ? DISK_CREATED_FILE_PERCENT
					   : DISK_FILE_PERCENT)
		       ? random_element(rng, files)
		       : random_element(rng, others);
}
