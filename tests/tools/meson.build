test('tools-check_includes', python, args: files('check_includes.py'), env: command_env,
  protocol: 'tap', suite: 'host')
