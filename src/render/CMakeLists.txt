target_sources(cleave_core PRIVATE
    attempt.c bake.c dispatch.c fingerprint.c outline.c paging.c
    pass_names.c pass_tables.c plan.c pool.c prepare.c readers.c
    remote_device.c remote_server.c render.c round.c schedule.c session.c stats.c tile_cache.c
    worker.c)
