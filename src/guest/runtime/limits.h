#include <sys/resource.h>

/* Up to Linux 5.10 even root's eBPF maps and programs count against this, which starts at 64 KiB.
 */
static void allow_locked_memory(void)
{
	setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ 64 << 20, 64 << 20 });
}

/* The agent and repro.c both hold this text. */
__attribute__((unused)) static void set_limits(void)
{
	allow_locked_memory();
	setrlimit(RLIMIT_AS, &(struct rlimit){ 256 << 20, 256 << 20 });
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 4 << 20, 4 << 20 });
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 64, 64 });
	setrlimit(RLIMIT_NPROC, &(struct rlimit){ 512, 512 });
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
	setrlimit(RLIMIT_SIGPENDING, &(struct rlimit){ 1024, 1024 });
}
