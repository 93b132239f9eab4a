#include "app/cli/Usage.h"

#include "engine/spi/Backend.h"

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

std::string spellingOf(const Option& option) {
    const std::string value = "\\fI" + escaped(option.valueName()) + "\\fR" + (option.repeats() ? "..." : "");
    return option.isPositional() ? value
                                 : "\\fB" + escaped(option.name) + "\\fR" + (option.isFlag() ? "" : "\\ " + value);
}

std::string sectionOf(const Subcommand& command) {
    std::string arguments;
    std::string options;
    std::string list;
    for (const Option& option : command.options) {
        const std::string spelling = spellingOf(option);
        (option.isPositional() ? arguments : options) += option.required ? " " + spelling : " [" + spelling + "]";
        list += option.name == "FILE" ? "" : fmt::format(".TP\n{}\n{}.\n", spelling, escaped(option.purpose));
    }
    return fmt::format(".SS {0}\n\\fB{0}\\fR{1}{2}\n.PP\n{3}.\n{4}.PP\nExample: \\fB{5}\\fR\n",
                       escaped(command.help.name), arguments, options, escaped(command.help.purpose), list,
                       escaped(command.exampleLine()));
}

} // namespace

std::string manPage(const std::string& purpose) {
    std::string commands;
    for (const auto& [rank, command] : Subcommand::all()) {
        commands += sectionOf(*command);
    }
    return fmt::format(page, fmt::arg("backends", joined(backendLabels(), " and ")),
                       fmt::arg("version", REDOWEAVE_VERSION), fmt::arg("purpose", escaped(purpose)),
                       fmt::arg("commands", commands));
}

} // namespace redoweave::cli
