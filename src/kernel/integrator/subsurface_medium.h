/* The medium that gives a thick object the colour that the user asked for. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SUBSURFACE_MEDIUM_H
#define CLEAVE_KERNEL_INTEGRATOR_SUBSURFACE_MEDIUM_H

#include "kernel/closure/lobe.h"

typedef struct SubsurfaceMedium {
    float3 extinction; /* A unit of length. */
    float3 albedo;     /* Of one scattering. */
    float anisotropy;
} SubsurfaceMedium;

/* Van de Hulst's relation: d'Eon, "A Hitchhiker's Guide to Multiple Scattering", equation 53.7. */
INLINE float3 van_de_hulst_albedo(float3 color, float g)
{
    const float3 s =
        4.09712f + color * 4.20863f - sqrt(9.59217f + color * (41.6808f + color * 17.7126f));
    return safe_divide3(1.0f - s * s, 1.0f - s * s * g);
}

/* Wrenninge, Villemin and Hery 2017, "Path Traced Subsurface Scattering using Anisotropic Phase
 * Functions and Non-Exponential Free Flights". Each row is a polynomial in g. */
TABLE float wrenninge_fit[6][8] = {
    {1.8260523782f, -1.28451056436f, -1.79904629312f, 9.19393289202f, -22.8215585862f,
     32.0234874259f, -23.6264803333f, 7.21067002658f},
    {0.0f, 31.1491581433f, -201.847017512f, 841.576016723f, -2018.09288505f, 2731.71560286f,
     -1935.41424244f, 559.009054474f},
    {1.09686102424f, -0.394704063468f, 1.05258115941f, -8.83963712726f, 28.8643230661f,
     -46.8802913581f, 38.5402837518f, -12.7181042538f},
    {0.496310210422f, 0.360146581622f, -2.15139309747f, 17.8896899217f, -55.2984010333f,
     82.065982243f, -58.5106008578f, 15.8478295021f},
    {0.0f, 76.7316253952f, -594.356773233f, 2448.8834203f, -5576.68528998f, 7116.60171912f,
     -4763.54467887f, 1303.5318055f},
    {2.40602999408f, -2.51814844609f, 9.18494908356f, -79.2191708682f, 259.082868209f,
     -403.613804597f, 302.85712436f, -87.4370473567f}};

INLINE float wrenninge_term(int row, float g)
{
    float sum = 0.0f;
    for (int i = 7; i >= 0; i--) {
        sum = sum * g + wrenninge_fit[row][i];
    }
    return sum;
}

NOINLINE float3 wrenninge_albedo(float3 color, float g)
{
    const float dark_rate = 4.98511194385f + 0.127355959438f * exp(wrenninge_term(1, g));
    const float pale_rate = 4.23190299701f + 0.00310603949088f * exp(wrenninge_term(4, g));
    const float3 dark =
        pow(atan(color * dark_rate), splat3(wrenninge_term(2, g))) * wrenninge_term(0, g);
    const float3 pale =
        pow(atan(color * pale_rate), splat3(wrenninge_term(5, g))) * wrenninge_term(3, g);
    return mix(dark, pale, sqrt(sqrt(color)));
}

/* The skin and legacy methods take the radius as the reduced mean free path. */
INLINE SubsurfaceMedium subsurface_medium(uint method, float3 color, float3 radius, float g)
{
    const bool reduced = method != SUBSURFACE_RANDOM_WALK && g >= 0.0f;
    const float3 albedo = reduced ? wrenninge_albedo(nonnegative3(color), g)
                                  : van_de_hulst_albedo(nonnegative3(color), g);
    const float3 path = fmax(radius, splat3(1e-16f)) * (reduced ? 1.0f - g : 1.0f);
    const SubsurfaceMedium medium = {1.0f / path, clamp(albedo, 0.0f, 0.999999f), g};
    return medium;
}

/* The isotropic medium that looks the same once light has forgotten its direction. */
INLINE SubsurfaceMedium similar_isotropic_medium(SubsurfaceMedium medium)
{
    const float3 kept = 1.0f - medium.albedo * medium.anisotropy;
    const SubsurfaceMedium similar = {
        medium.extinction * kept, fast_divide3(medium.albedo * (1.0f - medium.anisotropy), kept),
        0.0f};
    return similar;
}

#endif
