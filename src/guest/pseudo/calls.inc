/*
 * The pseudo-calls. Each is the function of that name in NAME.c, and stands for a system call:
 * --policy judges it as that one, and a kernel that lacks that one cannot run it.
 */
PSEUDO_CALL(syz_open_dev, openat)
