/* Reads .vdb files with OpenVDB, a leaf at a time. Its io::File would hold a whole grid in memory,
 * print warnings, and read on past the end of a file that is cut off, so the short table of
 * contents is read here. */
#include "voxel/vdb_bridge.h"

#include "base/bridge.h"
#include "voxel/vdb_grids.h"

#include <openvdb/openvdb.h>

#include <cstdio>
#include <istream>

namespace {

namespace io = openvdb::io;
using vdb::GridType;

const char *const DAMAGED = "the file is cut off or damaged";
const uint32_t OLDEST_VERSION = 222; /* OpenVDB 1.0 */

/* Refuses a read that passes the end before any of it is stored, since its length is then a damaged
 * number. Small reads come from a buffer. */
class FileBuffer : public std::streambuf {
  public:
    explicit FileBuffer(const VdbFile &source) : file(source), bytes(1 << 16) {}

  private:
    const VdbFile &file;
    std::vector<char> bytes;
    uint64_t next = 0; /* The offset that follows the buffer. */

    uint64_t position() const
    {
        return next - uint64_t(egptr() - gptr());
    }

    int_type underflow() override
    {
        const size_t count = std::min<uint64_t>(bytes.size(), file.size - next);
        if (!count || !file.read(file.handle, next, bytes.data(), count)) {
            return traits_type::eof();
        }
        next += count;
        setg(bytes.data(), bytes.data(), bytes.data() + count);
        return traits_type::to_int_type(bytes[0]);
    }

    std::streamsize xsgetn(char *to, std::streamsize count) override
    {
        return uint64_t(count) > file.size - position() ? 0 : std::streambuf::xsgetn(to, count);
    }

    pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode) override
    {
        const uint64_t target = (from == std::ios::cur ? position() : 0) + uint64_t(offset);
        if (target > file.size) {
            return {off_type(-1)};
        }
        if (target != position()) {
            next = target;
            setg(nullptr, nullptr, nullptr);
        }
        return {off_type(target)};
    }

    pos_type seekpos(pos_type target, std::ios::openmode mode) override
    {
        return seekoff(off_type(target), std::ios::beg, mode);
    }
};

/* A line of the table of contents. An instance has the tree of its `parent`. */
struct Entry {
    std::string name, unique_name, type_name, parent;
    const GridType *type;
    bool is_half;
    std::streamoff start;
};

class Archive {
  public:
    std::vector<Entry> entries;

    explicit Archive(const VdbFile &file) : size(file.size), buffer(file), in(&buffer)
    {
        in.exceptions(std::ios::failbit | std::ios::badbit);
        if (size < sizeof(int64_t) || number<int64_t>() != openvdb::OPENVDB_MAGIC) {
            throw std::runtime_error("this is not an OpenVDB file");
        }
        const auto version = number<uint32_t>();
        if (version < OLDEST_VERSION) {
            throw std::runtime_error("its format is older than OpenVDB 1.0");
        }
        const auto major = number<uint32_t>();
        io::setVersion(in, openvdb::VersionId(major, number<uint32_t>()), version);
        const bool has_offsets = number<char>();
        in.seekg(36, std::ios::cur); /* A UUID. */
        openvdb::MetaMap().readMeta(in);
        for (auto left = number<uint32_t>(); left; left--) {
            read_entry(has_offsets);
        }
    }

    bool read(const char *name, const GridVisitor &visitor)
    {
        const Entry &entry = find(&Entry::name, name);
        const Entry &owner = entry.parent.empty() ? entry : find(&Entry::unique_name, entry.parent);
        const openvdb::GridBase::Ptr placed = open(entry);
        const openvdb::GridBase::Ptr grid = open(owner);
        const bool is_linear = placed->transform().isLinear();
        if (!owner.type || !(is_linear || owner.type->read_frustum)) {
            throw std::runtime_error((is_linear ? "its type is " : "it is a frustum of type ") +
                                     owner.type_name);
        }
        grid->readTopology(in);
        grid->setTransform(placed->transformPtr());
        grid->setGridClass(placed->getGridClass());
        return (is_linear ? owner.type->read : owner.type->read_frustum)(*grid, in, visitor);
    }

  private:
    uint64_t size;
    FileBuffer buffer;
    std::istream in;

    template <class Number> Number number()
    {
        Number value = 0;
        in.read(reinterpret_cast<char *>(&value), sizeof value);
        return value;
    }

    std::string text()
    {
        std::string letters(std::min<uint64_t>(number<uint32_t>(), size), ' ');
        in.read(letters.data(), std::streamsize(letters.size()));
        return letters;
    }

    const Entry &find(std::string Entry::*key, const std::string &name) const
    {
        for (const Entry &entry : entries) {
            if (entry.*key == name) {
                return entry;
            }
        }
        throw std::runtime_error("the file has no such grid");
    }

    /* Leaves the stream at the grid's topology. */
    openvdb::GridBase::Ptr open(const Entry &entry)
    {
        openvdb::GridBase::Ptr grid = openvdb::GridBase::createGrid(entry.type_name);
        in.seekg(entry.start);
        io::setDataCompression(in, number<uint32_t>());
        grid->readMeta(in);
        grid->setSaveFloatAsHalf(entry.is_half);
        grid->readTransform(in);
        return grid;
    }

    void read_entry(bool has_offsets)
    {
        Entry entry = {};
        entry.unique_name = text();
        entry.name = entry.unique_name.substr(0, entry.unique_name.find('\x1e'));
        const std::string type = text();
        entry.type_name = type.substr(0, type.find("_HalfFloat"));
        entry.is_half = entry.type_name != type;
        entry.parent = text();
        in.seekg(2 * sizeof(int64_t), std::ios::cur);
        const auto end = number<int64_t>();
        entry.start = in.tellg();
        for (const GridType &known : vdb::TYPES) {
            entry.type = entry.type_name == known.name ? &known : entry.type;
        }
        entries.push_back(entry);
        if (has_offsets) {
            in.seekg(end < entry.start ? -1 : end);
        } else if (const openvdb::GridBase::Ptr grid = open(entry); entry.parent.empty()) {
            if (!entry.type) { /* In a stream, the way to the next grid is through this one. */
                throw std::runtime_error("it is a stream with a grid of type " + type);
            }
            grid->readTopology(in);
            grid->readBuffers(in);
        }
    }
};

template <class Work> bool with_archive(VdbFile *file, Work work)
{
    try {
        openvdb::initialize();
        Archive archive(*file);
        return work(archive);
    } catch (const std::ios::failure &) {
        (void)std::snprintf(file->problem, sizeof file->problem, "%s", DAMAGED);
    } catch (const std::runtime_error &ours) {
        (void)std::snprintf(file->problem, sizeof file->problem, "%s", ours.what());
    } catch (const std::exception &theirs) {
        (void)std::snprintf(file->problem, sizeof file->problem, "%s (%s)", DAMAGED, theirs.what());
    }
    return false;
}

bool list_grids(VdbFile *file, VdbListener listener, void *context)
{
    return with_archive(file, [&](const Archive &archive) {
        bool ok = true;
        for (const Entry &entry : archive.entries) {
            ok = ok && listener(context, entry.name.c_str(), entry.type_name.c_str(),
                                entry.type ? entry.type->components : 0);
        }
        return ok;
    });
}

bool read_grid(VdbFile *file, const char *name, const GridVisitor *visitor)
{
    return with_archive(file, [&](Archive &archive) { return archive.read(name, *visitor); });
}

} // namespace

BRIDGE_TABLE(VdbBridge) = {list_grids, read_grid};
