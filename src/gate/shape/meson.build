gate_sources += files('compile.c', 'fit.c', 'near_keys.c', 'plain_values.c')
