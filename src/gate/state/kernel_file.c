#include "gate/state/kernel_file.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "trace/process/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <linux/capability.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/vfs.h>

#define LARGEST_FILE (64 << 20)
#define CONFIGFS_MAGIC 0x62656570

/* The lists hold globs for the last parts of a path, with a space between them. */
struct kernel_fs {
	unsigned long magic;
	const char *counters; /* they move by themselves */
	const char *streams;  /* a read waits, drains them, has no end, or sets something off */
	bool any_may_be_stream;
};

#define CGROUP_COUNTERS                                                                            \
	"*.stat *.stat.* *_stat *.current *.peak *.events *.events.* cpu.pressure io.pressure "    \
	"irq.pressure memory.pressure *usage* *failcnt cpuset.memory_pressure blkio.*_recursive "  \
	"blkio.*io_* blkio.*time blkio.*sectors"

static const struct kernel_fs systems[] = {
	{ PROC_SUPER_MAGIC,
	  "proc/[0-9]* [0-9]*/fd [0-9]*/fdinfo thread-self buddyinfo diskstats interrupts loadavg "
	  "locks meminfo pagetypeinfo pressure schedstat slabinfo softirqs stat timer_list uptime "
	  "vmallocinfo vmstat zoneinfo cpuinfo driver/rtc fs/jbd2 fs/ext4/*/mb_* fs/ext4/*/es_* "
	  "irq/*/spurious net/dev net/dev_snmp6 net/netstat net/protocols net/snmp* net/sockstat* "
	  "net/*_stat net/*_stats net/fib_triestat net/nf_conntrack nf_conntrack_count "
	  "random/uuid random/entropy_avail ns_last_pid pty/nr fs/aio-nr fs/dentry-state "
	  "fs/file-nr fs/inode-nr fs/inode-state fs/quota",
	  "kmsg kcore vmcore kpage* [0-9]*/mem [0-9]*/pagemap stat_refresh rpc/*/channel", false },
	{ SYSFS_MAGIC,
	  "statistics stats stat inflight tx_timeout byte_queue_limits/limit "
	  "byte_queue_limits/stall_cnt byte_queue_limits/stall_max bridge/*_timer brport/*_timer "
	  "brforward power/runtime_*_time power/runtime_status power/runtime_usage "
	  "power/runtime_active_kids power/*_duration power/wakeup_* wakeup[0-9]*/*_count "
	  "wakeup[0-9]*/*_ms state[0-9]*/above state[0-9]*/below state[0-9]*/time "
	  "state[0-9]*/usage state[0-9]*/rejected *_cur_freq thermal_throttle hwmon*/*_input "
	  "thermal_zone*/temp energy_uj rtc*/date rtc*/time rtc*/since_epoch meminfo numastat "
	  "vmstat per_cpu_count uevent_seqnum rcu_stall_count refcnt slab/*/*objects* "
	  "slab/*/*slabs* slab/*/partial *_write_kbytes delayed_allocation_blocks full_scans "
	  "pages_collapsed pages_scanned",
	  "hot_add power/wakeup_count page_idle/bitmap [0-9]*/rom [0-9]*/vpd [0-9]*/resource[0-9]*",
	  false },
	{ CGROUP_SUPER_MAGIC, CGROUP_COUNTERS, "", false },
	{ CGROUP2_SUPER_MAGIC, CGROUP_COUNTERS, "", false },
	{ TRACEFS_MAGIC, "stats saved_cmdlines saved_tgids trace_stat hist *_profile",
	  "trace trace_pipe* snapshot* free_buffer", false },
	{ DEBUGFS_MAGIC, "", "", true },
	{ SECURITYFS_MAGIC, "", "apparmor/revision apparmor/*/revision", false },
	{ SELINUX_MAGIC, "cache_stats hash_stats", "", false },
	{ CONFIGFS_MAGIC, "", "", false },
	{ BINFMTFS_MAGIC, "", "", false },
};

const struct kernel_fs *kernel_fs_of(const char *path)
{
	autoclose int fd = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	struct statfs system;

	if (fd < 0 || fstatfs(fd, &system))
		return NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(systems); i++)
		if (systems[i].magic == (unsigned long)system.f_type)
			return &systems[i];
	return NULL;
}

static bool is_listed(const char *list, const char *path)
{
	g_auto(GStrv) globs = g_strsplit(list, " ", -1);

	for (char **glob = globs; *glob; glob++) {
		const char *start = strrchr(path, '/');

		for (const char *slash = *glob; start && (slash = strchr(slash, '/')); slash++)
			start = memrchr(path, '/', start - path);
		if (start && !fnmatch(*glob, start + 1, FNM_PATHNAME))
			return true;
	}
	return false;
}

bool kernel_file_moves(const struct kernel_fs *fs, const char *path)
{
	return is_listed(fs->counters, path) || is_listed(fs->streams, path);
}

/* Returns 0 or an errno. */
static int add_contents(GChecksum *sum, const char *path)
{
	autoclose int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
	guchar bytes[1 << 16];

	if (fd < 0)
		return errno;
	for (size_t total = 0; total <= LARGEST_FILE;) {
		ssize_t size = TEMP_FAILURE_RETRY(read(fd, bytes, sizeof(bytes)));

		if (size <= 0)
			return size ? errno : 0;
		g_checksum_update(sum, bytes, size);
		total += size;
	}
	return EFBIG;
}

/* Otherwise @error is the file's own answer, as EINVAL is for the speed of a link that is down. */
static bool is_our_failure(int error, const struct stat *file)
{
	if (error == EACCES || error == EPERM)
		return file->st_uid != geteuid() ||
		       !(proc_number(getpid(), "CapEff", 16) & 1ULL << CAP_SYS_ADMIN);
	return error == EFBIG || error == EMFILE || error == ENFILE || error == ENOMEM;
}

char *kernel_file_describe(const struct kernel_fs *fs, const char *path, const struct stat *file,
			   bool named, GError **err)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
	bool readable = S_ISREG(file->st_mode) && file->st_mode & (S_IRUSR | S_IRGRP | S_IROTH);

	if (readable && is_listed(fs->streams, path))
		return fail_null(err, FAILURE_CANNOT_RUN,
				 "%s cannot be read without waiting or changing it; leave it out",
				 path);
	if (readable && fs->any_may_be_stream && !named)
		return fail_null(err, FAILURE_CANNOT_RUN,
				 "a read of %s might change it; name each file of debugfs to watch",
				 path);

	int error = readable ? add_contents(sum, path) : 0;
	if (is_our_failure(error, file))
		return fail_null(err, FAILURE_CANNOT_RUN, "cannot read %s: %s", path,
				 g_strerror(error));
	return g_strdup_printf(
		"mode=%o\towner=%u:%u\tcontents=%.12s", file->st_mode, file->st_uid, file->st_gid,
		error ? strerrorname_np(error) ?: "error" : g_checksum_get_string(sum));
}
