#include "app/cli/Subcommand.h"
#include "app/cli/output/Json.h"
#include "engine/platform/StandardStreams.h"

#include <cstdio>
#include <utility>

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::string capture;
    std::string table;
    std::string supplemental = "all";
    bool json = false;

    std::vector<Option> options{option::element("CAPTURE", capture),
                                {"--table", &table, "Only this table's", "TABLE"},
                                {"--supplemental", &supplemental, "Which old values to show (all)", "none|key|all",
                                 std::vector<std::string>{"none", "key", "all"}},
                                option::json(json)};
};

/// Values are written without control characters, but SQL has no escapes for those in a name. So only a file gets such
/// a statement as it runs. Returns whether it was printed that way.
bool saySql(const std::string& line) {
    if (outputIsFile()) {
        std::fputs((line + "\n").c_str(), stdout);
        return true;
    }
    say(line);
    return printable(line) == line;
}

Exit log(const Arguments& arguments, const Topology& topology) {
    command::ReadLog request{arguments.capture, {}, arguments.table, LogLevel::All};
    if (arguments.supplemental != "all") {
        request.level = arguments.supplemental == "key" ? LogLevel::Key : LogLevel::None;
    }
    Scn shown = 0;
    bool warned = false;
    for (std::optional<Scn> end; !end || request.from.scn < *end;) {
        // A client for each page, so that a slow reader does not keep an engine from starting.
        const LogPage page = attachOrOpenState(topology)->ask(request);
        end = std::min(end.value_or(page.end), page.end);
        request.from = page.next;
        for (const LogEntry& entry : page.entries) {
            if (arguments.json) {
                say(jsonOf(entry));
                continue;
            }
            if (std::exchange(shown, entry.scn) != entry.scn) {
                say(fmt::format("-- SCN {}, {}", entry.scn, stampOf(entry.time)));
            }
            if (!saySql(entry.redo + ";") && !std::exchange(warned, true)) {
                complain("warning: Control characters in names are shown as escapes, so those statements do not run as "
                         "they are. Redirect the output to a file to get them exactly.");
            }
            if (entry.undo) {
                say("-- undo: " + *entry.undo + ";");
            }
        }
    }
    return Exit::Done;
}

const Subcommand
    subcommand({70, "log", "Show captured changes as redo and undo SQL", "shop.toml shop_capture --table orders"}, log);

} // namespace
} // namespace redoweave::cli
