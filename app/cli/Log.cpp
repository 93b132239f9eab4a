#include "app/cli/Commands.h"
#include "app/cli/Json.h"
#include "app/cli/Loading.h"
#include "app/cli/Output.h"
#include "engine/runtime/Session.h"

#include <fmt/chrono.h>

#include <cstdio>
#include <utility>

namespace redoweave::cli {
namespace {

/// The SQL has control characters only inside names. A terminal gets them escaped, and a pipe gets what runs.
void saySql(const std::string& line) {
    if (outputIsTerminal()) {
        say(line);
    } else {
        std::fputs((line + "\n").c_str(), stdout);
    }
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
    for (std::optional<Scn> end; !end || request.from.scn < *end;) {
        // A client for each page, so that a slow reader does not keep an engine from starting.
        const LogPage page = reachTopology(*topology)->ask(request);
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
            saySql(entry.redo + ";");
            if (entry.undo) {
                say("-- undo: " + *entry.undo + ";");
            }
        }
    }
    return Exit::Done;
}

} // namespace redoweave::cli
