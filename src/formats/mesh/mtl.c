/* Parses MTL files, with the PBR extension, giving each statement the meaning that Blender does. */
#include "formats/mesh/mtl.h"

#include "formats/mesh/scan.h"
#include "formats/text.h"

typedef enum MtlValue {
    MTL_DIFFUSE,
    MTL_AMBIENT,
    MTL_SPECULAR,
    MTL_EMISSION,
    MTL_FILTER,
    MTL_EXPONENT,
    MTL_IOR,
    MTL_DISSOLVE,
    MTL_ILLUMINATION,
    MTL_ROUGHNESS,
    MTL_METALLIC,
    MTL_SHEEN,
    MTL_COAT,
    MTL_COAT_ROUGHNESS,
    MTL_ANISOTROPY,
    MTL_ANISOTROPY_ROTATION,
    MTL_VALUES
} MtlValue;

static const char *const value_keywords[MTL_VALUES] = {"Kd", "Ka",  "Ks",    "Ke",    "Tf", "Ns",
                                                       "Ni", "d",   "illum", "Pr",    "Pm", "Ps",
                                                       "Pc", "Pcr", "aniso", "anisor"};

static const struct {
    const char *keyword;
    MaterialInput input;
} picture_keywords[] = {
    {"map_Kd", MATERIAL_COLOR},     {"map_Ks", MATERIAL_SPECULAR},   {"map_Ns", MATERIAL_ROUGHNESS},
    {"map_Pr", MATERIAL_ROUGHNESS}, {"map_refl", MATERIAL_METALLIC}, {"refl", MATERIAL_METALLIC},
    {"map_Pm", MATERIAL_METALLIC},  {"map_Ps", MATERIAL_SHEEN},      {"map_Ke", MATERIAL_EMISSION},
    {"map_d", MATERIAL_ALPHA},      {"map_Bump", MATERIAL_NORMAL},   {"bump", MATERIAL_NORMAL},
    {"norm", MATERIAL_NORMAL}};

/* The material that is being read. Statements depend on each other, so they act at its end. */
typedef struct MtlDraft {
    char *name;
    ModelMaterial material;
    Vec3 values[MTL_VALUES];
    bool is_stated[MTL_VALUES];
} MtlDraft;

static float mean_or(const MtlDraft *draft, MtlValue which, float absent)
{
    const Vec3 value = draft->values[which];
    return draft->is_stated[which] && value.x >= 0 ? value.x / 3 + value.y / 3 + value.z / 3
                                                   : absent;
}

static float number_or(const MtlDraft *draft, MtlValue which, float absent)
{
    return draft->is_stated[which] && draft->values[which].x >= 0 ? draft->values[which].x : absent;
}

/* Blender writes a metal as a mirror, with its share of metal for the ambient colour. */
static void settle_values(MtlDraft *draft)
{
    const float model = number_or(draft, MTL_ILLUMINATION, 1);
    const bool has_highlight = model == 2, is_mirror = model >= 3 && model <= 8;
    const bool is_clear = model == 6 || model == 7;
    const float exponent = number_or(draft, MTL_EXPONENT, has_highlight ? 1000 : 0);
    Vec3 *values = draft->material.values;
    values[MATERIAL_COLOR] =
        draft->is_stated[MTL_DIFFUSE] ? draft->values[MTL_DIFFUSE] : values[MATERIAL_COLOR];
    values[MATERIAL_EMISSION] = draft->values[MTL_EMISSION];
    values[MATERIAL_SPECULAR].x = mean_or(draft, MTL_SPECULAR, has_highlight);
    values[MATERIAL_ROUGHNESS].x =
        number_or(draft, MTL_ROUGHNESS, 1 - sqrtf(fminf(exponent / 1000, 1)));
    values[MATERIAL_METALLIC].x =
        number_or(draft, MTL_METALLIC, is_mirror ? mean_or(draft, MTL_AMBIENT, 1) : 0);
    values[MATERIAL_IOR].x = number_or(draft, MTL_IOR, is_clear ? 1 : 1.5f);
    values[MATERIAL_ALPHA].x = number_or(draft, MTL_DISSOLVE, 1);
    values[MATERIAL_TRANSMISSION].x = mean_or(draft, MTL_FILTER, 0);
    values[MATERIAL_SHEEN].x = number_or(draft, MTL_SHEEN, 0);
    values[MATERIAL_COAT].x = number_or(draft, MTL_COAT, 0) / 4;
    values[MATERIAL_COAT_ROUGHNESS].x =
        number_or(draft, MTL_COAT_ROUGHNESS, values[MATERIAL_COAT_ROUGHNESS].x);
    values[MATERIAL_ANISOTROPY].x = number_or(draft, MTL_ANISOTROPY, 0);
    values[MATERIAL_ANISOTROPY_ROTATION].x = number_or(draft, MTL_ANISOTROPY_ROTATION, 0);
}

/* Leaves the draft empty, whether or not it is kept. */
static bool end_material(MtlLibrary *library, MtlDraft *draft, bool keep, Error *error)
{
    keep = keep && draft->name && !name_map_find(&library->names, draft->name, NULL);
    settle_values(draft);
    const bool is_kept =
        keep && name_map_set(&library->names, draft->name, library->materials.count, error) &&
        ARRAY_PUSH(&library->materials, draft->material, error);
    if (!is_kept) {
        material_release(&draft->material);
    }
    memory_free(draft->name);
    *draft = (MtlDraft){.material = material_default()};
    return is_kept || !keep;
}

/* One number is a grey. Colours given as "spectral" or "xyz" are left out. */
static bool read_value(Scanner *scan, MtlDraft *draft, MtlValue which)
{
    float numbers[3];
    const int count = scan_optional_floats(scan, numbers, 3);
    if (!count) {
        const Token word = scan_word(scan);
        return !word.length || word_is(word, "spectral") || word_is(word, "xyz") ||
               word_is(word, "-halo") || scan_refuse_number(scan, word);
    }
    draft->values[which] = (Vec3){numbers[0], numbers[count == 3], numbers[count == 3 ? 2 : 0]};
    draft->is_stated[which] = true;
    return true;
}

static void read_vector(Scanner *scan, Vec3 *vector)
{
    float numbers[3] = {vector->x, vector->y, vector->z};
    scan_optional_floats(scan, numbers, 3);
    *vector = (Vec3){numbers[0], numbers[1], numbers[2]};
}

/* Returns false, having read nothing, at the file's name. */
static bool read_option(Scanner *scan, MaterialPicture *picture, float *strength)
{
    static const char *const with_a_word[] = {"-blendu", "-blendv",  "-boost",  "-cc",
                                              "-clamp",  "-imfchan", "-texres", "-type"};
    const Scanner before = *scan;
    const Token option = scan_word(scan);
    Vec3 unused = {0, 0, 0};
    if (word_is(option, "-o") || word_is(option, "-s")) {
        read_vector(scan, word_is(option, "-o") ? &picture->offset : &picture->scale);
    } else if (word_is(option, "-t") || word_is(option, "-mm")) {
        read_vector(scan, &unused);
    } else if (word_is(option, "-bm")) {
        scan_optional_floats(scan, strength, 1);
    } else {
        for (size_t i = 0; i < COUNT_OF(with_a_word); i++) {
            if (word_is(option, with_a_word[i])) {
                return scan_word(scan).length;
            }
        }
        *scan = before;
        return false;
    }
    return true;
}

/* A "bump" may be heights or normals. It is taken for normals only if it states their strength.
 * Blender takes every picture for a colour; it does not know "norm". */
static bool read_picture(Scanner *scan, Token keyword, MaterialInput input, ModelMaterial *material)
{
    MaterialPicture picture = {.scale = {1, 1, 1},
                               .output = input == MATERIAL_ALPHA ? "alpha" : "color",
                               .is_data = word_is(keyword, "norm")};
    float strength = word_is(keyword, "norm");
    while (read_option(scan, &picture, &strength)) {
    }
    char *name = scan_name(scan);
    const bool is_blank = name && !name[0];
    picture.path = name && !is_blank ? material_find_file(scan->path, name, scan->error) : NULL;
    memory_free(name);
    if (!picture.path) {
        return is_blank;
    }
    memory_free(material->pictures[input].path);
    material->pictures[input] = picture;
    if (input == MATERIAL_NORMAL) {
        material->values[input].x = fmaxf(strength, 0);
    }
    return true;
}

static bool read_statement(Scanner *scan, MtlLibrary *library, MtlDraft *draft)
{
    const Token keyword = scan_word(scan);
    if (word_is(keyword, "newmtl")) {
        return end_material(library, draft, true, scan->error) && (draft->name = scan_name(scan));
    }
    for (MtlValue i = 0; i < MTL_VALUES; i++) {
        if (word_is(keyword, value_keywords[i])) {
            return read_value(scan, draft, i);
        }
    }
    for (size_t i = 0; i < COUNT_OF(picture_keywords); i++) {
        if (word_is(keyword, picture_keywords[i].keyword)) {
            return read_picture(scan, keyword, picture_keywords[i].input, &draft->material);
        }
    }
    return true;
}

bool mtl_read(MtlLibrary *library, const char *path, Error *error)
{
    ByteArray contents = {0};
    if (!text_read(path, &contents, error)) {
        return false;
    }
    Scanner scan = scan_start(path, &contents, error);
    MtlDraft draft = {.material = material_default()};
    bool ok = true;
    do {
        ok = read_statement(&scan, library, &draft);
    } while (ok && scan_line(&scan));
    ARRAY_FREE(&contents);
    return end_material(library, &draft, ok, error) && ok;
}

void mtl_release(MtlLibrary *library)
{
    for (size_t i = 0; i < library->materials.count; i++) {
        material_release(&library->materials.items[i]);
    }
    ARRAY_FREE(&library->materials);
    name_map_release(&library->names);
}
