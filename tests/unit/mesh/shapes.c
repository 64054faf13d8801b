/* Builds the small meshes that the tests of subdivision and tangents use. */
#include "mesh/shapes.h"

#include "scene/number.h"
#include "support/test.h"

Geometry mesh_from_text(const char *positions, const char *sizes, const char *corners,
                        const char *uvs)
{
    Geometry mesh = {0};
    Error error;
    assert_ok(parse_float_list(positions, 3, &mesh.positions, &error) &&
                  parse_index_list(sizes, &mesh.face_sizes, &error) &&
                  parse_index_list(corners, &mesh.corners, &error) &&
                  parse_index_list("0 1", &mesh.shaders, &error) &&
                  geometry_validate(&mesh, &error),
              &error);
    if (uvs) {
        add_attribute_from_text(&mesh, ATTRIBUTE_UV, DOMAIN_CORNER, 2, uvs);
    }
    return mesh;
}

void add_attribute_from_text(Geometry *mesh, const char *name, AttributeDomain domain,
                             int components, const char *values)
{
    Error error;
    Attribute *added = attribute_add(&mesh->attributes, name, domain, components, &error);
    assert_ok(added && parse_float_list(values, 1, &added->values, &error) &&
                  attribute_validate(mesh, added, &error),
              &error);
}
