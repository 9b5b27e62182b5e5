# Without a static libc it uses the shared one, which trapline puts in each guest.
has_static_libc = meson.get_compiler('c').links('int main(void) { return 0; }',
  args: ['-fPIE', '-static-pie'], name: 'a static libc')

# Position-independent, or its heap would now and then land in the programs' data area.
agent = executable('agent',
  'agent/features.c', 'agent/health.c', 'agent/init.c', 'agent/kmemleak.c', 'agent/memory.c',
  'agent/requests.c', 'agent/setup.c', 'agent/standalone.c', 'agent/supervisor.c',
  'agent/watches.c', 'cleanup/cleanup.c', 'cleanup/veth_pairs.c', 'executor/ack.c',
  'executor/call.c', 'executor/disk_sender.c', 'executor/executor.c', 'executor/helpers.c',
  'executor/kcov.c', 'executor/listing.c', 'executor/observation.c', 'executor/remote.c',
  'executor/waker.c', 'executor/worker.c', pseudo_sources, arch_guest_sources,
  include_directories: src, dependencies: dependency('threads'),
  c_args: '-fno-sanitize=all', pie: true,
  link_args: has_static_libc ? ['-static-pie', '-s'] : ['-s'],
  override_options: ['b_sanitize=none', 'optimization=2'])
