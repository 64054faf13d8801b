/* Wraps OpenSubdiv's topology and primvar refiners in C functions. */
#include "compile/mesh/opensubdiv_bridge.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>
#include <vector>

namespace Far = OpenSubdiv::Far;
using Options = OpenSubdiv::Sdc::Options;

namespace {

/* Each level brings vertices four times nearer to the limit. Past this one the rest is less than
 * the error of flat polygons, and not worth the last level's edges, which double the memory. */
constexpr int LAST_LEVEL_WITH_LIMIT = 4;

/* In doubles, so that the weighted sums keep a float's precision far from the origin. */
template <int N> struct Value {
    std::array<double, N> components;

    void Clear()
    {
        components.fill(0);
    }

    void AddWithWeight(const Value &other, double weight)
    {
        for (int i = 0; i < N; i++) {
            components[i] += weight * other.components[i];
        }
    }
};

const Far::TopologyRefiner &refiner_of(const RefinedCage *refined)
{
    return *static_cast<const Far::TopologyRefiner *>(refined->refiner);
}

const int *as_indices(const uint32_t *numbers)
{
    return reinterpret_cast<const int *>(numbers);
}

Options options_of(const Cage &cage)
{
    static const Options::FVarLinearInterpolation rules[] = {
        Options::FVAR_LINEAR_BOUNDARIES,    Options::FVAR_LINEAR_NONE,
        Options::FVAR_LINEAR_CORNERS_ONLY,  Options::FVAR_LINEAR_CORNERS_PLUS1,
        Options::FVAR_LINEAR_CORNERS_PLUS2, Options::FVAR_LINEAR_ALL};
    Options options;
    options.SetFVarLinearInterpolation(rules[cage.uv_smoothing]);
    options.SetVtxBoundaryInterpolation(cage.rounds_corners
                                            ? Options::VTX_BOUNDARY_EDGE_ONLY
                                            : Options::VTX_BOUNDARY_EDGE_AND_CORNER);
    return options;
}

Far::TopologyRefiner *create_refiner(const Cage &cage)
{
    std::vector<Far::TopologyDescriptor::FVarChannel> maps(cage.map_count);
    for (size_t i = 0; i < maps.size(); i++) {
        maps[i].numValues = static_cast<int>(cage.corner_count);
        maps[i].valueIndices = as_indices(cage.shared_corners + i * cage.corner_count);
    }
    std::vector<int> vertices(cage.vertex_sharpness ? cage.vertex_count : 0);
    for (size_t i = 0; i < vertices.size(); i++) {
        vertices[i] = static_cast<int>(i);
    }
    Far::TopologyDescriptor topology;
    topology.numVertices = static_cast<int>(cage.vertex_count);
    topology.numFaces = static_cast<int>(cage.face_count);
    topology.numVertsPerFace = as_indices(cage.face_sizes);
    topology.vertIndicesPerFace = as_indices(cage.corners);
    topology.numCreases = static_cast<int>(cage.crease_count);
    topology.creaseVertexIndexPairs = as_indices(cage.crease_edges);
    topology.creaseWeights = cage.crease_sharpness;
    topology.numCorners = static_cast<int>(vertices.size());
    topology.cornerVertexIndices = vertices.data();
    topology.cornerWeights = cage.vertex_sharpness;
    topology.numFVarChannels = static_cast<int>(maps.size());
    topology.fvarChannels = maps.data();
    using Factory = Far::TopologyRefinerFactory<Far::TopologyDescriptor>;
    const auto scheme =
        cage.is_curved ? OpenSubdiv::Sdc::SCHEME_CATMARK : OpenSubdiv::Sdc::SCHEME_BILINEAR;
    return Factory::Create(topology, Factory::Options(scheme, options_of(cage)));
}

/* The values of the refiner's last level, at the limit where that is taken. */
template <int N>
std::vector<Value<N>> refine_values(const Far::TopologyRefiner &refiner, Interpolation kind,
                                    int map, const float *from)
{
    auto count = [&](int level) {
        const Far::TopologyLevel &topology = refiner.GetLevel(level);
        return kind == INTERPOLATE_MAP ? topology.GetNumFVarValues(map) : topology.GetNumVertices();
    };
    std::vector<Value<N>> values(count(0));
    for (Value<N> &value : values) {
        std::copy_n(from, N, value.components.begin());
        from += N;
    }
    const Far::PrimvarRefinerReal<double> primvars(refiner);
    for (int level = 1; level <= refiner.GetMaxLevel(); level++) {
        std::vector<Value<N>> finer(count(level));
        if (kind == INTERPOLATE_MAP) {
            primvars.InterpolateFaceVarying(level, values, finer, map);
        } else if (kind == INTERPOLATE_SMOOTH) {
            primvars.Interpolate(level, values, finer);
        } else {
            primvars.InterpolateVarying(level, values, finer);
        }
        values.swap(finer);
    }
    if (kind == INTERPOLATE_LINEAR || refiner.GetMaxLevel() > LAST_LEVEL_WITH_LIMIT) {
        return values;
    }
    std::vector<Value<N>> limits(values.size());
    Value<N> *target = limits.data();
    if (kind == INTERPOLATE_MAP) {
        primvars.LimitFaceVarying(values, target, map);
    } else {
        primvars.Limit(values, target);
    }
    return limits;
}

template <int N>
void interpolate(const RefinedCage *refined, Interpolation kind, int map, const float *from,
                 float *to)
{
    const Far::TopologyRefiner &refiner = refiner_of(refined);
    const std::vector<Value<N>> values = refine_values<N>(refiner, kind, map, from);
    auto emit = [&](size_t index) { to = std::copy_n(values[index].components.begin(), N, to); };
    if (kind != INTERPOLATE_MAP) {
        /* A level's vertices begin with those of the level before. */
        for (size_t vertex = 0; vertex < refined->vertex_count; vertex++) {
            emit(vertex);
        }
        return;
    }
    const Far::TopologyLevel &last = refiner.GetLevel(refiner.GetMaxLevel());
    for (int face = 0; face < last.GetNumFaces(); face++) {
        for (int corner = 0; corner < 4; corner++) {
            /* For level 0, each quad of level 1 gives the one corner that it has of the cage. */
            if (refined->levels ||
                last.GetFaceVertices(face)[corner] < refiner.GetLevel(0).GetNumVertices()) {
                emit(last.GetFaceFVarValues(face, map)[corner]);
            }
        }
    }
}

} // namespace

bool refined_cage_open(RefinedCage *refined, const Cage *cage, int levels, bool *lacks_memory)
{
    *refined = RefinedCage{nullptr, levels, 0, 0};
    try {
        static std::once_flag silenced;
        std::call_once(silenced, [] {
            Far::SetErrorCallback([](Far::ErrorType, const char *) {});
            Far::SetWarningCallback([](const char *) {});
        });
        Far::TopologyRefiner *refiner = create_refiner(*cage);
        if (!refiner) {
            return false;
        }
        refined->refiner = refiner;
        /* The limit's weights hold only among quads, so there is always one level. */
        Far::TopologyRefiner::UniformOptions options(std::max(levels, 1));
        options.fullTopologyInLastLevel = levels <= LAST_LEVEL_WITH_LIMIT;
        refiner->RefineUniform(options);
        refined->vertex_count = refiner->GetLevel(levels).GetNumVertices();
        refined->face_count = refiner->GetLevel(levels).GetNumFaces();
        return true;
    } catch (const std::exception &) {
        *lacks_memory = true;
        return false;
    }
}

void refined_cage_close(RefinedCage *refined)
{
    delete static_cast<Far::TopologyRefiner *>(refined->refiner);
    refined->refiner = nullptr;
}

void refined_cage_faces(const RefinedCage *refined, uint32_t *corners, uint32_t *parents)
{
    const Far::TopologyRefiner &refiner = refiner_of(refined);
    const Far::TopologyLevel &last = refiner.GetLevel(refined->levels);
    for (int face = 0; face < last.GetNumFaces(); face++) {
        corners = std::copy_n(last.GetFaceVertices(face).begin(), 4, corners);
        int parent = face;
        for (int level = refined->levels; level > 0; level--) {
            parent = refiner.GetLevel(level).GetFaceParentFace(parent);
        }
        parents[face] = parent;
    }
}

void refined_cage_mark_creases(const RefinedCage *refined, float mark, float *vertices)
{
    using OpenSubdiv::Sdc::Crease;
    const Far::TopologyRefiner &refiner = refiner_of(refined);
    for (int vertex = 0; vertex < refiner.GetLevel(0).GetNumVertices(); vertex++) {
        if (Crease::IsInfinite(refiner.GetLevel(0).GetVertexSharpness(vertex))) {
            vertices[vertex] = mark;
        }
    }
    /* The last level may have no edges, so each level marks the middles of its own. */
    for (int level = 0; level < std::max(refined->levels, 1); level++) {
        const Far::TopologyLevel &topology = refiner.GetLevel(level);
        for (int edge = 0; edge < topology.GetNumEdges(); edge++) {
            if (!Crease::IsInfinite(topology.GetEdgeSharpness(edge)) ||
                topology.GetEdgeFaces(edge).size() < 2) {
                continue;
            }
            for (const int end : topology.GetEdgeVertices(edge)) {
                vertices[end] = mark;
            }
            if (refined->levels) {
                vertices[topology.GetEdgeChildVertex(edge)] = mark;
            }
        }
    }
}

bool refined_cage_interpolate(const RefinedCage *refined, Interpolation kind, int map,
                              int components, const float *from, float *to)
{
    static const auto by_width =
        std::array{interpolate<1>, interpolate<2>, interpolate<3>, interpolate<4>};
    try {
        by_width[components - 1](refined, kind, map, from, to);
        return true;
    } catch (const std::exception &) {
        return false;
    }
}
