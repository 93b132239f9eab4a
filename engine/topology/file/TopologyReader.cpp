#include "engine/base/Error.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Sites.h"
#include "engine/base/notices/Storage.h"
#include "engine/base/notices/Topology.h"
#include "engine/platform/File.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/Units.h"
#include "engine/topology/file/Toml.h"
#include "engine/topology/file/TopologyFile.h"
#include "engine/topology/file/TopologyKeys.h"

#include <cmath>
#include <span>

namespace redoweave {
namespace {

using Type = TomlValue::Type;

bool isNumber(const TomlValue& value) {
    return (value.type == Type::Integer || value.type == Type::Float) && std::isfinite(value.number);
}

bool isText(const TomlValue& value) {
    return value.type == Type::String;
}

bool isListOfText(const TomlValue& value) {
    return value.type == Type::Array && std::ranges::all_of(value.children, isText);
}

bool isTableOfText(const TomlValue& value) {
    return value.type == Type::Table && std::ranges::all_of(value.children, isText);
}

std::string shown(const TomlValue& value) {
    return value.type == Type::String ? tomlString(value.text) : value.text;
}

/// Fills a TopologyFile from a TOML tree. A wrong value is reported and leaves the default in place.
class TopologyReader {
public:
    explicit TopologyReader(TopologyFile& file) : m_file(file) {}

    void readRoot(const TomlValue& root) {
        if (const TomlValue* format = root.find("format"); format != nullptr && !acceptFormat(*format)) {
            return;
        }
        std::vector<std::string> known{"format"};
        keys::eachSection(m_file.topology, [&](const char* kind, auto& elements) {
            known.emplace_back(kind);
            if (const TomlValue* section = root.find(kind)) {
                readSection(*section, elements);
            }
        });
        known.emplace_back("bus");
        if (const TomlValue* bus = root.find("bus")) {
            m_file.lines[{{}, "bus"}] = bus->line;
            read(*bus, m_file.topology.bus);
        }
        refuseUnknown(root, known);
    }

private:
    bool acceptFormat(const TomlValue& format) {
        if (format.type != Type::Integer || format.number < 1) {
            report(format, notices::wrongChoice(format.key, shown(format), "format = " + std::to_string(keys::format)));
        } else if (format.number > keys::format) {
            report(format, notices::formatTooNew(m_file.topology.file.filename(), format.text, keys::format));
        }
        return m_file.problems.empty();
    }

    template <typename Spec>
    void readSection(const TomlValue& section, std::vector<Spec>& elements) {
        if (section.type != Type::Table) {
            report(section, notices::unnamedElement(section.key));
            return;
        }
        for (const TomlValue& table : section.children) {
            if (table.type != Type::Table) {
                report(table, notices::unnamedElement(section.key));
                return;
            }
            m_element = table.key;
            int& header = m_file.lines[{m_element, {}}];
            header = std::max(header, table.line); // Of two with one name, the later is the mistake.
            elements.emplace_back().name = table.key;
            readKeys(table, elements.back());
            m_element.clear();
        }
    }

    template <typename Spec>
    void readKeys(const TomlValue& table, Spec& spec) {
        std::vector<std::string> known;
        keys::each(spec, [&](const char* key, auto& field) {
            known.emplace_back(key);
            if (const TomlValue* value = table.find(key)) {
                if (m_key.empty()) {
                    m_file.lines[{m_element, key}] = value->line;
                }
                read(*value, field);
            }
        });
        refuseUnknown(table, known);
    }

    void refuseUnknown(const TomlValue& table, const std::vector<std::string>& known) {
        for (const TomlValue& value : table.children) {
            if (!contains(known, value.key)) {
                const auto near = nearest(value.key, known);
                report(value,
                       near ? notices::mistypedKey(value.key, *near) : notices::unknownKey(value.key, joined(known)));
            }
        }
    }

    /// Reports `complaint` about the value unless `right` is true. Returns `right`.
    bool expect(bool right, const TomlValue& value, const NoticeKind& complaint) {
        if (!right) {
            report(value, complaint(value.key, shown(value)));
        }
        return right;
    }

    void read(const TomlValue& value, std::string& field) {
        if (expect(value.type == Type::String, value, notices::textExpected)) {
            field = value.text;
        }
    }

    void read(const TomlValue& value, bool& field) {
        if (value.type == Type::Boolean) {
            field = value.text == "true";
        } else {
            report(value, notices::wrongChoice(value.key, shown(value), "true, false"));
        }
    }

    void read(const TomlValue& value, std::uint64_t& field) {
        const auto size = parseSize(value.text);
        if (expect(size.has_value(), value, notices::sizeExpected)) {
            field = *size;
        }
    }

    void read(const TomlValue& value, Duration& field) {
        const auto duration = parseDuration(value.text);
        if (expect(duration.has_value(), value, notices::durationExpected)) {
            field = *duration;
        }
    }

    void read(const TomlValue& value, const keys::OrNever& field) {
        const auto interval = parseDuration(value.text);
        if (expect(value.text == "never" || interval > Duration(), value, notices::intervalExpected)) {
            field.interval = interval;
        }
    }

    void read(const TomlValue& value, const keys::ByteRate& field) {
        const auto rate = parseRate(value.text);
        if (expect(rate >= lowestRate, value, notices::rateExpected)) {
            field.bytes = rate;
        }
    }

    void read(const TomlValue& value, CanvasPoint& field) {
        const auto& pair = value.children;
        const bool right = value.type == Type::Array && pair.size() == 2 && isNumber(pair[0]) && isNumber(pair[1]);
        if (expect(right, value, notices::positionExpected)) {
            field = {pair[0].number, pair[1].number};
        }
    }

    void readTable(const TomlValue& value, auto& spec, const NoticeKind& complaint) {
        if (expect(value.type == Type::Table, value, complaint)) {
            readKeys(value, spec);
        }
    }

    void read(const TomlValue& value, QueueLimits& field) { readTable(value, field, notices::limitsExpected); }
    void read(const TomlValue& value, BusSpec& field) { readTable(value, field, notices::busExpected); }
    void read(const TomlValue& value, Rule& rule) { readTable(value, rule, notices::rulesExpected); }

    void read(const TomlValue& value, std::map<std::string, std::vector<std::string>>& field) {
        const auto& tables = value.children;
        if (expect(value.type == Type::Table && std::ranges::all_of(tables, isListOfText), value,
                   notices::keysExpected)) {
            for (const TomlValue& table : tables) {
                field[table.key] = mapEach(table.children, &TomlValue::text);
            }
        }
    }

    void read(const TomlValue& value, std::map<std::string, std::string>& field) {
        if (expect(isTableOfText(value), value, notices::namesExpected)) {
            for (const TomlValue& entry : value.children) {
                field[entry.key] = entry.text;
            }
        }
    }

    void read(const TomlValue& value, std::map<std::string, std::map<std::string, std::string>>& field) {
        const auto& tables = value.children;
        if (expect(value.type == Type::Table && std::ranges::all_of(tables, isTableOfText), value,
                   notices::typesExpected)) {
            for (const TomlValue& table : tables) {
                read(table, field[table.key]);
            }
        }
    }

    void read(const TomlValue& value, std::int64_t& field) {
        if (expect(value.type == Type::Integer && value.number >= 0 && value.number < 1e15, value,
                   notices::countExpected)) {
            field = static_cast<std::int64_t>(value.number);
        }
    }

    void read(const TomlValue& value, ScheduleTime& field) {
        const std::optional<ScheduleTime> moment = parseScheduleTime(value.text);
        if (expect(moment.has_value(), value, notices::momentExpected)) {
            field = *moment;
        }
    }

    void read(const TomlValue& value, ScheduleChoice& field) {
        if (value.type == Type::String && !value.text.empty()) {
            field.shared = value.text;
        } else {
            readTable(value, field.own, notices::scheduleExpected);
        }
    }

    void read(const TomlValue& value, RuleList& field) {
        if (value.type == Type::String && !value.text.empty()) {
            field.ruleSet = value.text;
        } else {
            read(value, field.rules);
        }
    }

    void read(const TomlValue& value, ConflictHandler& handler) {
        if (expect(value.type == Type::Table && value.find("method") != nullptr, value, notices::handlersExpected)) {
            readKeys(value, handler);
        }
    }

    void read(const TomlValue& value, TransformStep& step) {
        if (!expect(value.type == Type::Table, value, notices::stepsExpected)) {
            return;
        }
        const auto words = keys::wordsFor(step.kind);
        const auto isVerb = [&](const char* word) { return value.find(word) != nullptr; };
        const auto verb = std::ranges::find_if(words, isVerb);
        std::vector<std::string> known(words.begin(), words.end());
        if (verb == words.end() && !value.children.empty()) {
            known.insert(known.end(), {"type", "value"});
            const std::size_t before = m_file.problems.size();
            refuseUnknown(value, known);
            expect(m_file.problems.size() > before, value, notices::stepsExpected);
        } else if (expect(std::ranges::count_if(words, isVerb) == 1, value, notices::stepsExpected)) {
            step.kind = static_cast<TransformStep::Kind>(verb - words.begin());
            readStep(value, *value.find(*verb), step);
        }
    }

    void readStep(const TomlValue& table, const TomlValue& verb, TransformStep& step) {
        if (step.kind == TransformStep::Kind::KeepColumns || step.kind == TransformStep::Kind::RenameColumn) {
            read(verb, step.names);
            expect(step.kind == TransformStep::Kind::KeepColumns || step.names.size() == 2, verb,
                   notices::pairExpected);
        } else {
            read(verb, step.names.emplace_back());
        }
        std::vector<std::string> known{verb.key};
        const auto further = [&](const char* key, std::string& field) {
            known.emplace_back(key);
            if (const TomlValue* value = table.find(key)) {
                read(*value, field);
            }
        };
        if (step.kind == TransformStep::Kind::AddColumn) {
            further("type", step.type);
        }
        if (step.kind == TransformStep::Kind::AddColumn || step.kind == TransformStep::Kind::SetColumn) {
            further("value", step.value);
        }
        refuseUnknown(table, known);
    }

    /// Reads a list. A single item may be written without brackets.
    template <typename T>
    void read(const TomlValue& value, std::vector<T>& field) {
        const bool outermost = m_key.empty();
        m_key = outermost ? value.key : m_key;
        for (const TomlValue& item : value.type == Type::Array ? std::span(value.children) : std::span(&value, 1)) {
            if (outermost) {
                m_item = static_cast<int>(field.size());
                m_file.lines[{m_element, m_key + "." + std::to_string(m_item)}] = item.line;
            }
            read(item, field.emplace_back());
        }
        if (outermost) {
            m_key.clear();
            m_item = -1;
        }
    }

    template <typename T>
    void read(const TomlValue& value, std::optional<T>& field) {
        read(value, field.emplace());
    }

    template <typename Enum, typename = std::enable_if_t<std::is_enum_v<Enum>>>
    void read(const TomlValue& value, Enum& field) {
        std::vector<std::string> allowed;
        for (const char* word : keys::wordsFor(field)) {
            if (value.text == word) {
                field = static_cast<Enum>(allowed.size());
                return;
            }
            allowed.push_back(tomlString(word));
        }
        report(value, notices::wrongChoice(value.key, shown(value), joined(allowed)));
    }

    void report(const TomlValue& value, Notice notice) {
        notice.element = m_element;
        m_file.problems.push_back(
            {Severity::Error, std::move(notice), m_key.empty() ? value.key : m_key, value.line, m_item});
    }

    TopologyFile& m_file;
    std::string m_element;
    std::string m_key; ///< The element's list that is being read, if any.
    int m_item = -1;
};

TopologyFile emptyFile(const std::filesystem::path& file) {
    std::error_code ignored;
    TopologyFile result;
    result.topology.file = std::filesystem::absolute(file, ignored);
    return result;
}

/// The file's bytes. Throws Error if the file is missing, too large, not a regular file or a SQLite database.
std::string topologyBytes(const std::filesystem::path& file) {
    constexpr std::uintmax_t largest = 4U << 20U;
    std::error_code failure;
    const auto status = std::filesystem::status(file, failure);
    if (status.type() == std::filesystem::file_type::not_found) {
        throw Error(notices::topologyMissing(file));
    }
    if (!failure && (!is_regular_file(status) || std::filesystem::file_size(file, failure) > largest)) {
        throw Error(notices::notATopology(file));
    }
    std::string bytes = readFile(file);
    if (bytes.starts_with("SQLite format 3")) {
        throw Error(notices::notATopology(file));
    }
    return bytes;
}

} // namespace

void TopologyFile::locate(Problems& found) const {
    for (Problem& problem : found) {
        auto place = lines.find({problem.notice.element, problem.key + "." + std::to_string(problem.item)});
        place = place != lines.end() ? place : lines.find({problem.notice.element, problem.key});
        place = place != lines.end() ? place : lines.find({problem.notice.element, {}});
        if (problem.line == 0 && place != lines.end()) {
            problem.line = place->second;
        }
    }
}

TopologyFile readTopology(const std::filesystem::path& file) {
    try {
        return parseTopology(topologyBytes(file), file);
    } catch (const Error& error) {
        TopologyFile result = emptyFile(file);
        result.problems.push_back({Severity::Error, error.notice()});
        return result;
    }
}

TopologyFile parseTopology(std::string_view text, const std::filesystem::path& file) {
    TopologyFile result = emptyFile(file);
    const auto parsed = parseToml(text);
    if (const auto* root = std::get_if<TomlValue>(&parsed)) {
        TopologyReader(result).readRoot(*root);
    } else {
        result.problems.push_back(std::get<Problem>(parsed));
    }
    sortByLine(result.problems);
    return result;
}

} // namespace redoweave
