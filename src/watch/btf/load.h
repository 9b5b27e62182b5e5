/* Gets the BTF of a kernel or a module. Every failure is a FAILURE_INPUT that gives the fix. */
#pragma once
#include "kernel/modules/module.h"

#include <bpf/btf.h>

struct btf *btfload_kernel(const struct kernel *kernel, GError **err);

/*
 * From the module's own BTF, or else from its DWARF, by pahole. The result may rest on @kernel's,
 * or on one that the module brings: @own_base gets that, to be freed after the result.
 */
struct btf *btfload_module(const struct module *module, struct btf *kernel, struct btf **own_base,
			   GError **err);
