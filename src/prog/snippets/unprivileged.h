static void drop_privileges(void)
{
	uint32_t header[2] = { 0x20080522 /* version 3 */ }, no_capabilities[6] = { 0 };

	if (syscall(SYS_setgroups, 0L, NULL) || syscall(SYS_setresgid, 65534L, 65534L, 65534L) ||
	    syscall(SYS_setresuid, 65534L, 65534L, 65534L) ||
	    syscall(SYS_capset, header, no_capabilities))
		_exit(2);
}
