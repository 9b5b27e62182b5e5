/* The part of QEMU's plugin API, version 1, that we use. Debian ships no header for it. */
#pragma once
#include <stddef.h>
#include <stdint.h>

struct qemu_block;
struct qemu_insn;

#define QEMU_NO_REGISTERS 0
#define QEMU_READS_AND_WRITES 3

void qemu_plugin_reset(uint64_t id, void (*done)(uint64_t id));
void qemu_plugin_register_vcpu_resume_cb(uint64_t id, void (*cb)(uint64_t id, unsigned cpu));
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id,
					   void (*cb)(uint64_t id, struct qemu_block *block));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_block *block,
					  void (*cb)(unsigned cpu, void *data), int flags,
					  void *data);
void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_insn *insn,
					    void (*cb)(unsigned cpu, void *data), int flags,
					    void *data);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_insn *insn,
				      void (*cb)(unsigned cpu, uint32_t info, uint64_t address,
						 void *data),
				      int flags, int accesses, void *data);

uint64_t qemu_plugin_tb_vaddr(const struct qemu_block *block);
size_t qemu_plugin_tb_n_insns(const struct qemu_block *block);
struct qemu_insn *qemu_plugin_tb_get_insn(const struct qemu_block *block, size_t index);
const void *qemu_plugin_insn_data(const struct qemu_insn *insn);
size_t qemu_plugin_insn_size(const struct qemu_insn *insn);
int qemu_plugin_n_max_vcpus(void);

/* What a plugin exports. */
extern int qemu_plugin_version;
int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv);
