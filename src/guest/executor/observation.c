#include "guest/executor/observation.h"

#include "arch/guest.h"
#include "base/autoclose.h"
#include "guest/executor/listing.h"
#include "guest/executor/results.h"

#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>

#define WINDOW ((uint8_t *)(WIRE_DATA_ADDRESS + WIRE_WINDOW_OFFSET))
#define WINDOW_SIZE ((size_t)WIRE_WINDOW_PAGES * WIRE_PAGE_SIZE)

const struct wire_observe *observation_begin(const struct wire_observe *observe)
{
	madvise(WINDOW, WINDOW_SIZE, MADV_NOHUGEPAGE);
	madvise(WINDOW, WINDOW_SIZE, MADV_DONTNEED);
	return observe;
}

static long count_faults(void)
{
	struct rusage usage = { 0 };

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_minflt;
}

/* A page that was only read is the shared page of zeros, and so faults when we write to it. */
static bool was_written(uint8_t *page)
{
	long before = count_faults();

	guarded_copy(page, "", 1);
	return count_faults() == before;
}

static void look_at_window(struct wire_observed *head)
{
	unsigned char present[WIRE_WINDOW_PAGES] = { 0 };

	mincore(WINDOW, WINDOW_SIZE, present);
	for (size_t i = 0; i < WIRE_WINDOW_PAGES; i++) {
		if (!(present[i] & 1))
			continue;
		head->touched |= 1 << i;
		head->written |= was_written(WINDOW + i * WIRE_PAGE_SIZE) << i;
	}
}

static void send_bytes(struct wire_observed head, const uint8_t *bytes, size_t size,
		       struct wire_end *results)
{
	size_t sent = 0;

	size = MIN(size, WIRE_MAX_OBSERVED);
	do {
		head.length = MIN(size - sent, WIRE_OBSERVED_PIECE);

		struct wire_observed *out =
			results_reserve(results, WIRE_OBSERVED, sizeof(*out) + head.length);
		head.record = out->record;
		*out = head;
		guarded_copy(out->bytes, bytes + sent, head.length);
		wire_publish(results);
		sent += head.length;
	} while (sent < size);
}

static void send_listing(struct wire_observed head, const char *folder, struct wire_end *results)
{
	autoclose int fd = memfd_create("listing", MFD_CLOEXEC);

	listing_write(fd, folder);

	off_t size = lseek(fd, 0, SEEK_END);
	void *text = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	send_bytes(head, text, text == MAP_FAILED ? 0 : size, results);
	if (text != MAP_FAILED)
		munmap(text, size);
}

void observation_send(const struct wire_observe *observe, uint32_t job, struct wire_end *results)
{
	struct wire_observed head = { .job = job };

	look_at_window(&head);
	if (*observe->folder)
		send_listing(head, observe->folder, results);
	else
		send_bytes(head, (const uint8_t *)WIRE_DATA_ADDRESS, observe->size, results);
}
