# The compiler is called by hand, so that a sanitizer's flags do not reach the samples.
tree = meson.project_source_root() / 'tests/samples/tree'
compile_sample = meson.get_compiler('c').cmd_array() + ['-O1', '-fno-pic', '-mcmodel=kernel',
  '-fno-stack-protector', '-I' + tree / 'include', '-o', '@OUTPUT@', '@INPUT@']
link_kernel = ['-nostdlib', '-static', '-Wl,--build-id=none,-e,_stext,-T,' + tree / 'vmlinux.lds']
kernel_sources = [tree / 'start.S', tree / 'net/tcp.c', tree / 'net/util.c', tree / 'mm/util.c']
kcov = ['-DCONFIG_KCOV', '-fsanitize-coverage=trace-pc']
if meson.get_compiler('c').get_id() == 'clang'
  kcov += '-fno-sanitize-link-runtime'
endif

focus_samples = []
foreach name, flags : {
  'vmlinux': link_kernel + kcov + ['-gdwarf-5'],
  'vmlinux-dwarf4': link_kernel + ['-gdwarf-4'],
  'vmlinux-bare': link_kernel,
  'pen.ko': kcov + ['-c', '-g'],
  'pen-bare.ko': ['-c'],
  'pen-moved.ko': kcov + ['-c', '-gdwarf-4', '-fdebug-prefix-map=@0@=/nowhere'.format(tree)],
}
  focus_samples += custom_target(name, output: name, command: compile_sample + flags,
    input: name.endswith('.ko') ? tree / 'drivers/pen.c' : kernel_sources,
    depend_files: [tree / 'include/linux/sock.h', tree / 'vmlinux.lds'])
endforeach

foreach name : ['choices', 'diffs', 'kcov_calls']
  test('focus-' + name, executable('test-' + name, name + '.c', dependencies: focus),
    env: {'G_TEST_BUILDDIR': meson.current_build_dir()}, depends: focus_samples, protocol: 'tap',
    suite: 'host', timeout: 120)
endforeach
