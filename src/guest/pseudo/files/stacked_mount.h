/* What overlayfs and FUSE share: both are mounted on top of folders of another file system. */
#pragma once

/*
 * Opens the folder @name in @dir, or returns -1. If it is new, it first gets files with the names
 * that the disk images have.
 */
int stacked_open_tree(int dir, const char *name);

/*
 * Makes a mount that is attached to nothing. @options has commas between them, and is cut up.
 * Returns a descriptor, or -1. errno is ENOSYS if the kernel lacks the type.
 */
int stacked_make(const char *type, char *options);

/* Makes that mount the working folder, and closes @top. Returns its root for reading, or -1. */
int stacked_enter(int top);
