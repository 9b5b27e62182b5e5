/*
 * The part of QEMU's plugin API that we use. Debian ships no header for it. The plugin is built
 * once for each PLUGIN_API that changed this part, and each build serves up to PLUGIN_LAST_API.
 */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct qemu_block;
struct qemu_insn;

struct qemu_info {
	const char *target;
	int oldest_api, api;
	bool is_system;
	int cpus, most_cpus;
};

#define QEMU_NO_REGISTERS 0
#define QEMU_READS_AND_WRITES 3

/* API 7 gives these three callbacks a word of ours, in place of the plugin's id. */
#if PLUGIN_API < 7
#define QEMU_UNUSED_ID uint64_t id __attribute__((unused))
#define QEMU_RESET_PARAMETERS QEMU_UNUSED_ID
#define QEMU_PARAMETERS(parameter) QEMU_UNUSED_ID, parameter
#define QEMU_CALLBACK(callback, data) callback
#else
#define QEMU_RESET_PARAMETERS void *data __attribute__((unused))
#define QEMU_PARAMETERS(parameter) parameter, QEMU_RESET_PARAMETERS
#define QEMU_CALLBACK(callback, data) callback, data
#endif

void qemu_plugin_reset(uint64_t id, QEMU_CALLBACK(void (*done)(QEMU_RESET_PARAMETERS), void *data));
void qemu_plugin_register_vcpu_resume_cb(uint64_t id,
					 QEMU_CALLBACK(void (*cb)(QEMU_PARAMETERS(unsigned cpu)),
						       void *data));
void qemu_plugin_register_vcpu_tb_trans_cb(
	uint64_t id,
	QEMU_CALLBACK(void (*cb)(QEMU_PARAMETERS(struct qemu_block *block)), void *data));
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
uint64_t qemu_plugin_insn_vaddr(const struct qemu_insn *insn);
size_t qemu_plugin_insn_size(const struct qemu_insn *insn);
void *qemu_plugin_insn_haddr(const struct qemu_insn *insn); /* where it is in QEMU's own memory */

unsigned qemu_plugin_mem_size_shift(uint32_t info);
bool qemu_plugin_mem_is_store(uint32_t info);

/* Copies the first @size bytes of @insn, which has at least so many. */
#if PLUGIN_API < 3
const void *qemu_plugin_insn_data(const struct qemu_insn *insn);
#define qemu_read_insn(insn, bytes, size) memcpy(bytes, qemu_plugin_insn_data(insn), size)
#else
size_t qemu_plugin_insn_data(const struct qemu_insn *insn, void *bytes, size_t size);
#define qemu_read_insn qemu_plugin_insn_data
#endif

/* What a plugin exports. */
#define QEMU_EXPORT __attribute__((visibility("default")))
QEMU_EXPORT extern int qemu_plugin_version;
QEMU_EXPORT int qemu_plugin_install(uint64_t id, const struct qemu_info *info, int argc,
				    char **argv);
