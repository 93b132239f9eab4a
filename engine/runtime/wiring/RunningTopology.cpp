#include "engine/runtime/wiring/RunningTopology.h"

#include "engine/base/Error.h"
#include "engine/platform/File.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/file/TopologyFile.h"

namespace redoweave {
namespace {

std::filesystem::path placeFor(const std::filesystem::path& topologyFile) {
    return stateFolderOf(topologyFile) / "running.toml";
}

} // namespace

void publishRunning(const Topology& topology) {
    const std::filesystem::path place = placeFor(topology.file);
    std::error_code ignored;
    try {
        if (const std::string text = formatTopology(topology);
            !std::filesystem::exists(place, ignored) || readFile(place) != text) {
            replaceFile(place, text);
        }
    } catch (const Error&) {
        std::filesystem::remove(place, ignored);
    }
}

const std::optional<Topology>& RunningTopology::of(const std::filesystem::path& topologyFile) {
    std::error_code missing;
    const std::pair version(topologyFile, std::filesystem::last_write_time(placeFor(topologyFile), missing));
    if (version != m_read) {
        TopologyFile read = readTopology(placeFor(topologyFile));
        read.topology.file = topologyFile;
        m_topology = read.problems.empty() ? std::optional(std::move(read.topology)) : std::nullopt;
        m_read = version;
    }
    return m_topology;
}

} // namespace redoweave
