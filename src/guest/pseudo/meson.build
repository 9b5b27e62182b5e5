# Each row of the table names its file.
pseudo_sources = []
foreach row : import('fs').read('calls.inc').split('\n')
  if row.startswith('PSEUDO_CALL(')
    pseudo_sources += files(row.split('(')[1].split(',')[0] + '.c')
  endif
endforeach
