target_sources(cleave_core PRIVATE
    attribute_rules.c closure_rules.c closures.c code.c color_rules.c cutouts.c emit.c fill.c footprint.c fuse.c
    geometry_rules.c ies.c lower.c lowering.c op.c order.c programs.c requirements.c rules.c
    schedule.c shader_key.c shaders.c simplify.c slots.c split.c stages.c steps.c surface_normal.c)
