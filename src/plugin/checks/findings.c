#include "plugin/checks/findings.h"

#include "plugin/checks/stacks.h"

#include <unistd.h>

#define POLL_US 1000

void findings_report(struct wire_finding finding, const struct object *object)
{
	struct wire_checks *host = checker.host;
	const uint32_t kind = finding.kind;

	if (wire_load(&host->finding.kind))
		return;
	if (object) {
		finding.object = object->address;
		finding.object_size = object->size;
		finding.allocated = stacks_recall(object->allocated);
		finding.freed = stacks_recall(object->freed);
	}
	if (kind != WIRE_FOUND_LEAK)
		finding.site =
			hash_of(wire_edge(finding.stack.frames[0] + kind,
					  finding.stack.frames[1] ^ finding.freed.frames[0]));
	if (wire_knows_site(&host->known_sites, finding.site))
		return;
	finding.kind = WIRE_FOUND_NOTHING;
	host->finding = finding;
	wire_store(&host->finding.kind, kind);
	while (wire_load(&host->halts) && wire_load(&host->finding.kind))
		usleep(POLL_US);
}
