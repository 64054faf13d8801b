/* How a surface chooses its light. It may sample several, and keep one by what it would bring
 * (Talbot et al. 2005, "Importance Resampling for Global Illumination"). */
#ifndef CLEAVE_KERNEL_INTEGRATOR_LIGHT_CANDIDATES_H
#define CLEAVE_KERNEL_INTEGRATOR_LIGHT_CANDIDATES_H

#include "kernel/integrator/surface_shade.h"

enum {
    CANDIDATES = 3,
    FEW_LIGHTS = 6 /* Up to this many are tried one by one. */
};

/* A sharper lobe is aimed at as if it were this wide, since its own rays find what it mirrors. */
#define MIN_GLOSS_ALPHA 0.05f
#define MAX_GLOSS_ALPHA 0.6f

/* The rest of a lobe's weight counts as diffuse, which covers for the estimates' errors. */
#define GLOSS_TRUST 0.75f

typedef struct CandidatePlan {
    PackedGloss gloss;
    uint candidates;
    bool tries_each; /* There is one candidate on each light. */
} CandidatePlan;

/* The weightiest lobe that reflects narrowly, for the light tree to aim at. */
INLINE PackedGloss surface_gloss(const KernelScene *scene, const Surface *surface)
{
    PackedGloss gloss = {0, 0, 0, 0};
    const Closures *closures = &surface->closures;
    uint chosen = NONE;
    const uint wanted = LOBE_NON_DELTA | LOBE_REFLECTS;
    for (uint i = 0; HAS(scene, FEATURE_MANY_LIGHTS) && i < closures->count; i++) {
        const Lobe *lobe = lobe_at(&closures->store, i);
        const float alpha = lobe_alpha(scene, lobe);
        if ((lobe->kind & (wanted | LOBE_REFRACTS | LOBE_FLIPPED)) == wanted &&
            alpha < MAX_GLOSS_ALPHA && lobe->sample_weight > gloss.share) {
            chosen = i;
            gloss.alpha = fmax(alpha, MIN_GLOSS_ALPHA);
            gloss.share = lobe->sample_weight;
        }
    }
    if (chosen != NONE) {
        const Stored3 normal = lobe_at(&closures->store, chosen)->normal;
        const float3 wo = surface->point.wo;
        gloss.normal = pack_normal(normal.x, normal.y, normal.z);
        gloss.wo = pack_normal(wo.x, wo.y, wo.z);
        gloss.share *= fast_divide(GLOSS_TRUST, closures_sample_weight(closures));
    }
    return gloss;
}

/* Candidates pay where the tree's estimates are poor, as for narrow lobes, and where they are cheap
 * beside the rays, as in hair and after a walk under a surface. A receiver of shadow caustics must
 * choose as caustics.h did, which knew nothing of its lobes. */
INLINE CandidatePlan plan_candidates(const KernelScene *scene, const Surface *surface)
{
    const ShadePoint *point = &surface->point;
    const uint lights = scene->params->lights.count;
    if (is_caustics_receiver(scene, point->object)) {
        const CandidatePlan plain = {{0, 0, 0, 0}, 1, false};
        return plain;
    }
    CandidatePlan plan = {surface_gloss(scene, surface), 1, false};
    const bool on_curve = point_is_on_curve(scene, point);
    if (on_curve || is_subsurface_path(scene, point->ray_flags)) {
        plan.tries_each = lights > 1 && lights <= FEW_LIGHTS;
        plan.candidates = plan.tries_each ? lights : on_curve ? CANDIDATES : 1;
    } else if (plan.gloss.share > 0.1f && point->bounces.total < 2) {
        plan.candidates = CANDIDATES;
    }
    return plan;
}

INLINE bool is_lit_from_every_side(const KernelScene *scene, const Surface *surface)
{
    return closures_transmit(&surface->closures) ||
           is_caustics_receiver(scene, surface->point.object);
}

INLINE LightReceiver plan_receiver(const KernelScene *scene, const Surface *surface,
                                   CandidatePlan plan)
{
    const ShadePoint *point = &surface->point;
    LightReceiver receiver =
        receiver_at(scene, point->position, point->normal,
                    is_lit_from_every_side(scene, surface) || plan.tries_each, point->region);
    receiver.takes_any = plan.tries_each;
    return receiver_with_gloss(scene, receiver, plan.gloss);
}

/* The density that MIS credits a scattered ray with, beside the density of one light sample. */
INLINE float bsdf_mis_pdf(const Surface *surface, uint candidates, float bsdf_pdf)
{
    return bsdf_pdf * fast_divide(1.0f - surface->transparent_probability, candidates);
}

/* Tells a path that has scattered what it needs to weigh the emission that it meets. */
INLINE void path_note_candidates(const KernelScene *scene, Path *path, const Surface *surface,
                                 float bsdf_pdf)
{
    const CandidatePlan plan = plan_candidates(scene, surface);
    path->scatter_pdf = bsdf_mis_pdf(surface, plan.candidates, bsdf_pdf);
    path->gloss = plan.gloss;
    path->normal = plan.tries_each ? NONE : path->normal;
}

#endif
