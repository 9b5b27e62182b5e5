#include "guest/pseudo/pseudo.h"

#include <linux/fuse.h>

/* The program has a pointer to an answer of each kind, in this order. */
enum handled_kind {
	HANDLED_INIT,
	HANDLED_LSEEK,
	HANDLED_BMAP,
	HANDLED_POLL,
	HANDLED_GETXATTR,
	HANDLED_LOCK,
	HANDLED_STATFS,
	HANDLED_WRITE,
	HANDLED_READ,
	HANDLED_OPEN,
	HANDLED_ATTR,
	HANDLED_ENTRY,
	HANDLED_DIRENT,
	HANDLED_DIRENTPLUS,
	HANDLED_CREATE,
	HANDLED_IOCTL,
	HANDLED_STATX,
};

/* Any other request gets only the header of the answer to FUSE_INIT. */
static const struct {
	uint8_t opcode, kind;
} handled_requests[] = {
	{ FUSE_INIT, HANDLED_INIT },
	{ FUSE_LSEEK, HANDLED_LSEEK },
	{ FUSE_BMAP, HANDLED_BMAP },
	{ FUSE_POLL, HANDLED_POLL },
	{ FUSE_GETXATTR, HANDLED_GETXATTR },
	{ FUSE_LISTXATTR, HANDLED_GETXATTR },
	{ FUSE_GETLK, HANDLED_LOCK },
	{ FUSE_STATFS, HANDLED_STATFS },
	{ FUSE_WRITE, HANDLED_WRITE },
	{ FUSE_COPY_FILE_RANGE, HANDLED_WRITE },
	{ FUSE_READ, HANDLED_READ },
	{ FUSE_READLINK, HANDLED_READ },
	{ FUSE_OPEN, HANDLED_OPEN },
	{ FUSE_OPENDIR, HANDLED_OPEN },
	{ FUSE_GETATTR, HANDLED_ATTR },
	{ FUSE_SETATTR, HANDLED_ATTR },
	{ FUSE_LOOKUP, HANDLED_ENTRY },
	{ FUSE_SYMLINK, HANDLED_ENTRY },
	{ FUSE_LINK, HANDLED_ENTRY },
	{ FUSE_MKNOD, HANDLED_ENTRY },
	{ FUSE_MKDIR, HANDLED_ENTRY },
	{ FUSE_READDIR, HANDLED_DIRENT },
	{ FUSE_READDIRPLUS, HANDLED_DIRENTPLUS },
	{ FUSE_CREATE, HANDLED_CREATE },
	{ 51 /* FUSE_TMPFILE */, HANDLED_CREATE },
	{ FUSE_IOCTL, HANDLED_IOCTL },
	{ 52 /* FUSE_STATX */, HANDLED_STATX },
};

static long handled_answer(int fd, const struct fuse_in_header *request, long answers)
{
	struct fuse_out_header header;
	bool has_body = false;
	long kind = HANDLED_INIT, answer;

	for (size_t i = 0; i < sizeof(handled_requests) / sizeof(*handled_requests); i++) {
		if (handled_requests[i].opcode == request->opcode) {
			kind = handled_requests[i].kind;
			has_body = true;
		}
	}
	if (pseudo_read(&answer, answers + kind * sizeof(answer), sizeof(answer)) ||
	    pseudo_read(&header, answer, sizeof(header)))
		return -1;
	header.unique = request->unique;
	if (!has_body || header.error || header.len < sizeof(header))
		header.len = sizeof(header);

	long parts[] = { (long)&header, sizeof(header), answer + sizeof(header),
			 header.len - sizeof(header) };
	return syscall(SYS_writev, (long)fd, parts, 2L);
}

/* Takes (fd, buffer, size, answers). Reads one request, and sends the answer of its kind. */
long syz_fuse_handle_req(const long *args)
{
	struct fuse_in_header request;

	if (read(args[0], (void *)args[1], args[2]) < 0 ||
	    pseudo_read(&request, args[1], sizeof(request)))
		return -1;
	if (request.opcode == FUSE_FORGET || request.opcode == FUSE_BATCH_FORGET ||
	    handled_answer(args[0], &request, args[3]) >= 0)
		return 0;

	/* Not even SIGKILL ends the wait for a request that was read, so it must get an answer. */
	int error = errno;
	struct fuse_out_header refusal = { sizeof(refusal), -EIO, request.unique };
	syscall(SYS_write, args[0], &refusal, sizeof(refusal));
	errno = error;
	return -1;
}
