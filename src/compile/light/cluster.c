/* Fits one emitter to many, keeping their flux: light that the common lobe cannot stand for is
 * spread over all directions. */
#include "compile/light/cluster.h"

#include <string.h>

/* The part of its flux that every emitter is taken to send in all directions. */
#define STRAY_FLUX 0.01f

/* A bfloat16 axis cannot aim a narrower lobe. */
#define MIN_CAP 0.012f

static float lobe_flux(const Emitter *emitter)
{
    return PI * emitter->cap * emitter->lobe * (emitter->two_sided ? 2.0f : 1.0f);
}

float emitter_flux(const Emitter *emitter)
{
    return fmaxf(4 * PI * emitter->omni + lobe_flux(emitter), 1e-30f);
}

/* Sets the cluster's axis, cap and sides to the mean of the emitters' lobes. */
static void fit_lobe(const Emitter *emitters, size_t count, Emitter *cluster)
{
    double flux = 0;
    double two_sided = 0;
    double cap = 0;
    for (size_t i = 0; i < count; i++) {
        flux += lobe_flux(&emitters[i]);
        two_sided += emitters[i].two_sided ? lobe_flux(&emitters[i]) : 0;
        cap += (double)lobe_flux(&emitters[i]) * emitters[i].cap;
    }
    cluster->two_sided = two_sided > flux / 2;
    cluster->cap = flux > 0 ? (float)(cap / flux) : 1;
    Vec3 sum = {0};
    for (size_t i = 0; flux > 0 && i < count; i++) {
        const bool turns =
            (cluster->two_sided || emitters[i].two_sided) && vec3_dot(sum, emitters[i].axis) < 0;
        const float weight = (float)(lobe_flux(&emitters[i]) / flux);
        sum = vec3_add(sum, vec3_scale(emitters[i].axis, turns ? -weight : weight));
    }
    cluster->axis = vec3_length(sum) > 1e-4f ? vec3_normalize(sum) : (Vec3){0, 0, 1};
}

/* The part of an emitter's lobe that the cluster's stands for. */
static float lobe_overlap(const Emitter *emitter, const Emitter *cluster)
{
    const float cosine = vec3_dot(emitter->axis, cluster->axis);
    const float tilt = 1 - (emitter->two_sided || cluster->two_sided ? fabsf(cosine) : cosine);
    return fmaxf(1 - sqrtf(fmaxf(tilt, 0) / cluster->cap), 0) *
           fminf(cluster->cap / emitter->cap, 1) *
           (emitter->two_sided && !cluster->two_sided ? 0.5f : 1);
}

static Vec3 center_of_flux(const Emitter *emitters, size_t count, double flux)
{
    Vec3 offset = {0};
    for (size_t i = 0; i < count; i++) {
        offset = vec3_add(offset, vec3_scale(vec3_subtract(emitters[i].center, emitters[0].center),
                                             (float)(emitter_flux(&emitters[i]) / flux)));
    }
    return vec3_add(emitters[0].center, offset);
}

static void fit_extent(const Emitter *emitters, size_t count, double flux, Emitter *cluster)
{
    cluster->center = center_of_flux(emitters, count, flux);
    double spread = 0;
    double thickness = 0;
    for (size_t i = 0; i < count; i++) {
        const Emitter *emitter = &emitters[i];
        const Vec3 offset = vec3_subtract(emitter->center, cluster->center);
        const double weight = emitter_flux(emitter) / flux;
        const double own = pow(emitter->spread, 2);
        const double aligned = pow(vec3_dot(emitter->axis, cluster->axis), 2);
        cluster->radius = fmaxf(cluster->radius, vec3_length(offset) + emitter->radius);
        spread += weight * (vec3_dot(offset, offset) + own);
        thickness += weight * (pow(vec3_dot(offset, cluster->axis), 2) +
                               aligned * pow(emitter->thickness, 2) + (1 - aligned) * own / 2);
    }
    cluster->spread = (float)sqrt(spread);
    cluster->thickness = (float)sqrt(fmax(thickness, 0));
}

Emitter cluster_of(const Emitter *emitters, size_t count)
{
    Emitter cluster = {0};
    fit_lobe(emitters, count, &cluster);
    double flux = 0;
    double in_lobe = 0;
    for (size_t i = 0; i < count; i++) {
        const float own = lobe_flux(&emitters[i]);
        flux += emitter_flux(&emitters[i]);
        in_lobe += own > 0 ? own * lobe_overlap(&emitters[i], &cluster) : 0;
        cluster.link |= emitters[i].link & LINK_GUESSED;
    }
    cluster.omni = (float)(fmax(flux - in_lobe, 0) / (4 * PI));
    cluster.lobe = (float)(in_lobe / (PI * cluster.cap * (cluster.two_sided ? 2.0f : 1.0f)));
    fit_extent(emitters, count, flux, &cluster);
    return cluster;
}

static uint bfloat16_pair(float high, float low)
{
    uint bits[2];
    memcpy(bits, (float[]){high, low}, sizeof bits);
    return ((bits[0] + 0x8000U) & 0xffff0000U) | (bits[1] + 0x8000U) >> 16;
}

void light_node_set_lane(LightNode *node, uint lane, const Emitter *emitter)
{
    /* Mostly its spread, but faint outliers must not be starved. */
    const float radius = fminf(emitter->spread + 0.2f * emitter->radius, 1e18f);
    const float cap = fmaxf(emitter->cap, MIN_CAP);
    /* How far its extent moves the cosine to its axis, at the edge of the lobe. */
    const float sine = sqrtf(fmaxf(cap * (2 - cap), 0));
    const float blur =
        1.5f * emitter->thickness * sine * sine + radius * (sine * fabsf(1 - cap) + 0.1f * sine);
    node->x[lane] = emitter->center.x;
    node->y[lane] = emitter->center.y;
    node->z[lane] = emitter->center.z;
    node->axis_x_y[lane] = bfloat16_pair(emitter->axis.x, emitter->axis.y);
    node->radius_axis_z[lane] =
        bfloat16_pair(emitter->two_sided ? -radius : radius, emitter->axis.z);
    node->slope_blur[lane] = bfloat16_pair(1 / cap, fminf(blur, 1e18f));
    node->omni_lobe[lane] =
        bfloat16_pair(emitter->omni + STRAY_FLUX * emitter_flux(emitter) / (4 * PI), emitter->lobe);
    node->link[lane] = emitter->link;
}
