policies = meson.project_source_root() / 'policies'
gate_files = [files('gate.c', 'live_run.c')]
foreach name, path : {'effects': 'effects.yaml', 'families': 'families.yaml',
  'siblings': 'siblings.yaml', 'tools': 'tools.yaml', 'presets': 'presets'}
  gate_files += custom_target('embedded-' + name, output: name + '.c', depfile: name + '.d',
    command: [embed, 'gate_' + name, '@OUTPUT@', '@DEPFILE@', policies / path])
endforeach
foreach folder : ['yaml', 'calls', 'output', 'policy', 'load', 'state', 'scope', 'changes',
  'rules', 'record', 'export']
  subdir(folder)
endforeach

gate_needs = [trace, jansson, libcurl, libmnl, libyaml]
gate = declare_dependency(dependencies: gate_needs,
  link_with: static_library('gate', gate_files, dependencies: gate_needs))
