#include "engine/platform/File.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/Units.h"
#include "engine/topology/file/Encoding.h"
#include "engine/topology/file/Toml.h"
#include "engine/topology/file/TomlText.h"
#include "engine/topology/file/TopologyFile.h"
#include "engine/topology/file/TopologyKeys.h"
#include "engine/topology/file/TopologyPatch.h"

#include <fmt/core.h>

namespace redoweave {
namespace {

using Entries = TomlText::Entries;

template <typename Spec>
Entries changedEntries(Spec spec);

std::string written(const std::string& text) {
    return tomlString(text);
}

std::string written(bool flag) {
    return flag ? "true" : "false";
}

std::string written(std::uint64_t size) {
    return tomlString(formatSize(size));
}

std::string written(Duration duration) {
    return tomlString(formatDuration(duration));
}

std::string written(const keys::OrNever& field) {
    return field.interval ? written(*field.interval) : tomlString("never");
}

std::string written(const keys::ByteRate& field) {
    return field.bytes ? tomlString(formatRate(*field.bytes)) : std::string();
}

std::string written(const CanvasPoint& point) {
    return fmt::format("[{}, {}]", point.x, point.y);
}

/// Any struct that has keys.
template <typename Spec>
requires requires(Spec spec) {
    keys::each(spec, nullptr);
}
std::string written(const Spec& spec) {
    return inlineTable(changedEntries(spec));
}

template <typename Enum, typename = std::enable_if_t<std::is_enum_v<Enum>>>
std::string written(Enum choice) {
    return tomlString(keys::wordFor(choice));
}

std::string written(std::int64_t count) {
    return std::to_string(count);
}

std::string written(const ScheduleTime& moment) {
    return formatScheduleTime(moment);
}

std::string written(const ScheduleChoice& choice) {
    return choice.shared.empty() ? written(choice.own) : tomlString(choice.shared);
}

std::string written(const TransformStep& step);
std::string written(const ConflictHandler& handler);

template <typename T>
std::string written(const std::vector<T>& list) {
    const std::vector<std::string> items = mapEach(list, [](const T& item) { return written(item); });
    // TOML keeps an inline table on one line, and with it a rule's steps.
    const bool oneALine = list.size() > 1 && (std::is_same_v<T, Rule> || std::is_same_v<T, ConflictHandler>);
    return oneALine ? "[\n  " + joined(items, ",\n  ") + ",\n]" : "[" + joined(items) + "]";
}

template <typename T>
std::string written(const std::map<std::string, T>& byName) {
    return inlineTable(mapEach(byName, [](const auto& each) { return std::pair(each.first, written(each.second)); }));
}

std::string written(const TransformStep& step) {
    const bool several =
        step.kind == TransformStep::Kind::KeepColumns || step.kind == TransformStep::Kind::RenameColumn;
    Entries entries{{keys::wordFor(step.kind),
                     several ? written(step.names) : written(step.names.empty() ? std::string() : step.names.front())}};
    if (step.kind == TransformStep::Kind::AddColumn && !step.type.empty()) {
        entries.emplace_back("type", written(step.type));
    }
    if ((step.kind == TransformStep::Kind::AddColumn || step.kind == TransformStep::Kind::SetColumn) &&
        !step.value.empty()) {
        entries.emplace_back("value", written(step.value));
    }
    return inlineTable(entries);
}

std::string written(const ConflictHandler& handler) {
    Entries entries = changedEntries(handler);
    if (handler.method == ConflictHandler().method) {
        entries.emplace_back("method", written(handler.method));
    }
    return inlineTable(entries);
}

std::string written(const RuleList& list) {
    return list.ruleSet.empty() ? written(list.rules) : tomlString(list.ruleSet);
}

template <typename T>
std::string written(const std::optional<T>& value) {
    return value ? written(*value) : std::string();
}

/// The keys whose values are not the defaults.
template <typename Spec>
Entries changedEntries(Spec spec) {
    Spec usual;
    Entries entries;
    if (spec != usual) {
        std::map<std::string_view, std::string> defaults;
        keys::each(usual, [&](const char* key, const auto& field) { defaults[key] = written(field); });
        keys::each(spec, [&](const char* key, const auto& field) {
            if (std::string value = written(field); value != defaults[key]) {
                entries.emplace_back(key, std::move(value));
            }
        });
    }
    return entries;
}

/// Formats a topology anew. Comments are taken over from the same elements and keys of the `earlier` file, and from
/// its head where a blank line follows them.
std::string formatOver(Topology topology, const TomlText& earlier) {
    std::size_t head = 0;
    while (earlier.text()[head] == '#') {
        head = earlier.text().find('\n', head) + 1;
    }
    std::string text = earlier.text().substr(0, head > 0 && earlier.text()[head] == '\n' ? head + 1 : 0);
    text += fmt::format("{}format = {}\n", earlier.commentsAt({"format"}), keys::format);
    const auto addTable = [&](const std::string& header, const TomlPath& path, const Entries& entries) {
        text += fmt::format("\n{}[{}]\n", earlier.commentsAt(path), header);
        for (const auto& entry : entries) {
            text += fmt::format("{}{} = {}\n", earlier.commentsAt(path / entry.first), entry.first, entry.second);
        }
    };
    if (topology.bus) {
        addTable("bus", {"bus"}, changedEntries(*topology.bus));
    }
    keys::eachSection(topology, [&](const char* kind, const auto& elements) {
        for (const auto& element : elements) {
            addTable(fmt::format("{}.{}", kind, tomlKey(element.name)), {kind, element.name}, changedEntries(element));
        }
    });
    return text;
}

} // namespace

std::string formatTopology(const Topology& topology) {
    return formatOver(topology, TomlText(""));
}

std::string formatRule(const Rule& rule) {
    return written(rule);
}

void saveTopology(const Topology& topology) {
    std::error_code ignored;
    const std::string bytes = is_regular_file(topology.file, ignored) ? readFile(topology.file) : "";
    const std::string wanted = formatTopology(topology);
    if (const TopologyFile old = parseTopology(bytes, topology.file); !bytes.empty() && old.problems.empty()) {
        const std::string before = formatTopology(old.topology);
        if (before == wanted) {
            return;
        }
        // An edit counts only once it has been read back.
        const std::string edited = encodedLike(bytes, patched(decodeText(bytes), before, wanted));
        if (const TopologyFile now = parseTopology(edited, topology.file);
            now.problems.empty() && formatTopology(now.topology) == wanted) {
            replaceFile(topology.file, edited);
            return;
        }
    }
    replaceFile(topology.file, formatOver(topology, TomlText(repairedUtf8(decodeText(bytes)))));
}

} // namespace redoweave
