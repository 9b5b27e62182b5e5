#include "guest/pseudo/netlink/syz_init_net_socket.h"
#include "guest/pseudo/pseudo.h"
#include "guest/runtime/setting.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>

#define NVME_CONFIGFS "/sys/kernel/config"
#define NVME_PORT NVME_CONFIGFS "/nvmet/ports/4420"
#define NVME_SUBSYSTEM NVME_CONFIGFS "/nvmet/subsystems/trapline"

/* Has the kernel's own target listen on loopback. It then does so for as long as the guest runs. */
static int nvme_start_target(void)
{
	static const char *const settings[][2] = {
		{ NVME_SUBSYSTEM "/attr_allow_any_host", "1" },
		{ NVME_PORT "/addr_trtype", "tcp" },
		{ NVME_PORT "/addr_adrfam", "ipv4" },
		{ NVME_PORT "/addr_traddr", "127.0.0.1" },
		{ NVME_PORT "/addr_trsvcid", "4420" },
	};

	if (!access(NVME_PORT "/subsystems/trapline", F_OK))
		return 0;
	mount("configfs", NVME_CONFIGFS, "configfs", 0, NULL);
	mkdir(NVME_SUBSYSTEM, 0755);
	mkdir(NVME_PORT, 0755);
	for (size_t i = 0; i < sizeof(settings) / sizeof(*settings); i++)
		write_setting(settings[i][0], settings[i][1]);
	return symlink(NVME_SUBSYSTEM, NVME_PORT "/subsystems/trapline");
}

/* Returns a TCP connection to the NVMe target in the guest's kernel. */
long syz_socket_connect_nvme_tcp(__attribute__((unused)) const long *args)
{
	const struct sockaddr_in target = { .sin_family = AF_INET,
					    .sin_port = htons(4420),
					    .sin_addr = { htonl(INADDR_LOOPBACK) } };

	if (nvme_start_target()) {
		errno = ENOSYS;
		return -1;
	}

	int fd = pseudo_call(syz_init_net_socket, AF_INET, SOCK_STREAM, 0);
	if (fd < 0 || !connect(fd, (const struct sockaddr *)&target, sizeof(target)))
		return fd;

	int error = errno;
	close(fd);
	errno = error;
	return -1;
}
