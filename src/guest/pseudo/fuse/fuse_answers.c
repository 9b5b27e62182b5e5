#include "guest/pseudo/fuse/fuse_answers.h"

#include "guest/pseudo/pseudo.h"

#include <dirent.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/xattr.h>

/* These are newer than some headers. */
enum {
	SERVED_TMPFILE = 51,
	SERVED_STATX = 52
};
#define SERVED_PASSTHROUGH (1 << 7)
#define SERVED_LONG_SETXATTR (1 << 29)
#define SERVED_BACKING_OPEN _IOW(229, 1, char[16])

struct served_job {
	const struct served_settings *settings;
	uint32_t opcode;
	int node;
	char path[32]; /* of the node, for the calls that take no O_PATH descriptor */
	const void *in;
	void *out;
};

static size_t served_room(size_t wanted)
{
	return wanted < SERVED_MOST_DATA ? wanted : SERVED_MOST_DATA;
}

static const char *served_next_name(const char *name)
{
	return name + strlen(name) + 1;
}

static int served_stat(int fd, struct fuse_attr *attr)
{
	struct stat status;

	if (fstat(fd, &status))
		return -1;
	*attr = (struct fuse_attr){ .ino = status.st_ino,
				    .size = status.st_size,
				    .blocks = status.st_blocks,
				    .atime = status.st_atime,
				    .mtime = status.st_mtime,
				    .ctime = status.st_ctime,
				    .mode = status.st_mode,
				    .nlink = status.st_nlink,
				    .uid = status.st_uid,
				    .gid = status.st_gid,
				    .rdev = status.st_rdev };
	return 0;
}

/* Makes a node of @fd, or closes it if that file has one. A node lasts as long as the server. */
static long served_enter(const struct served_job *job, int fd, struct fuse_entry_out *entry)
{
	static uint64_t inodes[SERVED_MOST_NODES];
	int node = 2;

	*entry = (struct fuse_entry_out){ .entry_valid = job->settings->seconds,
					  .attr_valid = job->settings->seconds };
	if (fd < 0 || fd >= SERVED_MOST_NODES || served_stat(fd, &entry->attr))
		return -1;
	while (node < fd && inodes[node] != entry->attr.ino)
		node++;
	if (node < fd)
		close(fd);
	inodes[node] = entry->attr.ino;
	entry->nodeid = node;
	return sizeof(*entry);
}

static long served_look_up(const struct served_job *job, const char *name,
			   struct fuse_entry_out *entry)
{
	struct stat status;

	/* A damaged answer could otherwise lead out of the folder. */
	if (!strcmp(name, "..")) {
		errno = ENOENT;
		return -1;
	}
	if (fstatat(job->node, name, &status, AT_SYMLINK_NOFOLLOW))
		return -1;

	int flags = S_ISREG(status.st_mode) ? O_RDWR : S_ISDIR(status.st_mode) ? O_RDONLY : O_PATH;
	return served_enter(job, openat(job->node, name, flags | O_NOFOLLOW), entry);
}

static long served_made(const struct served_job *job, const char *name, int result)
{
	return result ? -1 : served_look_up(job, name, job->out);
}

static long served_open(const struct served_job *job, int node, uint32_t flags, uint32_t *out)
{
	if (flags & O_TRUNC && ftruncate(node, 0))
		return -1;
	/* The handle, its flags, and the file that the kernel may use without asking. */
	out[0] = node;
	out[1] = 0;
	out[2] = job->settings->open_flags;
	out[3] = out[2] & SERVED_PASSTHROUGH ? ioctl(0, SERVED_BACKING_OPEN, (int[4]){ node }) : 0;
	return sizeof(struct fuse_open_out);
}

static long served_create(const struct served_job *job)
{
	const struct fuse_create_in *create = job->in;
	struct fuse_entry_out *entry = job->out;
	int fd = job->opcode == SERVED_TMPFILE
			 ? openat(job->node, ".", O_TMPFILE | O_RDWR, create->mode)
			 : openat(job->node, (const char *)(create + 1), O_CREAT | O_EXCL | O_RDWR,
				  create->mode);

	if (served_enter(job, fd, entry) < 0)
		return -1;
	return sizeof(*entry) + served_open(job, entry->nodeid, 0, (uint32_t *)(entry + 1));
}

static long served_get_attributes(const struct served_job *job)
{
	struct fuse_attr_out *out = job->out;

	*out = (struct fuse_attr_out){ .attr_valid = job->settings->seconds };
	return served_stat(job->node, &out->attr) ? -1 : (long)sizeof(*out);
}

static long served_set_attributes(const struct served_job *job)
{
	const struct fuse_setattr_in *in = job->in;

	if ((in->valid & FATTR_MODE && chmod(job->path, in->mode)) ||
	    (in->valid & FATTR_UID && chown(job->path, in->uid, -1)) ||
	    (in->valid & FATTR_GID && chown(job->path, -1, in->gid)) ||
	    (in->valid & FATTR_SIZE && ftruncate(job->node, in->size)))
		return -1;
	return served_get_attributes(job);
}

static long served_list(const struct served_job *job)
{
	const struct fuse_read_in *in = job->in;
	const size_t start = job->opcode == FUSE_READDIRPLUS ? sizeof(struct fuse_entry_out) : 0;
	_Alignas(struct dirent64) char entries[4096];
	const struct dirent64 *found;
	size_t size = 0;

	lseek(job->node, in->offset, SEEK_SET);
	long end = syscall(SYS_getdents64, (long)job->node, entries, sizeof(entries));
	for (long at = 0; at < end; at += found->d_reclen) {
		found = (const void *)(entries + at);

		size_t length = strlen(found->d_name);
		size_t record = start + FUSE_DIRENT_ALIGN(FUSE_NAME_OFFSET + length);
		if (size + record > served_room(in->size))
			break;

		char *place = memset((char *)job->out + size, 0, record);
		struct fuse_dirent *entry = (void *)(place + start);
		*entry = (struct fuse_dirent){ found->d_ino, found->d_off, length, found->d_type };
		memcpy(place + start + FUSE_NAME_OFFSET, found->d_name, length);
		if (start && found->d_name[0] != '.')
			served_look_up(job, found->d_name, (void *)place);
		size += record;
	}
	return end < 0 ? -1 : (long)size;
}

/* For the answers that are one number, in eight bytes. */
static long served_number(const struct served_job *job, long number)
{
	*(uint64_t *)job->out = number;
	return number < 0 ? -1 : 8;
}

static long served_xattr(const struct served_job *job)
{
	/* Each request starts with a size, and that of FUSE_SETXATTR goes on with flags. */
	const uint32_t *in = job->in;
	const char *name = (const char *)(in + 2);
	long size;

	if (job->opcode == FUSE_SETXATTR) {
		name += job->settings->init[3] & SERVED_LONG_SETXATTR ? 8 : 0;
		return setxattr(job->path, name, served_next_name(name), in[0], in[1]);
	}
	if (job->opcode == FUSE_GETXATTR)
		size = getxattr(job->path, name, job->out, served_room(in[0]));
	else
		size = listxattr(job->path, job->out, served_room(in[0]));
	return in[0] ? size : served_number(job, size);
}

static long served_zeros(const struct served_job *job, size_t size)
{
	memset(job->out, 0, served_room(size));
	return served_room(size);
}

static long served_names(const struct served_job *job)
{
	const struct fuse_mknod_in *special = job->in;
	const struct fuse_mkdir_in *folder = job->in;
	const struct fuse_rename2_in *move = job->in;
	const char *name = job->in;
	char other[32];

	switch (job->opcode) {
	case FUSE_LOOKUP:
		return served_look_up(job, name, job->out);
	case FUSE_MKNOD:
		name += sizeof(*special);
		return served_made(job, name,
				   mknodat(job->node, name, special->mode, special->rdev));
	case FUSE_MKDIR:
		name += sizeof(*folder);
		return served_made(job, name, mkdirat(job->node, name, folder->mode));
	case FUSE_SYMLINK:
		return served_made(job, name, symlinkat(served_next_name(name), job->node, name));
	case FUSE_LINK:
		name += sizeof(struct fuse_link_in);
		snprintf(other, sizeof(other), "/proc/self/fd/%d", *(const int *)job->in);
		return served_made(job, name,
				   linkat(AT_FDCWD, other, job->node, name, AT_SYMLINK_FOLLOW));
	case FUSE_UNLINK:
	case FUSE_RMDIR:
		return unlinkat(job->node, name, job->opcode == FUSE_RMDIR ? AT_REMOVEDIR : 0);
	case FUSE_RENAME:
	case FUSE_RENAME2:
		name += job->opcode == FUSE_RENAME ? sizeof(struct fuse_rename_in) : sizeof(*move);
		return syscall(SYS_renameat2, (long)job->node, name, move->newdir & 0xffff,
			       served_next_name(name),
			       job->opcode == FUSE_RENAME ? 0L : (long)move->flags);
	default:
		errno = ENOSYS;
		return -1;
	}
}

static long served_contents(const struct served_job *job)
{
	const struct fuse_read_in *range = job->in; /* struct fuse_write_in is the same */
	const struct fuse_fallocate_in *space = job->in;
	const struct fuse_lseek_in *seek = job->in;
	const struct fuse_copy_file_range_in *copy = job->in;

	switch (job->opcode) {
	case FUSE_READ:
		return pread(job->node, job->out, served_room(range->size), range->offset);
	case FUSE_WRITE:
		return served_number(job, pwrite(job->node, range + 1, range->size, range->offset));
	case FUSE_FALLOCATE:
		return fallocate(job->node, space->mode, space->offset, space->length);
	case FUSE_LSEEK:
		return served_number(job, lseek(job->node, seek->offset, seek->whence));
	case FUSE_COPY_FILE_RANGE:
		return served_number(job, copy_file_range(job->node, &(off_t){ copy->off_in },
							  copy->nodeid_out,
							  &(off_t){ copy->off_out }, copy->len, 0));
	case FUSE_READLINK:
		return readlinkat(job->node, "", job->out, 4095);
	default:
		return served_names(job);
	}
}

long served_answer(const struct served_settings *settings, const struct fuse_in_header *request,
		   void *body)
{
	struct served_job job = {
		settings, request->opcode, request->nodeid, "", request + 1, body
	};

	/* After a damaged answer, an id may be any number. Only FUSE_INIT has none. */
	if (request->nodeid - 1 >= SERVED_MOST_NODES)
		job.node = -1;
	snprintf(job.path, sizeof(job.path), "/proc/self/fd/%d", job.node);
	switch (job.opcode) {
	case FUSE_INIT:
		memcpy(body, settings->init, sizeof(settings->init));
		return sizeof(settings->init);
	case FUSE_GETATTR:
		return served_get_attributes(&job);
	case FUSE_SETATTR:
		return served_set_attributes(&job);
	case SERVED_STATX:
		served_zeros(&job, 32);
		if (syscall(SYS_statx, (long)job.node, "", (long)AT_EMPTY_PATH, 0xfffL,
			    (char *)body + 32))
			return -1;
		return 32 + 256;
	case FUSE_OPEN:
	case FUSE_OPENDIR:
		return served_open(&job, job.node, *(const uint32_t *)job.in, body);
	case FUSE_CREATE:
	case SERVED_TMPFILE:
		return served_create(&job);
	case FUSE_READDIR:
	case FUSE_READDIRPLUS:
		return served_list(&job);
	case FUSE_SETXATTR:
	case FUSE_GETXATTR:
	case FUSE_LISTXATTR:
		return served_xattr(&job);
	case FUSE_REMOVEXATTR:
		return removexattr(job.path, job.in);
	case FUSE_STATFS:
		return served_zeros(&job, sizeof(struct fuse_statfs_out));
	case FUSE_GETLK:
		return served_zeros(&job, sizeof(struct fuse_lk_out));
	case FUSE_IOCTL:
		return served_zeros(&job, sizeof(struct fuse_ioctl_out) +
						  ((const struct fuse_ioctl_in *)job.in)->out_size);
	case FUSE_POLL:
	case FUSE_BMAP:
		return served_number(&job, 1);
	case FUSE_ACCESS:
	case FUSE_FLUSH:
	case FUSE_FSYNC:
	case FUSE_FSYNCDIR:
	case FUSE_RELEASE:
	case FUSE_RELEASEDIR:
	case FUSE_SETLK:
	case FUSE_SETLKW:
		return 0;
	default:
		return served_contents(&job);
	}
}
