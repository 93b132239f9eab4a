#include "engine/topology/file/TopologyPatch.h"

#include "engine/topology/file/Toml.h"
#include "engine/topology/file/TomlText.h"

#include <map>
#include <set>

namespace redoweave {
namespace {

using Entries = TomlText::Entries;
using Form = TomlText::Form;

const std::string* valueIn(const Entries& entries, const std::string& key) {
    const auto* found = firstWhere(entries, [&](const auto& entry) { return entry.first == key; });
    return found != nullptr ? &found->second : nullptr;
}

/// An element's stored name, as a quoted TOML string.
std::string storedNameIn(const Entries& entries, const std::string& name) {
    const std::string* stored = valueIn(entries, "stored_as");
    return stored != nullptr ? *stored : tomlString(name);
}

/// The entries of an inline table, or the items of an array. Empty for any other value.
Entries partsOf(const std::string& value) {
    return value.empty() ? Entries() : TomlText("v = " + value).entriesOf({"v"});
}

std::size_t countShared(const Entries& left, const Entries& right) {
    return static_cast<std::size_t>(
        std::ranges::count_if(left, [&](const auto& entry) { return contains(right, entry); }));
}

/// For each item of `after`, its index in `before`: an equal item, else the most similar, else the one at its index.
std::vector<std::optional<std::size_t>> matchItems(const Entries& before, const Entries& after) {
    std::vector<std::optional<std::size_t>> oldIndexes(after.size());
    std::vector<bool> taken(before.size());
    const auto match = [&](const auto& likeness) {
        for (std::size_t i = 0; i < after.size(); ++i) {
            if (oldIndexes[i]) {
                continue;
            }
            std::size_t best = 0;
            for (std::size_t old = 0; old < before.size(); ++old) {
                if (const std::size_t score = taken[old] ? 0 : likeness(old, i); score > best) {
                    best = score;
                    oldIndexes[i] = old;
                }
            }
            if (oldIndexes[i]) {
                taken[*oldIndexes[i]] = true;
            }
        }
    };
    match([&](std::size_t old, std::size_t i) { return before[old].second == after[i].second ? 1U : 0U; });
    match([&](std::size_t old, std::size_t i) {
        return countShared(partsOf(before[old].second), partsOf(after[i].second));
    });
    match([&](std::size_t old, std::size_t i) { return old == i ? 1U : 0U; });
    return oldIndexes;
}

class TopologyPatcher {
public:
    TopologyPatcher(const std::string& typed, const std::string& before, const std::string& after)
        : m_typed(typed), m_before(before), m_after(after) {}

    std::string run() {
        for (const auto& [kind, value] : m_after.entriesOf({})) {
            if (m_after.formOf({kind}) == Form::Table) {
                reviseSection(kind);
            }
        }
        for (const auto& [kind, value] : m_before.entriesOf({})) {
            if (m_after.formOf({kind}) == Form::Absent) {
                reviseSection(kind);
            }
        }
        return m_typed.text();
    }

private:
    /// Unlike the other sections, [bus] is a single table.
    void reviseBus() {
        if (m_after.formOf({"bus"}) == Form::Absent) {
            m_typed.removeTable({"bus"});
        } else if (m_before.formOf({"bus"}) == Form::Absent) {
            m_typed.addTable({"bus"}, m_after.entriesOf({"bus"}), std::nullopt);
        } else {
            reviseTable({"bus"}, m_before.entriesOf({"bus"}), m_after.entriesOf({"bus"}));
        }
    }

    void reviseSection(const std::string& kind) {
        if (kind == "bus") {
            reviseBus();
            return;
        }
        const Entries old = m_before.entriesOf({kind});
        const Entries now = m_after.entriesOf({kind});
        std::set<std::string> gone;
        for (const auto& [name, value] : old) {
            if (valueIn(now, name) == nullptr) {
                gone.insert(name);
            }
        }
        std::optional<std::string> previous;
        for (const auto& [name, value] : now) {
            const Entries entries = m_after.entriesOf({kind, name});
            const std::optional<std::string> oldName =
                valueIn(old, name) != nullptr ? name : formerNameOf(kind, name, entries, gone);
            if (!oldName) {
                m_typed.addTable({kind, name}, entries, previous);
            } else {
                if (gone.erase(*oldName) > 0) {
                    m_typed.rename({kind, *oldName}, name);
                    m_newNames[tomlString(*oldName)] = tomlString(name);
                }
                reviseTable({kind, name}, m_before.entriesOf({kind, *oldName}), entries);
            }
            previous = name;
        }
        for (const std::string& name : gone) {
            m_typed.removeTable({kind, name});
        }
    }

    /// Detects a rename: finds the element in `gone` that has the same stored name, or else mostly the same keys and
    /// values, ignoring its position on the canvas.
    [[nodiscard]] std::optional<std::string> formerNameOf(const std::string& kind, const std::string& newName,
                                                          const Entries& entries,
                                                          const std::set<std::string>& gone) const {
        std::optional<std::string> best;
        std::size_t most = 0;
        for (const std::string& name : gone) {
            Entries old = m_before.entriesOf({kind, name});
            if (storedNameIn(old, name) == storedNameIn(entries, newName)) {
                return name;
            }
            for (auto& [key, value] : old) {
                value = m_newNames.contains(value) ? m_newNames.at(value) : value;
            }
            const std::size_t shared = countShared(old, entries);
            const bool onlyMoved =
                shared > 0 && valueIn(entries, "position") != nullptr && shared + 1 >= entries.size();
            if ((old == entries || onlyMoved || 2 * shared > std::max(old.size(), entries.size())) &&
                shared + 1 > most) {
                most = shared + 1;
                best = name;
            }
        }
        return best;
    }

    void reviseTable(const TomlPath& path, const Entries& before, const Entries& after) {
        for (const auto& [key, value] : after) {
            const std::string* old = valueIn(before, key);
            reviseValue(path / key, old != nullptr ? *old : "", value);
        }
        for (const auto& [key, value] : before) {
            if (valueIn(after, key) == nullptr) {
                m_typed.unset(path / key);
            }
        }
    }

    /// `before` is empty for a default value, which the user's text may still spell out.
    void reviseValue(const TomlPath& path, const std::string& before, const std::string& after) {
        if (before == after) {
            return;
        }
        const Form form = m_typed.formOf(path);
        if (form == Form::Table && after.starts_with('{') && !before.starts_with('[')) {
            reviseTable(path, partsOf(before), partsOf(after));
        } else if (form == Form::Array && after.starts_with('[')) {
            reviseArray(path, partsOf(before), after);
        } else if (form == Form::Table && after.starts_with("[{") && partsOf(before).size() == 1 &&
                   partsOf(after).size() == 1) {
            reviseValue(path, partsOf(before).front().second,
                        partsOf(after).front().second); // One item, without brackets.
        } else {
            m_typed.set(path, after);
        }
    }

    void reviseArray(const TomlPath& path, const Entries& before, const std::string& text) {
        const Entries after = partsOf(text);
        const std::vector<std::optional<std::size_t>> oldIndexes = matchItems(before, after);
        std::vector<std::variant<std::size_t, std::string>> items;
        bool inPlace = before.size() == after.size();
        for (std::size_t i = 0; i < after.size(); ++i) {
            inPlace = inPlace && oldIndexes[i] == i;
            if (oldIndexes[i]) {
                reviseValue(path / itemKey(*oldIndexes[i]), before[*oldIndexes[i]].second, after[i].second);
                items.emplace_back(*oldIndexes[i]);
            } else {
                items.emplace_back(after[i].second);
            }
        }
        if (!inPlace) {
            m_typed.arrange(path, items, text.starts_with("[\n") && before.size() < 2);
        }
    }

    TomlText m_typed;
    const TomlText m_before;
    const TomlText m_after;
    std::map<std::string, std::string> m_newNames; ///< Old to new names of renamed elements, both quoted.
};

} // namespace

std::string patched(const std::string& typed, const std::string& before, const std::string& after) {
    return TopologyPatcher(typed, before, after).run();
}

} // namespace redoweave
