static void close_descriptors(void)
{
	if (syscall(436 /* close_range, since Linux 5.9 */, 3L, -1L))
		for (int fd = 3; fd < 1024; fd++)
			close(fd);
}
