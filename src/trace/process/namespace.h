/* The kinds of namespace that a process is in. eBPF programs include this too. */
#pragma once

/* Each is told by a number that no other has at the time, or by 0 if the source could not tell. */
enum namespace_kind {
	NAMESPACE_MOUNT,
	NAMESPACE_NET,
	NAMESPACE_UTS,
	NAMESPACE_IPC,
	NAMESPACE_USER,
	NAMESPACE_PID,
	NAMESPACE_CHILD_PID, /* 0 may also mean a new one, that has no process yet */
	NAMESPACE_COUNT,
};
