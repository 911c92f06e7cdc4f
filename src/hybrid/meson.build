sources += files('backend.c', 'choice.c', 'copies.c', 'moves.c', 'tasks.c')
