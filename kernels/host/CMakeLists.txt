target_sources(librett PRIVATE store.c)
