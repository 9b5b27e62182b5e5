payload = custom_target('payload', input: [agent, plugins], output: 'embedded.c',
  depfile: 'embedded.d', command: [embed, 'payload_embedded', '@OUTPUT@', '@DEPFILE@', '@INPUT@'])

vm_needs = [crash, jansson, kernel, prog, watch]
vm = declare_dependency(dependencies: vm_needs,
  link_with: static_library('vm', payload,
    'transport/agent.c', 'health/console.c', 'guest.c', 'health/health.c', 'qemu/instance.c', 'transport/job.c', 'transport/lanes.c', 'machine.c',
    'qemu/monitor.c', 'health/oom.c', 'options/options.c', 'options/qemu_args.c', 'options/table.c', 'options/words.c', 'health/oracle.c', 'qemu/payload.c', 'transport/watches.c', 'qemu/qemu.c', 'qemu/region.c',
    'qemu/snapshot.c', 'qemu/steal.c', 'transport/symbols.c', 'options/taint.c', 'qemu/detect.c', dependencies: vm_needs))
