fuzz_fixture = static_library('fuzz-fixture', 'fixture.c', 'fake_guest.c', dependencies: fuzz)

foreach name : ['avoided_calls', 'budgets', 'call_weights', 'reloads', 'scheduler', 'states',
                'triage']
  test('fuzz-' + name,
    executable('test-' + name, name + '.c', link_with: fuzz_fixture, dependencies: fuzz),
    protocol: 'tap', suite: 'host', timeout: 120)
endforeach
