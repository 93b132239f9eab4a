#pragma once

#include "engine/topology/Topology.h"

namespace redoweave {

/// The stored run-time settings of a topology: which elements are enabled or split, and when each schedule first ran.
/// Their file lies beside the nodes' folders, so that losing a node loses none of them. One thread at a time.
class Switches {
public:
    explicit Switches(const std::filesystem::path& stateFolder);

    /// Keeps the settings of this topology's elements, drops the rest, and gives new elements defaults. Writes nothing.
    void adopt(const Topology& topology, Time now);
    [[nodiscard]] bool enabled(const std::string& element) const { return m_switches.at(element).enabled; }
    [[nodiscard]] Time firstStart(const std::string& element) const { return m_switches.at(element).firstStart; }
    [[nodiscard]] bool isSplit(const std::string& propagation) const { return m_switches.at(propagation).split; }
    [[nodiscard]] std::vector<std::string> names() const { return keysOf(m_switches); }

    /// These three have written the file when they return.
    void set(const std::string& element, bool enabled) { change(element, &Switch::enabled, enabled); }
    void setSplit(const std::string& propagation, bool split) { change(propagation, &Switch::split, split); }
    void store() { store(m_switches); }

private:
    struct Switch {
        bool enabled = true;
        std::uint64_t rhythm = 0; ///< Hashes the schedule's duration and repeat. A change resets `firstStart`.
        Time firstStart;
        bool split = false;

        bool operator==(const Switch&) const = default;
    };

    void change(const std::string& element, bool Switch::*flag, bool value);
    void store(const std::map<std::string, Switch>& switches);

    std::filesystem::path m_file;
    std::map<std::string, Switch> m_switches;
    std::map<std::string, Switch> m_stored;
};

} // namespace redoweave
