target_sources(cleave_core PRIVATE
    fingerprint.c plan.c pool.c render.c report.c round.c session.c share.c worker.c)
