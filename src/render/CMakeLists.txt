target_sources(cleave_core PRIVATE
    bake.c fingerprint.c names.c plan.c pool.c prepare.c remote.c render.c report.c round.c serve.c
    session.c share.c tables.c worker.c)
