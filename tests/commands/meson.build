python = find_program('python3')
command_env = {'TRAPLINE': trapline.full_path(), 'PYTHONDONTWRITEBYTECODE': '1'}

foreach name, suites : {
  'usage': ['host'],
  'triage': ['host'],
  'seeds': ['host'],
  'kernels': ['guest'],
  'packages': ['guest'],
  'running': ['guest'],
  'watching': ['guest'],
  'tap': ['guest'],
  'pseudo': ['guest', 'faults'],
  'subsystems': ['guest'],
  'breadth': ['guest'],
  'campaigns': ['guest'],
  'steering': ['guest'],
  'crashes': ['guest', 'faults'],
  'faults': ['guest', 'faults'],
  'focusing': ['guest'],
  'health': ['guest'],
  'reproducers': ['guest'],
  'verdicts': ['guest'],
  'qemus': ['guest'],
  'pages': ['guest', 'faults'],
  'untested': ['guest'],
  'mishaps': ['guest', 'faults'],
  'joining': ['guest'],
  'sharing': ['guest', 'faults'],
  'installing': ['long'],
  'slurm': ['long'],
  'kcov': ['long'],
  'kvm': ['long'],
  'older': ['long'],
  'stubborn': ['long'],
}
  test('commands-' + name, python, args: files(name + '.py'), env: command_env, depends: trapline,
    protocol: 'tap', suite: suites, timeout: suites == ['long'] ? 2400 : 900)
endforeach
