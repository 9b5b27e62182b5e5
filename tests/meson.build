subdir('catalog')
subdir('prog')
subdir('layout')
