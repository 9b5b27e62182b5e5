#include "vm/health/disk_oracle.h"

#include "prog/check/expect.h"
#include "prog/disks/disk_calls.h"
#include "prog/disks/fsck.h"
#include "prog/disks/soundness.h"

#include <inttypes.h>
#include <string.h>

/* What a checker says of something that the kernel allows on purpose. */
static const char *const disagreements[] = {
	"illegal value in attribute named SGI_ACL", /* an ACL that names a user twice */
	/* The program has turned on a feature that is newer than the checker. */
	"unsupported option features",
	"unsupported feature",
	"Superblock has unknown",
};

static struct finding *finding_new(const char *kind, const char *type, char *detail)
{
	struct finding finding = { .title = g_strconcat(kind, " in ", type, NULL),
				   .detail = detail };

	return g_memdup2(&finding, sizeof(finding));
}

struct finding *disk_oracle_fsck(const struct sent_disk *disk)
{
	g_autoptr(GString) detail =
		g_string_new("Expected: an image that only system calls have changed passes fsck.\n"
			     "Seen, after a clean unmount:\n");

	if (!disk || !disk->is_whole || fsck_run(disk->type, disk->file, detail) != FSCK_DAMAGED)
		return NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(disagreements); i++) {
		if (strstr(detail->str, disagreements[i]))
			return NULL;
	}
	return finding_new(EXPECT_FSCK, disk->type, g_strdup(detail->str));
}

static struct finding *judge_data(int64_t result, const char *type)
{
	const char *kind = result > 0 ? expect_wrong_data(result % DISK_READINGS) : NULL;

	if (!kind)
		return NULL;
	return finding_new(
		kind, type,
		g_strdup_printf("Expected: the file \"checked\" holds what check_disk_data wrote.\n"
				"Seen: no error, but from byte %" PRId64
				" on it has other data or another size.\n",
				result / DISK_READINGS));
}

static struct finding *judge_image(const struct job *job)
{
	g_autoptr(Finding) finding = disk_oracle_fsck(job->disk);

	return finding && soundness_trusts_fsck(job->prog, NULL) ? g_steal_pointer(&finding) : NULL;
}

struct finding *disk_oracle_judge(const struct job *job, size_t index, const char *type)
{
	struct finding *finding = NULL;

	if (syscall_disk_check(prog_syscall(job->prog, index)) == DISK_CHECK_DATA)
		finding = judge_data(job->results[index].value, type);
	else if (job->disk && job->disk_call == index)
		finding = judge_image(job);
	if (finding)
		finding->call = index;
	return finding;
}
