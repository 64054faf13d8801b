/* What a scene uses. An OpenCL program holds only the code for its scene's features. */
#ifndef CLEAVE_KERNEL_DATA_FEATURES_H
#define CLEAVE_KERNEL_DATA_FEATURES_H

#include "kernel/data/scalars.h"

#define FEATURE_BIT(index) ((ulong)1 << (index))

/* Geometry */
#define FEATURE_INSTANCES FEATURE_BIT(0)
#define FEATURE_CURVES FEATURE_BIT(1)
#define FEATURE_POINTS FEATURE_BIT(2)
#define FEATURE_OBJECT_MOTION FEATURE_BIT(3)
#define FEATURE_VERTEX_MOTION FEATURE_BIT(4)
#define FEATURE_CORNER_NORMALS FEATURE_BIT(5)
#define FEATURE_ROUND_CURVES FEATURE_BIT(49)   /* Some are not ribbons. */
#define FEATURE_WHOLE_SEGMENTS FEATURE_BIT(50) /* Some are not stored as pieces. */

/* Camera */
#define FEATURE_CAMERA_MOTION FEATURE_BIT(6)
#define FEATURE_PANORAMA FEATURE_BIT(7) /* Or spherical stereo. */
#define FEATURE_BAKE FEATURE_BIT(8)

/* Lights */
#define FEATURE_POINT_LIGHTS FEATURE_BIT(9) /* Spots too. */
#define FEATURE_AREA_LIGHTS FEATURE_BIT(10)
#define FEATURE_SUN_LIGHTS FEATURE_BIT(11)
#define FEATURE_MESH_LIGHTS FEATURE_BIT(12)
#define FEATURE_LINKING FEATURE_BIT(13)
#define FEATURE_MANY_LIGHTS FEATURE_BIT(14)
#define FEATURE_LIGHT_INSTANCES FEATURE_BIT(56) /* Only with the last. */

/* Light transport */
#define FEATURE_NODE_STAGE FEATURE_BIT(15) /* Some surface program is split in two. */
#define FEATURE_TRANSPARENT FEATURE_BIT(16)
#define FEATURE_VOLUME FEATURE_BIT(17)
#define FEATURE_SUBSURFACE FEATURE_BIT(18)
#define FEATURE_SUBSURFACE_DISK FEATURE_BIT(48)   /* Burley's profile. */
#define FEATURE_SUBSURFACE_CURVES FEATURE_BIT(31) /* Or points. */
#define FEATURE_DIFFERENTIALS FEATURE_BIT(19)     /* A shader needs the ray's footprint. */
#define FEATURE_SHADER_RAYS FEATURE_BIT(20)       /* A shader traces rays of its own. */
#define FEATURE_HOLDOUT FEATURE_BIT(21)
#define FEATURE_SHADOW_CATCHER FEATURE_BIT(22)
#define FEATURE_RAY_PORTAL FEATURE_BIT(23)
#define FEATURE_FAST_GI FEATURE_BIT(24) /* Ambient occlusion in place of bounces. */
#define FEATURE_HETEROGENEOUS_VOLUME FEATURE_BIT(25)
#define FEATURE_SHADOW_CAUSTICS FEATURE_BIT(60)

/* Film */
#define FEATURE_DATA_PASSES FEATURE_BIT(26)
#define FEATURE_LIGHT_PASSES FEATURE_BIT(27)
#define FEATURE_CRYPTOMATTE FEATURE_BIT(28)
#define FEATURE_DEBUG_PASSES FEATURE_BIT(29)
#define FEATURE_SHADED_PASSES FEATURE_BIT(30)  /* Passes that run shaders of their own. */
#define FEATURE_SURFACE_PASSES FEATURE_BIT(61) /* Data passes besides the denoiser's. */

/* Closures. Lambert, and GGX reflection, are always there. */
#define FEATURE_ROUGH_DIFFUSE FEATURE_BIT(32)
#define FEATURE_REFRACTION FEATURE_BIT(33) /* Glass, refraction, Principled transmission. */
#define FEATURE_BECKMANN FEATURE_BIT(34)
#define FEATURE_ANISOTROPY FEATURE_BIT(35)
#define FEATURE_COAT FEATURE_BIT(36)
#define FEATURE_SHEEN FEATURE_BIT(37) /* The node, with either distribution, or the layer. */
#define FEATURE_THIN_FILM FEATURE_BIT(38)
#define FEATURE_HAIR FEATURE_BIT(39)       /* Either hair node. */
#define FEATURE_HUANG_HAIR FEATURE_BIT(59) /* Of the whole scene, unlike its neighbours. */
#define FEATURE_ASHIKHMIN_SHIRLEY FEATURE_BIT(40)
#define FEATURE_CONDUCTOR FEATURE_BIT(41) /* A metal given by its complex index. */
#define FEATURE_TOON FEATURE_BIT(42)
#define FEATURE_THIN_WALL FEATURE_BIT(43)
#define FEATURE_TERMINATOR_OFFSET FEATURE_BIT(44) /* Some terminator_frequency is over 1. */

/* Volumes */
#define FEATURE_VOLUME_SCATTER FEATURE_BIT(45)
#define FEATURE_VOLUME_SHADERS FEATURE_BIT(46) /* Some volume is not VOLUME_CONSTANT. */
#define FEATURE_CAMERA_VOLUMES FEATURE_BIT(47) /* Some object has `holds_camera`. */
#define FEATURE_VOLUME_SETS FEATURE_BIT(57)    /* Over eight may overlap, or not all are meshes. */
#define FEATURE_WORLD_GRID FEATURE_BIT(62)     /* The world's volume has a grid. */
#define FEATURE_VOLUME_SLABS FEATURE_BIT(63)   /* Some volume has no grid. */
#define FEATURE_VOXELS FEATURE_BIT(52)
#define FEATURE_VOXEL_MOTION FEATURE_BIT(53) /* Some volume is VOLUME_ADVECTED. */

/* Textures */
#define FEATURE_16_BIT_TEXELS FEATURE_BIT(54)  /* Some have TEXELS_HALF4 or a later format. */
#define FEATURE_TEXEL_DECODING FEATURE_BIT(55) /* Some image has a TexelDecoding. */
#define FEATURE_PAGED_TEXTURES FEATURE_BIT(58)

/* Traversal */
#define FEATURE_CUTOUTS FEATURE_BIT(51)

#define FEATURE_TRANSPARENT_SHADOWS (FEATURE_TRANSPARENT | FEATURE_VOLUME | FEATURE_RAY_PORTAL)
#define FEATURE_PASS_STATE (FEATURE_DATA_PASSES | FEATURE_LIGHT_PASSES)
#define FEATURE_CLOSURES (FEATURE_BIT(45) - FEATURE_BIT(32))
/* What a material can do without, whatever the others in its scene need. */
#define FEATURE_MATERIALS \
    ((FEATURE_CLOSURES & ~FEATURE_TERMINATOR_OFFSET) | FEATURE_SUBSURFACE | FEATURE_RAY_PORTAL)
#define FEATURE_LAMPS (FEATURE_POINT_LIGHTS | FEATURE_AREA_LIGHTS)

/* The split kernel has a surface stage for each class of material, since code that a kernel merely
 * holds takes registers from every hit. compiled/requirements.c says what each class admits. */
enum { SURFACE_BASIC, SURFACE_LAYERED, SURFACE_RARE, SURFACE_CLASSES };

enum {
    LOBE_LIMIT = 64,         /* Scattering lobes at one point. */
    STACK_SLOT_LIMIT = 1024, /* Floats that a shader program holds at once. */
    NODE_VALUE_LIMIT = 256   /* Floats that a node stage hands to the surface stage. */
};

#endif
