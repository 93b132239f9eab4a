#include "tests/bench/replication/Sections.h"

#include <QCommandLineParser>
#include <QCoreApplication>
#include <fmt/core.h>

using namespace redoweave::bench;

int main(int argc, char** argv) {
    if (argc > 1 && std::string_view(argv[1]) == "--host-sites") {
        hostSites({argv + 2, argv + argc});
    }
    const QCoreApplication application(argc, argv);
    const std::vector<std::pair<QString, void (*)(Session&)>> sections{
        {"live", live},           {"apply", apply},       {"copy", firstCopy},   {"compare", compare},
        {"rules", rules},         {"window", window},     {"latency", latency},  {"scale", scale},
        {"idle", idle},           {"postgres", postgres}, {"sites", sites},      {"lines", lines},
        {"verify", verification}, {"cutover", cutOver},   {"journals", journals}};
    QStringList names;
    for (const auto& [name, section] : sections) {
        names << name;
    }

    QCommandLineParser parser;
    parser.setApplicationDescription("Runs Redoweave and its peers on the same work, in TMPDIR. Exits 1 where a "
                                     "figure falls short, and 2 where a target is wrong.");
    parser.addHelpOption();
    parser.addOption({"rounds", "How many rounds.", "N", "5"});
    parser.addOption({"only", "Only the work whose name matches, such as 'mixed 100$'.", "PATTERN"});
    parser.addPositionalArgument("section", "Of " + names.join(", ") + ". All of them by default.", "[SECTION...]");
    parser.process(application);
    const QStringList wanted = parser.positionalArguments().empty() ? names : parser.positionalArguments();
    const int rounds = parser.value("rounds").toInt();
    if (rounds < 1 || std::any_of(wanted.begin(), wanted.end(), [&](auto& name) { return !names.contains(name); })) {
        parser.showHelp(2);
    }

    Session session(rounds, parser.value("only").toStdString());
    try {
        for (const auto& [name, section] : sections) {
            if (wanted.contains(name)) {
                section(session);
            }
        }
    } catch (const std::exception& exception) {
        fmt::print(stderr, "{}\n", exception.what());
        return 2;
    }
    fmt::print("Every target was right. Figures that fall short: {}\n", session.shortfalls());
    return session.shortfalls() > 0 ? 1 : 0;
}
