#include "app/cli/Usage.h"

#include "engine/spi/Backend.h"
#include "engine/topology/Spelling.h"

#include <fmt/core.h>

#include <array>

namespace redoweave::cli {
namespace {

constexpr const char* page = R"(.TH REDOWEAVE-CLI 1 "" "Redoweave {version}"
.nh
.ad l
.SH NAME
redoweave\-cli \- replicate {backends} databases without a display
.SH SYNOPSIS
.B redoweave\-cli
.I SUBCOMMAND FILE
.RI [ ARGUMENT ...]
.br
.B redoweave\-cli
.RI [ SUBCOMMAND ]
.B \-\-help
.br
.B redoweave\-cli \-\-version
.SH DESCRIPTION
{purpose}
.PP
.I FILE
is a topology: a TOML file that names the databases and the ways between them.
A subcommand talks to the engine that runs it, whether that is in
.B run
or in the window.
Where none runs, it works on the stored state.
.SH SUBCOMMANDS
{commands}.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
It ran and met a problem, such as a time-out, queued errors or another engine.
.TP
.B 2
The usage, the topology, a name or the input is wrong.
Nothing was changed.
.SH FILES
.TP
.IB NAME .state/
The queues, switches and history of
.IB NAME .toml\fR,
beside it.
.SH SEE ALSO
.BR redoweave (1),
and the manual in
.I share/doc/redoweave/
under the installation's prefix, which is
.I /usr
for the package.
)";

/// For one line of text, which may stand at the start of a line or in a macro's argument.
std::string escaped(std::string_view text) {
    std::string roff = "\\&";
    for (const char c : text) {
        const std::size_t special = std::string_view("\\-'\"").find(c);
        roff += special == std::string_view::npos ? std::string(1, c)
                                                  : std::array{"\\e", "\\-", "\\(aq", "\\(dq"}.at(special);
    }
    return roff;
}

std::string spellingOf(const Parameter& parameter) {
    const std::string value = "\\fI" + escaped(parameter.value) + "\\fR" + (parameter.repeats ? "..." : "");
    return parameter.isOption()
               ? "\\fB" + escaped(parameter.name) + "\\fR" + (parameter.value.empty() ? "" : "\\ " + value)
               : value;
}

std::string sectionOf(const Usage& command) {
    std::string arguments;
    std::string options;
    std::string list;
    for (const Parameter& parameter : command.parameters) {
        if (parameter.name != "--help") {
            const std::string spelling = spellingOf(parameter);
            (parameter.isOption() ? options : arguments) += parameter.required ? " " + spelling : " [" + spelling + "]";
            list += parameter.name == "FILE" ? "" : fmt::format(".TP\n{}\n{}.\n", spelling, escaped(parameter.purpose));
        }
    }
    return fmt::format(".SS {0}\n\\fB{0}\\fR{1}{2}\n.PP\n{3}.\n{4}.PP\nExample: \\fB{5}\\fR\n", escaped(command.name),
                       arguments, options, escaped(command.purpose), list, escaped(command.example));
}

} // namespace

std::string manPageOf(const Usage& program) {
    std::string commands;
    for (const Usage& command : program.commands) {
        commands += sectionOf(command);
    }
    return fmt::format(page, fmt::arg("backends", joined(backendLabels(), " and ")),
                       fmt::arg("version", REDOWEAVE_VERSION), fmt::arg("purpose", escaped(program.purpose)),
                       fmt::arg("commands", commands));
}

} // namespace redoweave::cli
