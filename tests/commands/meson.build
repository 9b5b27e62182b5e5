python = find_program('python3')
command_env = {
  'TRAPLINE': trapline.full_path(),
  'PYTHONPATH': meson.current_source_dir() / 'support',
  'PYTHONDONTWRITEBYTECODE': '1',
}

# They have priority so that the short tests in C come last, and no processor idles at the end.
foreach path, suites : {
  'campaigns/campaigns': ['guest'],
  'campaigns/devices': ['long'],
  'campaigns/focusing': ['guest'],
  'campaigns/inconclusive': ['guest'],
  'campaigns/interruptions': ['guest', 'sanitized'],
  'campaigns/pages': ['guest', 'sanitized'],
  'campaigns/recovery': ['guest', 'sanitized'],
  'campaigns/sharing': ['guest', 'sanitized'],
  'campaigns/steering': ['guest'],
  'campaigns/strategies': ['guest'],
  'crashes/crashes': ['guest', 'sanitized'],
  'crashes/health': ['guest'],
  'crashes/reproducers': ['guest'],
  'crashes/slow_reproducers': ['long'],
  'crashes/triage': ['host', 'sanitized'],
  'crashes/verdicts': ['guest'],
  'kernels/kcov': ['long'],
  'kernels/kernels': ['guest'],
  'kernels/kvm': ['long'],
  'kernels/older_kernels': ['long'],
  'kernels/packages': ['guest'],
  'kernels/qemus': ['guest'],
  'programs/pseudo': ['guest', 'sanitized'],
  'programs/running': ['guest'],
  'programs/sandboxes': ['guest'],
  'programs/subsystems': ['guest'],
  'programs/tap': ['guest'],
  'programs/watching': ['guest'],
  'subsystems/netlink': ['guest', 'sanitized'],
  'usage/examples': ['long'],
  'usage/installing': ['long'],
  'usage/recorded_programs': ['guest'],
  'usage/seeds': ['host', 'sanitized'],
  'usage/slurm': ['long'],
  'usage/usage': ['host', 'sanitized'],
}
  test('commands-' + path.split('/')[1], python, args: files(path + '.py'), env: command_env,
    depends: trapline, protocol: 'tap', suite: suites, priority: 1,
    timeout: suites == ['long'] ? 2400 : 900)
endforeach
