sources += files('backend.c', 'backlog.c', 'choice.c', 'copies.c', 'moves.c', 'tasks.c')
