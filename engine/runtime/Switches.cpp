#include "engine/runtime/Switches.h"

#include "engine/support/Bytes.h"
#include "engine/support/Error.h"
#include "engine/support/File.h"
#include "engine/support/notices/Replication.h"
#include "engine/support/notices/Storage.h"

namespace redoweave {
namespace {

constexpr std::uint8_t switchesFormat = 1;

} // namespace

Switches::Switches(const std::filesystem::path& stateFolder) : m_file(stateFolder / "switches.dat") {
    if (std::error_code ignored; !std::filesystem::exists(m_file, ignored)) {
        return;
    }
    const std::string record = readFile(m_file);
    try {
        for (ByteReader in = unseal(record, switchesFormat, m_file.string()); !in.atEnd();) {
            const std::string element(in.text());
            m_switches[element] = in.flag();
        }
    } catch (const Error& error) {
        throw notices::dataDamaged.matches(error.notice()) ? Error(notices::switchesDamaged(m_file)) : error;
    }
}

bool Switches::get(const std::string& element, bool atFirst) const {
    const auto found = m_switches.find(element);
    return found != m_switches.end() ? found->second : atFirst;
}

void Switches::store(std::map<std::string, bool> switches) {
    if (switches == m_switches) {
        return;
    }
    ByteWriter out = beginSealed(switchesFormat);
    for (const auto& [element, enabled] : switches) {
        out.text(element);
        out.byte(enabled ? 1 : 0);
    }
    createPrivateFolder(m_file.parent_path());
    replaceFile(m_file, seal(std::move(out)));
    m_switches = std::move(switches);
}

} // namespace redoweave
