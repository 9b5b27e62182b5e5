#include "guest/pseudo/kvm/syzos.h"
#include "guest/pseudo/pseudo.h"

/* Takes (processor, its struct kvm_run, value). Fails unless the guest has just reported that. */
long syz_kvm_assert_syzos_uexit(const long *args)
{
	struct kvm_run run;

	if (pseudo_read(&run, args[1], sizeof(run)))
		return -1;
	if (run.exit_reason == KVM_EXIT_MMIO && run.mmio.phys_addr == SYZOS_REPORT &&
	    !memcmp(run.mmio.data, &args[2], sizeof(run.mmio.data)))
		return 0;
	errno = EDOM;
	return -1;
}
