target_sources(cleave_core PRIVATE
    fingerprint.c plan.c pool.c remote.c render.c report.c round.c serve.c session.c share.c
    worker.c)
