sources += files(
  'binary.c',
  'fields.c',
  'format.c',
  'get_str.c',
  'load.c',
  'read_text.c',
  'replace.c',
  'save.c',
  'spelling.c',
  'table.c',
  'write_text.c',
)
