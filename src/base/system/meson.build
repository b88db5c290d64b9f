# The C tests put an allocator of their own in place of this one.
allocator_source = files('memory.c')
disk_sources = files('file.c', 'output.c', 'staged_file.c')
temporary_file_source = files('temporary_file.c')

system_sources = disk_sources + temporary_file_source + files(
  'commit.c',
  'descriptors.c',
  'errand.c',
  'folder.c',
  'git.c',
  'pipeline.c',
  'process.c',
  'signature.c',
  'thread.c',
)
plain_system_sources = disk_sources + allocator_source + files('plain.c')
