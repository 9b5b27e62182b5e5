/* How the gate's eBPF programs read a system call from the kernel's own structures. */
#pragma once
#include "arch/x86/bpf.h"
