/*
 * The memory that host and guest share: a struct wire_shared, then one lane for each worker.
 * A lane is a struct wire_lane, a ring of jobs for the guest and a ring of results for the host.
 */
#pragma once
#include "wire/program.h"
#include "wire/ring.h"
#include "wire/watch.h"

#define WIRE_MAGIC 0x656e696c70617274ull
#define WIRE_AGENT_ARGUMENT "trapline-guest"
#define WIRE_AGENT_PREFIX "trapline-agent: " /* of the agent's last words on the console */

#define WIRE_MAX_LANES 64
#define WIRE_LANE_THREADS 4 /* the worker, and its helpers for async calls */
#define WIRE_MAX_THREADS (WIRE_MAX_LANES * WIRE_LANE_THREADS)
#define WIRE_JOB_RING_SIZE (2u << 20)
#define WIRE_KCOV_ENTRIES (128u << 10)
#define WIRE_MAILBOX_SIZE (128u << 10)

/* What the host may ask of the agent. Each answers -errno or a count. */
enum wire_request {
	WIRE_FEATURES = 1, /* answers with enum wire_features */
	WIRE_OPEN,         /* data: a path, to read */
	WIRE_LIST,         /* data: a folder; opens a list of all that is under it */
	WIRE_CREATE,       /* a scratch file, to write */
	WIRE_READ,         /* the next piece of the open file */
	WIRE_WRITE,        /* data: the next piece of the scratch file */
	WIRE_KEEP_MODULE,  /* the scratch file, for reload_module; data: its name and parameters */
	WIRE_LOAD_MODULE,  /* the scratch file; data: its parameters */
	WIRE_MAKE_NODE,    /* data: a struct wire_node */
	WIRE_PREPARE,      /* for programs, once the modules are in */
	WIRE_ATTACH,       /* data: a struct wire_probe */
	WIRE_START,        /* data: a struct wire_start */

	/* Only these come after the start. Each answers with text. */
	WIRE_KERNEL_LOG,   /* the next piece of what the kernel itself has logged */
	WIRE_STUCK_STACKS, /* of a worker that was killed and should have gone; else -ESRCH */
	WIRE_LEAKS,        /* the next piece of kmemleak's list; the first waits for a scan */
};

struct wire_node {
	uint32_t major; /* of a character device, whose minor is 0 */
	char path[76];
};

enum wire_features {
	WIRE_HAS_KCOV = 1 << 0,
	WIRE_HAS_COMPARISONS = 1 << 1,
	WIRE_HAS_ENTRY_32 = 1 << 2,
	WIRE_HAS_FAULTS = 1 << 3,
	WIRE_HAS_USER_NAMESPACES = 1 << 4,
	WIRE_HAS_KMEMLEAK = 1 << 5,
};

/* Who the workers are; see isolate.h. */
enum wire_sandbox {
	WIRE_SANDBOX_ROOT,
	WIRE_SANDBOX_USERNS,
	WIRE_SANDBOX_NOBODY,
};

struct wire_start {
	uint32_t sandbox;
	uint32_t lane_count;
	uint32_t result_ring_size;
	uint32_t use_kcov;
	uint32_t checks;  /* enum wire_check: those that the emulator makes */
	uint32_t look_ms; /* how often the agent looks at its workers, the taint and the mailbox */
	uint32_t
		file_ms; /* if not 0, it runs the scratch file for at most so long, and no worker */
};

#define WIRE_FILE_NOT_RUN 127 /* as an exit status */

struct wire_file_end {
	uint32_t ended; /* with all that it started */
	int32_t status; /* from wait() */
	char output[512];
};

/* In bytes. */
struct wire_memory {
	uint64_t free_at_start;
	uint64_t most_in_ram_disks; /* until the agent's next look */
};

struct wire_mailbox {
	uint32_t asked, answered; /* a request is open while these differ */
	uint32_t request, length;
	int64_t answer;
	uint8_t data[WIRE_MAILBOX_SIZE];
};

enum wire_trace {
	WIRE_TRACE_NONE,
	WIRE_TRACE_NEW, /* only edges that the host's filter lets through */
	WIRE_TRACE_FULL,
	WIRE_TRACE_COMPARISONS, /* from KCOV, and no edges */
};

/* As KCOV records it. */
struct wire_comparison {
	uint64_t kind, operands[2], address;
};

#define WIRE_COMPARES_CONSTANT 1 /* in the kind: the first operand is one */

static inline unsigned wire_comparison_size(const struct wire_comparison *comparison)
{
	return 1u << (comparison->kind >> 1 & 3);
}

/*
 * The call that a thread is making, or all zeros. Always stored whole, by arch_store_note().
 *
 * A note with @remote is about the remote coverage of a worker's job: what the kernel runs outside
 * the calls, in its own threads, in interrupts and as descriptors are released. A @trace begins
 * that, and WIRE_TRACE_NONE ends it. It goes to the @call of the note that ends it, unless it was
 * begun for WIRE_EVERY_CALL: then each call of the worker takes what has come by its end.
 */
union wire_note {
	struct {
		uint32_t job;
		uint8_t call;
		uint8_t trace;
		uint8_t remote;
	};
	uint64_t word;
};

struct wire_shared {
	uint64_t magic;
	uint32_t agent_ready, agent_started;
	uint32_t first_taint, taint; /* the kernel's flags at the start, and lately */
	uint32_t rings_are_uncached;
	struct wire_memory memory;
	struct wire_file_end file_end;
	_Alignas(WIRE_PAGE_SIZE) union wire_note notes[WIRE_MAX_THREADS];
	_Alignas(WIRE_PAGE_SIZE) struct wire_mailbox mailbox;
};

struct wire_lane {
	_Alignas(WIRE_PAGE_SIZE) struct wire_ring jobs;
	struct wire_ring results;
	uint32_t started_job;
	uint32_t progress;   /* moves while the worker lives, busy or not */
	uint32_t timeout_ms; /* of its program: so much longer may @progress stand still */
	uint64_t ended_at;   /* of the last job; outlives a worker, to count its replacement */
};

enum wire_record_kind {
	WIRE_JOB = 0x6a6f6221,
	WIRE_RESULT = 0x72657321,
	WIRE_REMOTE = 0x72656d6f,
	WIRE_DONE = 0x646f6e65,
	WIRE_DISK = 0x6469736b,
	WIRE_ACK = 0x61636b21,      /* see ack.h */
	WIRE_OBSERVED = 0x6f627321, /* see observation.h */
};

#define WIRE_EVERY_CALL 0xff

struct wire_job {
	struct wire_record record;
	uint32_t id;          /* never 0 */
	uint32_t patience_us; /* how long a blocked call may wait */
	uint8_t trace;
	uint8_t traced_call;
	uint8_t finds_races;
	_Alignas(8) struct wire_program program; /* its operations follow */
};

/* What the checks saw of a call. A point is a place in the chosen code where it can be held. */
union wire_checked {
	struct {
		uint16_t allocations; /* that fail_nth could have hit */
		uint8_t points;       /* if it has a hold, or its job finds races */

		/* Points that are yet to be tried, or 0. */
		uint8_t hold_for_twin; /* its own, with a copy of it as the other call */
		uint8_t hold_previous; /* of the call before it, with this one as the other */
	};
	uint64_t word;
};

/* Times are in ticks of the guest's time-stamp counter, and are only ever compared. */
struct wire_result {
	struct wire_record record;
	uint32_t job;
	uint16_t call;
	uint8_t interrupted;   /* it blocked, and we sent it a signal */
	uint8_t broken_canary; /* the first that changed, counting from 1; or 0 */
	int64_t value;         /* -errno on failure */
	uint64_t canary_seen;  /* in place of that one */
	union wire_checked checked;
	uint32_t ticks;
	uint32_t pc_count;
	/* From KCOV: the low halves of kernel addresses, or the words of struct wire_comparison. */
	uint32_t pcs[];
};

/* Where the call's log of hits starts in a result. It fills the rest of the record. */
static inline size_t wire_log_offset(uint32_t pc_count)
{
	return (sizeof(struct wire_result) + pc_count * sizeof(uint32_t) + 7) & ~(size_t)7;
}

/* Remote coverage from KCOV. */
struct wire_remote {
	struct wire_record record;
	uint32_t job, call;
	uint32_t pc_count;
	uint32_t pcs[];
};

#define WIRE_DISK_PIECE 8192u

/* A piece of an unmounted disk, for fsck. The first is empty and at 0, the last at its end. */
struct wire_disk {
	struct wire_record record;
	char type[16];
	uint32_t offset, length;
	uint8_t bytes[];
};

struct wire_done {
	struct wire_record record;
	uint32_t job;
	uint32_t worker_died;   /* from the supervisor; the job may have ended before that */
	uint64_t ticks;         /* since the lane's last job ended */
	uint64_t idle_ticks;    /* of those, waiting for this job to come */
	uint64_t blocked_ticks; /* of those, asleep in its calls */
	uint64_t has_grown;     /* the chosen code has more memory than before it */
};

static inline size_t wire_lane_offset(const struct wire_start *start, unsigned lane)
{
	return sizeof(struct wire_shared) +
	       lane * (sizeof(struct wire_lane) + WIRE_JOB_RING_SIZE + start->result_ring_size);
}

/* One side's hold on a lane. */
struct wire_lane_ends {
	struct wire_lane *lane;
	struct wire_end jobs, results;
};

/* Both positions start at 0. */
static inline struct wire_lane_ends wire_lane_ends(struct wire_shared *shared,
						   const struct wire_start *start, unsigned index)
{
	struct wire_lane *lane = (void *)((uint8_t *)shared + wire_lane_offset(start, index));
	uint8_t *data = (uint8_t *)(lane + 1);

	return (struct wire_lane_ends){
		.lane = lane,
		.jobs = { &lane->jobs, data, WIRE_JOB_RING_SIZE, 0 },
		.results = { &lane->results, data + WIRE_JOB_RING_SIZE, start->result_ring_size,
			     0 },
	};
}
