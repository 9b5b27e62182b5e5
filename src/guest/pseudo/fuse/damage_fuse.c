#include "guest/pseudo/fuse/fuse_server.h"
#include "guest/pseudo/pseudo.h"

/*
 * Takes (mount, opcode, spared, spoiled, error, word, value, growth), and spoils the server's later
 * answers to one kind of request. The mount only puts this call after mount_fuse.
 */
long damage_fuse(const long *args)
{
	struct fuse_server_damage *rule = fuse_server_damage_of(args[1]);

	if (!rule)
		return -1;
	/* The kernel hands on any error, and an oracle would blame it for an unknown one. */
	*rule = (struct fuse_server_damage){ .spared = args[2],
					     .spoiled = args[3],
					     .error = (unsigned long)args[4] % (EHWPOISON + 1),
					     .word = args[5],
					     .value = args[6],
					     .growth = args[7] };
	return 0;
}
