project('trapline', 'c', version: '0.1.0', license: 'MIT', meson_version: '>=1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'werror=true', 'buildtype=debugoptimized'])

add_project_arguments('-D_GNU_SOURCE', language: 'c')

src = include_directories('src')
glib = dependency('glib-2.0', version: '>=2.74', include_type: 'system')
embed = find_program('tools/embed')

# Each folder is a library that names what it may use, so a wrong include fails to link.
subdir('src/base')
subdir('src/catalog')
subdir('src/prog')

subdir('tests')
