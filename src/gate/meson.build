policies = meson.project_source_root() / 'policies'
gate_data = []
foreach name, path : {'families': 'families.yaml', 'tools': 'tools.yaml', 'presets': 'presets'}
  gate_data += custom_target('embedded-' + name, output: name + '.c', depfile: name + '.d',
    command: [embed, 'gate_' + name, '@OUTPUT@', '@DEPFILE@', policies / path])
endforeach

gate_needs = [trace, jansson, libcurl, libmnl, libyaml]
gate = declare_dependency(dependencies: gate_needs,
  link_with: static_library('gate', gate_data,
    'budget.c', 'callset.c', 'commands.c', 'export.c', 'formats.c', 'gate.c', 'keys.c', 'links.c',
    'load.c', 'merge.c', 'node.c', 'offences.c', 'policy.c', 'policy_file.c', 'probe_files.c',
    'probe_nftables.c', 'probe_unit.c', 'record.c', 'rules.c', 'scratch.c', 'session.c', 'source.c',
    'state.c', 'tool.c', 'verdict.c', 'watch.c', 'writes.c', dependencies: gate_needs))
