payload = custom_target('payload', input: [agent, plugins], output: 'embedded.c',
  depfile: 'embedded.d', command: [embed, 'payload_embedded', '@OUTPUT@', '@DEPFILE@', '@INPUT@'])

vm_needs = [crash, jansson, kernel, prog, watch]
vm = declare_dependency(dependencies: vm_needs,
  link_with: static_library('vm', payload,
    'agent.c', 'console.c', 'guest.c', 'health.c', 'instance.c', 'job.c', 'lanes.c', 'machine.c',
    'monitor.c', 'oom.c', 'options.c', 'oracle.c', 'payload.c', 'probing.c', 'qemu.c', 'region.c',
    'snapshot.c', 'steal.c', 'symbols.c', 'taint.c', 'trial.c', dependencies: vm_needs))
