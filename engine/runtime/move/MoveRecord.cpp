#include "engine/runtime/move/MoveRecord.h"

#include "engine/base/MemberCoding.h"
#include "engine/platform/File.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/StoredNames.h"

namespace redoweave {
namespace {

constexpr std::uint8_t format = 1;

std::filesystem::path fileOf(const Topology& topology, const ApplySpec& apply) {
    return moveRecordOf(topology.file, storedNameOf(*named(topology.nodes, apply.node)), storedNameOf(apply));
}

} // namespace

MoveRecord MoveRecord::of(const Topology& topology, const ApplySpec& apply) {
    try {
        const std::string record = readFile(fileOf(topology, apply));
        ByteReader in = unseal(record, format, apply.name);
        return {in.flag(), in.flag(), in.flag(), in.flag()};
    } catch (const Error&) {
        return {};
    }
}

void MoveRecord::store(const Topology& topology, const ApplySpec& apply) const {
    createPrivateFolder(fileOf(topology, apply).parent_path());
    replaceFile(fileOf(topology, apply), sealed(format, verified, prepared, cutOver, wayBack));
}

} // namespace redoweave
