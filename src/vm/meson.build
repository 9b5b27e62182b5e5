payload = custom_target('payload', input: [agent, plugins], output: 'embedded.c',
  depfile: 'embedded.d', command: [embed, 'payload_embedded', '@OUTPUT@', '@DEPFILE@', '@INPUT@'])

vm_needs = [crash, focus, jansson, kernel, prog, watch]
vm = declare_dependency(dependencies: vm_needs,
  link_with: static_library('vm', payload,
    'boot.c', 'boot_checks.c', 'capacity.c', 'guest.c', 'machine.c',
    'checks/chosen.c', 'checks/findings.c', 'checks/kmemleak.c', 'checks/plan.c',
    'health/disk_oracle.c', 'transport/disks.c',
    'health/console.c', 'health/health.c', 'health/oom.c', 'health/oracle.c',
    'options/options.c', 'options/qemu_args.c', 'options/table.c', 'options/taint.c',
    'options/words.c',
    'qemu/detect.c', 'qemu/gdb_stub.c',
    'qemu/instance.c', 'qemu/monitor.c', 'qemu/payload.c', 'qemu/qemu.c',
    'qemu/region.c', 'qemu/snapshot.c', 'qemu/snapshot_cache.c', 'qemu/steal.c',
    'transport/ack.c', 'transport/agent.c', 'transport/job.c', 'transport/lanes.c', 'transport/observation.c',
    'transport/symbols.c', 'transport/watches.c',
    dependencies: vm_needs))
