target_sources(cleave_core PRIVATE
    hosek_fit.c multiple_scattering.c single_scattering.c sky.c)
