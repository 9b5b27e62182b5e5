project('trapline', 'c', version: '0.1.0', license: 'MIT', meson_version: '>=1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'werror=true', 'buildtype=debugoptimized'])

add_project_arguments('-D_GNU_SOURCE', language: 'c')

src = include_directories('src')
glib = dependency('glib-2.0', version: '>=2.74', include_type: 'system')
jansson = dependency('jansson')
libarchive = dependency('libarchive')
libbpf = dependency('libbpf', version: '>=1.1')
libcurl = dependency('libcurl', version: '>=7.85')
libdw = dependency('libdw')
libelf = dependency('libelf')
libmicrohttpd = dependency('libmicrohttpd')
libmnl = dependency('libmnl')
libyaml = dependency('yaml-0.1')
sqlite = dependency('sqlite3')
zlib = dependency('zlib')
embed = find_program('tools/embed')

# From the bottom up. tools/check-includes holds each folder to those before it.
subdir('src/base')
subdir('src/arch')
subdir('src/guest/pseudo')
subdir('src/catalog')
subdir('src/prog')
subdir('src/guest')
subdir('src/plugin')
subdir('src/kernel')
subdir('src/focus')
subdir('src/watch')
subdir('src/crash')
subdir('src/vm')
subdir('src/repro')
subdir('src/store')
subdir('src/fuzz')
subdir('src/fuzz/learn')
subdir('src/report')
subdir('src/trace')
subdir('src/gate')
subdir('src/cli')

trapline = executable('trapline', cli_sources, dependencies: [fuzz, gate, learn, report],
  install: true, c_args: '-DTRAPLINE_VERSION="@0@"'.format(meson.project_version()))

# The tool finds the built-in descriptions from its own place.
configure_file(input: 'tools/update-consts', output: 'trapline-update-consts', copy: true,
  install_dir: get_option('bindir'))
shared = import('fs').parent(get_option('bindir')) / 'share/trapline'
install_subdir('catalog', install_dir: shared)
install_data('src/guest/pseudo/calls.inc', install_dir: shared)

foreach page, section : {'trapline.1': 'man1', 'trapline-update-consts.1': 'man1',
                         'trapline-policy.5': 'man5'}
  custom_target(page, input: 'docs' / page + '.scd', output: page, feed: true, capture: true,
    command: find_program('scdoc'), install: true, install_dir: get_option('mandir') / section)
endforeach

install_data('completions/trapline.bash', rename: 'trapline',
  install_dir: get_option('datadir') / 'bash-completion/completions')
install_data('completions/_trapline', install_dir: get_option('datadir') / 'zsh/vendor-completions')
manual = get_option('datadir') / 'doc/trapline'
install_data('README.md', 'CHANGELOG.md', install_dir: manual)
install_subdir('docs', install_dir: manual)
install_subdir('examples', install_dir: manual, exclude_files: 'practice/.gitignore')

if get_option('tests')
  subdir('bench')
  subdir('tests')
endif
