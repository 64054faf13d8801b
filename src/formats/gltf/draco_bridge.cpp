/* Wraps the Draco library's C++ decoder in C functions. */
#include "formats/gltf/draco_bridge.h"

#include <draco/compression/decode.h>

bool draco_mesh_open(DracoMesh *mesh, const uint8_t *bytes, size_t size)
{
    *mesh = DracoMesh{};
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (result.ok()) {
            draco::Mesh *decoded = std::move(result).value().release();
            *mesh = DracoMesh{decoded, decoded->num_points(), decoded->num_faces()};
        }
    } catch (const std::exception &) {
        return false;
    }
    return mesh->decoded != nullptr;
}

void draco_mesh_close(DracoMesh *mesh)
{
    delete static_cast<draco::Mesh *>(mesh->decoded);
}

void draco_mesh_indices(const DracoMesh *mesh, uint32_t *indices)
{
    const auto *decoded = static_cast<const draco::Mesh *>(mesh->decoded);
    for (draco::FaceIndex face(0); face < decoded->num_faces(); ++face) {
        for (const draco::PointIndex &corner : decoded->face(face)) {
            *indices++ = corner.value();
        }
    }
}

bool draco_mesh_attribute(const DracoMesh *mesh, size_t id, int components, float unit,
                          float *values)
{
    const auto *decoded = static_cast<const draco::Mesh *>(mesh->decoded);
    const draco::PointAttribute *attribute =
        id <= UINT32_MAX ? decoded->GetAttributeByUniqueId(id) : nullptr;
    if (!attribute || attribute->num_components() != components) {
        return false;
    }
    /* Draco scales those that its own data marks as normalised. */
    const bool is_unscaled =
        draco::IsDataTypeIntegral(attribute->data_type()) && !attribute->normalized();
    for (draco::PointIndex point(0); point < decoded->num_points(); ++point, values += components) {
        const draco::AttributeValueIndex index = attribute->mapped_index(point);
        if (index.value() >= attribute->size() ||
            !attribute->ConvertValue(index, components, values)) {
            return false;
        }
        for (int c = 0; is_unscaled && c < components; c++) {
            values[c] /= unit;
        }
    }
    return true;
}
