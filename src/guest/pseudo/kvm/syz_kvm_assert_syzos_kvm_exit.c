#include "guest/pseudo/pseudo.h"

#include <linux/kvm.h>

/* Takes (a processor's struct kvm_run, reason). Fails unless it has just stopped for that. */
long syz_kvm_assert_syzos_kvm_exit(const long *args)
{
	struct kvm_run run;

	if (pseudo_read(&run, args[0], sizeof(run)))
		return -1;
	if (run.exit_reason == args[1])
		return 0;
	errno = EDOM;
	return -1;
}
