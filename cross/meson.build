# The gate's libraries, compiled from the sources that `scripts/setup cross` unpacks. Another target
# has no system packages to link. Only the files that the gate calls into are listed.
sources = '../.venv/sources'

# PCRE2 ships these three under other names, for builds that do not run its configure script.
fs = import('fs')
pcre2_defaults = [
  fs.copyfile(sources / 'pcre2/src/config.h.generic', 'config.h'),
  fs.copyfile(sources / 'pcre2/src/pcre2.h.generic', 'pcre2.h'),
]
pcre2_tables = fs.copyfile(sources / 'pcre2/src/pcre2_chartables.c.dist', 'pcre2_chartables.c')

# For each library: the folder of its C files, their names, and its flags.
libraries = {
  'expat': ['expat/expat/lib', ['xmlparse', 'xmlrole', 'xmltok'], []],
  'nettle': [
    'nettle',
    ['base64-decode', 'base64-encode', 'sha256', 'sha256-compress', 'write-be32'],
    ['-D_GNU_SOURCE'],
  ],
  'pcre2': [
    'pcre2/src',
    [
      'pcre2_auto_possess',
      'pcre2_compile',
      'pcre2_context',
      'pcre2_error',
      'pcre2_extuni',
      'pcre2_find_bracket',
      'pcre2_match',
      'pcre2_match_data',
      'pcre2_newline',
      'pcre2_ord2utf',
      'pcre2_script_run',
      'pcre2_string_utils',
      'pcre2_study',
      'pcre2_tables',
      'pcre2_ucd',
      'pcre2_valid_utf',
      'pcre2_xclass',
    ],
    # Its matcher is one huge function, which a JavaScript engine must compile before any after it.
    ['-Oz', '-DHAVE_CONFIG_H', '-DHAVE_MEMMOVE', '-DPCRE2_CODE_UNIT_WIDTH=8', '-DSUPPORT_UNICODE'],
  ],
  'utf8proc': ['utf8proc', ['utf8proc'], ['-DUTF8PROC_STATIC']],
  'yaml': [
    'yaml/src',
    ['api', 'parser', 'reader', 'scanner'],
    [
      '-DYAML_VERSION_MAJOR=0',
      '-DYAML_VERSION_MINOR=2',
      '-DYAML_VERSION_PATCH=5',
      '-DYAML_VERSION_STRING="0.2.5"',
    ],
  ],
  # Unless fdopen is a macro, this zlib takes macOS for the Mac OS of the 1990s, and hides it.
  'zlib': ['zlib', ['adler32', 'crc32', 'inffast', 'inflate', 'inftrees', 'zutil'], ['-Dfdopen=fdopen']],
}

pinned_includes = include_directories(
  '.',
  'include',
  sources,
  sources / 'expat/expat/lib',
  sources / 'utf8proc',
  sources / 'yaml/include',
  sources / 'zlib',
  is_system: true,
)

# Meson's archives are thin, which zig cannot link, so each program takes the objects themselves.
objects = []
foreach name, library : libraries
  its_files = name == 'pcre2' ? [pcre2_defaults, pcre2_tables] : []
  foreach file : library[1]
    its_files += sources / library[0] / file + '.c'
  endforeach
  objects += static_library(
    name,
    its_files,
    c_args: ['-w', library[2]],
    include_directories: [pinned_includes, sources / library[0]],
    gnu_symbol_visibility: 'hidden',
    override_options: ['werror=false'],
  ).extract_all_objects(recursive: false)
endforeach

is_macos = host_machine.system() == 'darwin'
pinned_libraries = declare_dependency(
  sources: pcre2_defaults,
  include_directories: pinned_includes,
  objects: objects,
  link_args: is_macos ? ['-L' + meson.current_source_dir() / 'macos', '-liconv'] : [],
)
