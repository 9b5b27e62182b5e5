/* The agent: process 1 of a guest. */
#include "guest/agent/requests.h"
#include "guest/agent/setup.h"
#include "guest/agent/standalone.h"
#include "guest/agent/supervisor.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	/* Programs must never reach a real kernel. The shared memory is the last check. */
	if (getpid() != 1 || strcmp(argv[argc - 1], WIRE_AGENT_ARGUMENT) != 0)
		setup_give_up("runs only as the init of a guest that trapline started");
	struct wire_shared *shared = setup_map_shared(sizeof(*shared));

	setup_system();
	wire_store(&shared->agent_ready, 1);
	struct wire_board *board;
	struct wire_start start = requests_serve(&shared->mailbox, &board);

	/* Each fork copies the page table of this mapping, so map no more than the lanes use. */
	munmap(shared, sizeof(*shared));
	shared = setup_map_shared(wire_lane_offset(&start, start.lane_count));

	struct health health;
	health_start(&health, shared);
	shared->first_taint = shared->taint;
	wire_store(&shared->agent_started, 1);
	if (start.file_ms)
		standalone_run(&health, &start);
	supervisor_run(&health, &start, board);
}
