/* The bridge's reading of one grid, of each type, from a stream that has passed its topology. */
#ifndef CLEAVE_VOXEL_VDB_GRIDS_H
#define CLEAVE_VOXEL_VDB_GRIDS_H

#include "voxel/visitor.h"

#include <openvdb/openvdb.h>
#include <openvdb/tools/Interpolation.h>

#include <cstring>
#include <set>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace vdb {

using openvdb::Coord;
using openvdb::CoordBBox;
using openvdb::math::Transform;

const double MAX_RESAMPLED_LEAVES = 1 << 22; /* 4 GiB of halves. */

template <class Value> void store(const Value &value, float *floats)
{
    if constexpr (openvdb::VecTraits<Value>::IsVec) {
        for (int i = 0; i < 3; i++) {
            floats[i] = float(value[i]);
        }
    } else {
        *floats = float(value);
    }
}

/* Visits the tiles, and lists the leaves in the order in which their values follow in the file. */
template <class Node>
bool visit_topology(const Node &node, const GridVisitor &visitor, std::vector<Coord> &leaves)
{
    bool ok = true;
    if constexpr (Node::LEVEL == 0) {
        leaves.push_back(node.origin());
    } else {
        for (auto tile = node.cbeginValueAll(); ok && tile; ++tile) {
            float value[GRID_MAX_COMPONENTS];
            store(*tile, value);
            ok = visitor.tile(visitor.context, tile.getCoord().data(), Node::ChildNodeType::DIM,
                              value);
        }
        for (auto child = node.cbeginChildOn(); ok && child; ++child) {
            ok = visit_topology(*child, visitor, leaves);
        }
    }
    return ok;
}

template <class Leaf> bool visit_leaf(const Leaf &leaf, const GridVisitor &visitor)
{
    constexpr int components = openvdb::VecTraits<typename Leaf::ValueType>::Size;
    float values[GRID_LEAF_VOXELS * components];
    for (openvdb::Index i = 0; i < GRID_LEAF_VOXELS; i++) { /* OpenVDB has z the fastest. */
        store(leaf.getValue(i), values + size_t((i & 7) << 6 | (i & 56) | i >> 6) * components);
    }
    return visitor.leaf(visitor.context, leaf.origin().data(), values);
}

template <class Grid>
bool begin_visit(const Grid &grid, const Transform &lattice, const CoordBBox &box, size_t leaves,
                 const GridVisitor &visitor)
{
    const openvdb::Mat4d map = lattice.baseMap()->getAffineMap()->getMat4();
    GridHeader header = {};
    for (int i = 0; i < 12; i++) {
        header.to_object[i / 4][i % 4] = map(i % 4, i / 4);
    }
    store(grid.background(), header.background);
    std::memcpy(header.low, box.min().data(), sizeof header.low);
    std::memcpy(header.high, box.max().data(), sizeof header.high);
    header.leaf_count = leaves;
    header.components = openvdb::VecTraits<typename Grid::ValueType>::Size;
    header.is_level_set = grid.getGridClass() == openvdb::GRID_LEVEL_SET;
    return visitor.begin(visitor.context, &header);
}

/* OpenVDB's nodes take an eighth as much as the voxels will, so they are freed first. The root
 * stays, as the stream points to its background. */
template <class Grid>
bool read_linear(openvdb::GridBase &base, std::istream &in, const GridVisitor &visitor)
{
    auto &grid = static_cast<Grid &>(base);
    std::vector<Coord> leaves;
    bool ok = begin_visit(grid, grid.transform(), grid.evalActiveVoxelBoundingBox(),
                          grid.tree().leafCount(), visitor) &&
              (!visitor.leaf || visit_topology(grid.tree().root(), visitor, leaves));
    grid.tree().root().clear();
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    for (size_t i = 0; ok && i < leaves.size(); i++) {
        typename Grid::TreeType::LeafNodeType leaf(leaves[i]);
        leaf.readBuffers(in, grid.saveFloatAsHalf());
        ok = visit_leaf(leaf, visitor);
    }
    return ok;
}

/* The lattice that a grid in a frustum's shape is resampled to, and the leaves that it needs. Its
 * voxels are the frustum's own in the middle of the active ones. */
class Resampling {
  public:
    Transform::Ptr lattice;
    std::set<Coord> leaves;

    Resampling(const Transform &from, const CoordBBox &active) : frustum(from)
    {
        const openvdb::Vec3d middle = active.empty() ? openvdb::Vec3d(0) : active.getCenter();
        openvdb::Mat4d map = openvdb::Mat4d::identity();
        map.setTranslation(frustum.indexToWorld(middle));
        for (int axis = 0; axis < 3; axis++) {
            const openvdb::Vec3d next = middle + openvdb::Mat3d::identity().row(axis);
            const openvdb::Vec3d side = frustum.indexToWorld(next) - map.getTranslation();
            map.setRow(axis, {side.x(), side.y(), side.z(), 0});
        }
        lattice = Transform::createLinearTransform(map);
    }

    /* The lattice's voxels that some of the frustum's have a part in. */
    CoordBBox reach(const CoordBBox &voxels) const
    {
        const openvdb::BBoxd filtered(voxels.min().asVec3d() - 1, voxels.max().asVec3d() + 1);
        const openvdb::BBoxd box = lattice->worldToIndex(frustum.indexToWorld(filtered));
        if (!(box.min().length() + box.max().length() < 1 << 30)) {
            throw std::runtime_error("its frustum is flat, huge or not a number");
        }
        return {Coord::ceil(box.min()), Coord::floor(box.max())};
    }

    void check_room(double more_leaves) const
    {
        if (double(leaves.size()) + more_leaves > MAX_RESAMPLED_LEAVES) {
            throw std::runtime_error("it is a frustum, and too large to be resampled to a box");
        }
    }

    void cover(const CoordBBox &voxels)
    {
        const CoordBBox box = reach(voxels);
        const CoordBBox cubes(box.min() >> 3, box.max() >> 3);
        check_room(cubes.dim().asVec3d().product());
        for (auto cube = cubes.beginZYX(); cube; ++cube) {
            leaves.insert(*cube << 3);
        }
    }

  private:
    const Transform &frustum;
};

template <class Grid>
bool read_frustum(openvdb::GridBase &base, std::istream &in, const GridVisitor &visitor)
{
    auto &grid = static_cast<Grid &>(base);
    const CoordBBox active = grid.evalActiveVoxelBoundingBox();
    Resampling even(grid.transform(), active);
    even.check_room(double(grid.activeVoxelCount()) / GRID_LEAF_VOXELS);
    auto tile = grid.tree().cbeginValueAll();
    for (tile.setMaxDepth(decltype(tile)::LEAF_DEPTH - 1); tile; ++tile) {
        if (*tile != grid.background()) {
            even.cover(tile.getBoundingBox());
        }
    }
    for (auto leaf = grid.tree().cbeginLeaf(); leaf; ++leaf) {
        even.cover(leaf->getNodeBoundingBox());
    }
    bool ok = begin_visit(grid, *even.lattice, active.empty() ? active : even.reach(active),
                          even.leaves.size(), visitor);
    if (!ok || !visitor.leaf) {
        return ok;
    }
    grid.readBuffers(in);
    const auto voxels = grid.getConstUnsafeAccessor();
    for (auto origin = even.leaves.begin(); ok && origin != even.leaves.end(); ++origin) {
        typename Grid::TreeType::LeafNodeType leaf(*origin);
        for (openvdb::Index i = 0; i < GRID_LEAF_VOXELS; i++) {
            const openvdb::Vec3d place = even.lattice->indexToWorld(leaf.offsetToGlobalCoord(i));
            leaf.setValueOnly(i,
                              openvdb::tools::BoxSampler::sample(voxels, grid.worldToIndex(place)));
        }
        ok = visit_leaf(leaf, visitor);
    }
    return ok;
}

struct GridType {
    const char *name;
    int components;
    decltype(&read_linear<openvdb::FloatGrid>) read, read_frustum = nullptr;
};

const GridType TYPES[] = {
    {"Tree_float_5_4_3", 1, read_linear<openvdb::FloatGrid>, read_frustum<openvdb::FloatGrid>},
    {"Tree_double_5_4_3", 1, read_linear<openvdb::DoubleGrid>},
    {"Tree_int32_5_4_3", 1, read_linear<openvdb::Int32Grid>},
    {"Tree_int64_5_4_3", 1, read_linear<openvdb::Int64Grid>},
    {"Tree_bool_5_4_3", 1, read_linear<openvdb::BoolGrid>},
    {"Tree_mask_5_4_3", 1, read_linear<openvdb::MaskGrid>},
#if OPENVDB_LIBRARY_MAJOR_VERSION_NUMBER >= 13
    {"Tree_half_5_4_3", 1, read_linear<openvdb::HalfGrid>},
#endif
    {"Tree_vec3s_5_4_3", 3, read_linear<openvdb::Vec3SGrid>, read_frustum<openvdb::Vec3SGrid>},
    {"Tree_vec3d_5_4_3", 3, read_linear<openvdb::Vec3DGrid>},
    {"Tree_vec3i_5_4_3", 3, read_linear<openvdb::Vec3IGrid>}};

} // namespace vdb

#endif
