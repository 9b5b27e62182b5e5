#include "guest/call.h"

#include "base/autoclose.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/kcov.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <x86intrin.h>

int caller_start(struct caller *caller, const struct caller_plan *plan)
{
	*caller = (struct caller){ .plan = *plan, .note = &plan->shared->notes[plan->index] };
	wire_note_store(caller->note, (union wire_note){ .word = 0 });
	if (plan->board) {
		caller->slot = &plan->board->slots[plan->index];
		caller->thread = gettid();
	}
	if (!plan->use_kcov)
		return 0;

	autoclose int fd = open(CALL_KCOV_PATH, O_RDWR | O_CLOEXEC);
	if (fd < 0 || ioctl(fd, KCOV_INIT_TRACE, (unsigned long)WIRE_KCOV_ENTRIES))
		return -errno;
	caller->kcov = mmap(NULL, WIRE_KCOV_ENTRIES * sizeof(uint64_t), PROT_READ | PROT_WRITE,
			    MAP_SHARED, fd, 0);
	if (caller->kcov == MAP_FAILED || ioctl(fd, KCOV_ENABLE, KCOV_TRACE_PC))
		return -errno;
	return 0;
}

int caller_drop_privileges(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = { 0 };

	/* The C library's wrappers would signal every other thread to do the same. */
	if (syscall(SYS_setgroups, 0, NULL) ||
	    syscall(SYS_setresgid, WIRE_NOBODY, WIRE_NOBODY, WIRE_NOBODY) ||
	    syscall(SYS_setresuid, WIRE_NOBODY, WIRE_NOBODY, WIRE_NOBODY) ||
	    syscall(SYS_capset, &header, none))
		return -errno;
	return 0;
}

static inline int64_t raw_syscall(uint64_t number, const uint64_t *args)
{
	register uint64_t r10 __asm__("r10") = args[3];
	register uint64_t r8 __asm__("r8") = args[4];
	register uint64_t r9 __asm__("r9") = args[5];

	/* The signal handler tells by rcx whether the call has begun. */
	__asm__ volatile("xorl %%ecx, %%ecx; syscall"
			 : "+a"(number)
			 : "D"(args[0]), "S"(args[1]), "d"(args[2]), "r"(r10), "r"(r8), "r"(r9)
			 : "rcx", "r11", "cc", "memory");
	return number;
}

static void arm(const struct caller *caller)
{
	/* Each time, since another thread's id may share the bucket. */
	caller->plan.board->slot_of[caller->thread % WIRE_BOARD_BUCKETS] = caller->plan.index;
	caller->slot->head = (struct wire_slot_head){ 0 };
	wire_store(&caller->slot->head.thread, caller->thread);
}

/* Returns the size of the log. */
static uint32_t disarm(const struct caller *caller)
{
	wire_store(&caller->slot->head.thread, 0);
	uint32_t size = wire_load(&caller->slot->head.log_size);
	return size <= WIRE_LOG_SIZE ? size : 0;
}

void caller_call(const struct caller *caller, struct call *call)
{
	uint64_t started = __rdtsc();
	bool watched = call->watched && caller->slot;

	if (watched)
		arm(caller);
	/* Note first: if this call panics the kernel, nothing after it runs. */
	wire_note_store(caller->note, call->note);
	if (caller->kcov)
		wire_store(caller->kcov, 0);
	call->value = raw_syscall(call->number, call->args);
	uint64_t pc_count = caller->kcov && call->note.trace ? wire_load(caller->kcov) : 0;
	wire_note_store(caller->note, (union wire_note){ .word = 0 });

	call->log_size = watched ? disarm(caller) : 0;
	call->pc_count = pc_count < WIRE_KCOV_ENTRIES ? pc_count : WIRE_KCOV_ENTRIES - 1;
	call->ticks = __rdtsc() - started;
}
