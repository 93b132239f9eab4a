#include "engine/runtime/wiring/Switches.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Storage.h"
#include "engine/platform/File.h"
#include "engine/topology/RuledElements.h"

namespace redoweave {
namespace {

constexpr std::uint8_t switchesFormat = 1;

enum Flag : std::uint8_t { Enabled = 1, Split = 2 };

} // namespace

Switches::Switches(const std::filesystem::path& stateFolder) : m_file(stateFolder / "switches.dat") {
    if (std::error_code ignored; !std::filesystem::exists(m_file, ignored)) {
        return;
    }
    const std::string record = readFile(m_file);
    try {
        for (ByteReader in = unseal(record, switchesFormat, m_file.string()); !in.atEnd();) {
            const std::string element(in.text());
            const std::uint8_t flags = in.byte();
            m_switches[element] = {(flags & Enabled) != 0, in.fixed(), in.time(), (flags & Split) != 0};
        }
        m_stored = m_switches;
    } catch (const Error& error) {
        throw notices::dataDamaged.matches(error.notice()) ? Error(notices::switchesDamaged(m_file)) : error;
    }
}

void Switches::adopt(const Topology& topology, Time now) {
    std::map<std::string, Switch> kept;
    const auto keep = [&](const std::string& element, bool atFirst, const Schedule& schedule) {
        ByteWriter rhythm;
        rhythm.signedNumber(schedule.duration.value_or(Duration(0)).count());
        rhythm.signedNumber(schedule.every.value_or(Duration(0)).count());
        Switch fresh{atFirst, hashOf(rhythm.view()), now};
        if (const auto old = m_switches.find(element); old != m_switches.end()) {
            fresh.enabled = old->second.enabled;
            fresh.split = old->second.split;
            fresh.firstStart = old->second.rhythm == fresh.rhythm ? old->second.firstStart : now;
        }
        kept[element] = fresh;
    };
    // Every stage starts enabled, unless it is a propagation that says otherwise.
    forEachRuledElement(topology, [&](const std::string& name, const RuleSets& /*rules*/) { keep(name, true, {}); });
    for (const PropagationSpec& propagation : topology.propagations) {
        keep(propagation.name, propagation.enabled, propagation.schedule.own);
    }
    for (const ScheduleSpec& shared : topology.schedules) {
        keep(shared.name, shared.enabled, shared.schedule);
    }
    m_switches = std::move(kept);
}

void Switches::change(const std::string& element, bool Switch::*flag, bool value) {
    std::map<std::string, Switch> switches = m_switches;
    switches.at(element).*flag = value;
    store(switches);
    m_switches = std::move(switches);
}

void Switches::store(const std::map<std::string, Switch>& switches) {
    if (switches == m_stored) {
        return;
    }
    ByteWriter out = beginSealed(switchesFormat);
    for (const auto& [element, position] : switches) {
        out.text(element);
        out.byte(static_cast<std::uint8_t>((position.enabled ? Enabled : 0) | (position.split ? Split : 0)));
        out.fixed(position.rhythm);
        out.time(position.firstStart);
    }
    createPrivateFolder(m_file.parent_path());
    replaceFile(m_file, seal(std::move(out)));
    m_stored = switches;
}

} // namespace redoweave
