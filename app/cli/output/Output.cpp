#include "app/cli/output/Output.h"

#include "engine/model/ValueText.h"
#include "engine/platform/StandardStreams.h"
#include "engine/topology/file/Encoding.h"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <ctime>
#include <utility>

namespace redoweave::cli {
namespace {

bool progressLineShown = false;

/// The columns that text takes on a terminal, where a Chinese character has two.
std::size_t widthOf(const std::string& text) {
    const std::size_t room = text.size() + 1;
    return fmt::formatted_size("{:.<{}}", "", room) + text.size() - fmt::formatted_size("{:.<{}}", text, room);
}

/// A reader that has gone away is no reason to stop replicating, so failures are ignored.
void put(std::FILE* stream, const std::string& text) {
    if (std::exchange(progressLineShown, false)) {
        std::fputs("\r\x1b[K", stdout);
        std::fflush(stdout);
    }
    std::fputs(text.c_str(), stream);
    std::fflush(stream);
}

/// `escape` is the format in which a control character of ASCII is written.
std::string withControlsEscaped(std::string_view raw, const char* escape) {
    const std::string text = repairedUtf8(raw);
    std::string shown;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        if (byte < ' ' || byte == 0x7f) {
            shown += fmt::format(fmt::runtime(escape), byte);
        } else if (byte == 0xc2 && static_cast<unsigned char>(text[i + 1]) < 0xa0) { // U+0080 to U+009F
            shown += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[++i]));
        } else {
            shown += text[i];
        }
    }
    return shown;
}

} // namespace

std::string printable(std::string_view text) {
    return withControlsEscaped(text, "\\x{:02x}");
}

std::string printableJson(std::string_view line) {
    return withControlsEscaped(line, "\\u{:04x}");
}

void say(std::string_view line) {
    put(stdout, printable(line) + "\n");
}

void complain(std::string_view line) {
    put(stderr, printable(line) + "\n");
}

void showProgressLine(std::string_view line) {
    // A line that wrapped could not be erased.
    const std::size_t columns = terminalColumns();
    std::string shown = printable(line);
    while (widthOf(shown) >= columns) {
        shown.resize(validUtf8Length(std::string_view(shown).substr(0, shown.size() - 1)));
    }
    put(stdout, shown);
    progressLineShown = !shown.empty();
}

void sayTable(const std::vector<std::vector<std::string>>& rows, std::size_t textColumns) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], widthOf(printable(row[i])));
        }
    }
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string cell = printable(row[i]);
            const std::string padding(widths[i] - widthOf(cell), ' ');
            line.append(i < textColumns ? cell + padding : padding + cell).append("  ");
        }
        say(line.substr(0, line.find_last_not_of(' ') + 1));
    }
}

std::string worded(const Notice& notice) {
    return (notice.element.empty() ? "" : notice.element + ": ") + describe(notice);
}

std::string stampOf(Time time) {
    const std::time_t whole = std::chrono::system_clock::to_time_t(time);
    std::tm local{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%F %T", ::localtime_r(&whole, &local))};
}

std::string roughSize(std::uint64_t bytes) {
    constexpr std::array units{"B", "KB", "MB", "GB", "TB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < units.size(); ++unit) {
        amount /= 1024;
    }
    return fmt::format("{:.{}f} {}", amount, unit == 0 ? 0 : 1, units.at(unit));
}

std::string roughTime(double seconds) {
    if (seconds < 120) {
        return fmt::format("{:.1f} s", seconds);
    }
    if (seconds >= 3 * 86400) {
        return fmt::format("{:.1f} d", seconds / 86400);
    }
    return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

} // namespace redoweave::cli
