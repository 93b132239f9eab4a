#include "app/cli/Commands.h"
#include "app/cli/Loading.h"
#include "app/cli/output/Json.h"
#include "app/cli/output/Output.h"
#include "engine/platform/StandardStreams.h"
#include "engine/runtime/Session.h"

#include <fmt/chrono.h>

#include <cstdio>
#include <utility>

namespace redoweave::cli {
namespace {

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

} // namespace

Exit log(const Arguments& arguments) {
    const auto topology = loadStructure(arguments.file);
    if (!topology) {
        return Exit::WrongInput;
    }
    command::ReadLog request{arguments.element, {}, arguments.table, LogLevel::All};
    if (arguments.supplemental != "all") {
        request.level = arguments.supplemental == "key" ? LogLevel::Key : LogLevel::None;
    }
    Scn shown = 0;
    bool warned = false;
    for (std::optional<Scn> end; !end || request.from.scn < *end;) {
        // A client for each page, so that a slow reader does not keep an engine from starting.
        const LogPage page = attachOrOpenState(*topology)->ask(request);
        end = std::min(end.value_or(page.end), page.end);
        request.from = page.next;
        for (const LogEntry& entry : page.entries) {
            if (arguments.json) {
                say(jsonOf(entry));
                continue;
            }
            if (std::exchange(shown, entry.scn) != entry.scn) {
                const std::time_t time = std::chrono::system_clock::to_time_t(entry.time);
                say(fmt::format("-- SCN {}, {:%F %T}", entry.scn, fmt::localtime(time)));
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

} // namespace redoweave::cli
