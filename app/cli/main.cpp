#include "app/cli/Commands.h"
#include "app/cli/Usage.h"
#include "app/cli/output/Output.h"
#include "engine/base/Error.h"
#include "engine/spi/Backend.h"
#include "engine/topology/Spelling.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace redoweave::cli {
namespace {

using Action = Exit (*)(const Arguments&);

/// Returns the arguments reversed, as CLI11 wants them. A key such as "[a,b]" gets a NUL, or CLI11 would split it.
std::vector<std::string> argumentsOf(int argc, char** argv) {
    std::vector<std::string> arguments;
    for (int i = argc - 1; i > 0; --i) {
        std::string& argument = arguments.emplace_back(argv[i]);
        if (argv[1] == std::string_view("trace") && argument.starts_with('[') && argument.ends_with(']')) {
            argument += '\0';
        }
    }
    return arguments;
}

class CommandLine {
public:
    CommandLine() {
        m_app.set_version_flag("--version", "redoweave-cli " REDOWEAVE_VERSION);
        m_app.require_subcommand(0, 1);
        m_app.footer("Exit status: 0 done, 1 met a problem, 2 wrong usage or input (nothing was changed).\n"
                     "For a subcommand's options and an example: redoweave-cli SUBCOMMAND --help");

        addSite(addWithFile("check", check, "Report errors and warnings in a topology and its databases", ""));
        addRun();
        addWithFile("wait", wait, "Wait until all that has been committed so far is applied", " --timeout 30")
            ->add_option("--timeout", m_arguments.timeout, "Give up after this long")
            ->option_text("SECONDS")
            ->check(CLI::Range(0.0, 1e9));
        addStatus();
        addElement(addWithFile("enable", enable, "Switch a capture, propagation, schedule, apply or client on",
                               " hub_to_report"),
                   "NAME");
        addElement(addWithFile("disable", disable, "Switch a capture, propagation, schedule, apply or client off",
                               " hub_to_report"),
                   "NAME");
        addLog();
        addTrace();
        addErrors();
        addConflicts();
        addCompare();
        addDiscard(addWithFile("reload", reload, "Have the running engine take up the edited file", ""));
        addElement(addWithFile("copy", copy, "Ask for a new copy at a target", " report_apply orders"), "APPLY")
            ->add_option("TABLE", m_arguments.tables, "Copy only these");
        addElement(addWithFile("resume", resume, "Let a held catch-up go", " shop_capture --without-deletes"),
                   "CAPTURE")
            ->add_flag("--without-deletes", m_arguments.withoutDeletes, "Send its inserts and updates alone");
        addDiscard(addWithFile("deploy", deploy, "Send the file to the sites that accept it, and reload this one",
                               " office depot"))
            ->add_option("SITE", m_arguments.sites, "Only to these");
        addEdits();
        addMessaging();
        addRecovery();
        addElement(addWithFile("cutover", cutOver,
                               "Wait until caught up, then bring a " +
                                   joined(backendLabels(&Capabilities::hasSequences), " or ") +
                                   " target's sequences up to date",
                               " new_apply"),
                   "APPLY")
            ->add_option("--timeout", m_arguments.timeout, "Give up waiting after this long")
            ->option_text("SECONDS")
            ->check(CLI::Range(0.0, 1e9));
        add("demo", demo, "Replicate a generated shop under load, and compare the results", "")
            ->add_option("--seconds", m_arguments.seconds, "How long the shop trades (15)")
            ->option_text("SECONDS")
            ->check(CLI::Range(1.0, 86400.0));
    }

    Exit execute(int argc, char** argv) {
        if (const std::optional<Exit> answered = answerHiddenOption(m_app, {argv + 1, argv + argc})) {
            return *answered;
        }
        try {
            m_app.parse(argumentsOf(argc, argv));
        } catch (const CLI::Success& answered) {
            m_app.exit(answered);
            return Exit::Done;
        } catch (const CLI::ParseError& error) {
            complain(error.what());
            complain("Run with --help for the usage.");
            return Exit::WrongInput;
        }
        if (m_chosen == nullptr) {
            std::cerr << m_app.help();
            return Exit::WrongInput;
        }
        return m_chosen(m_arguments);
    }

private:
    /// `example` is what follows the name in the example that --help and the man page show. HelpTest runs it.
    CLI::App* add(const std::string& name, Action action, const std::string& purpose, const std::string& example) {
        return m_app.add_subcommand(name, purpose)
            ->footer("Example: redoweave-cli " + name + example)
            ->callback([this, action] { m_chosen = action; });
    }

    /// `example` is what follows the file's name.
    CLI::App* addWithFile(const std::string& name, Action action, const std::string& purpose,
                          const std::string& example) {
        CLI::App* command = add(name, action, purpose, " shop.toml" + example);
        command->add_option("FILE", m_arguments.file, "The topology file")->required();
        return command;
    }

    CLI::App* addElement(CLI::App* command, const char* placeholder) {
        command->add_option(placeholder, m_arguments.element, "Its name in the topology")->required();
        return command;
    }

    CLI::App* addSite(CLI::App* command) {
        command->add_option("--site", m_arguments.site, "Open only this site's databases")->option_text("NAME");
        return command;
    }

    CLI::App* addDiscard(CLI::App* command) {
        command->add_flag("--discard", m_arguments.discard, "Lose the messages that would be left with no way on");
        return command;
    }

    void addEdits() {
        addElement(addWithFile("rename", rename, "Give an element a new name, and keep its progress", " hub depot"),
                   "OLD")
            ->add_option("NEW", m_arguments.newName, "Its new name")
            ->required();
        addDiscard(addElement(addWithFile("retire", retire,
                                          "Drain a node, take it out of the file, and release what is held for it",
                                          " report --timeout 300"),
                              "NODE"))
            ->add_option("--timeout", m_arguments.timeout, "How long to let it drain (60)")
            ->option_text("SECONDS")
            ->check(CLI::Range(0.0, 1e9));
    }

    void addRun() {
        CLI::App* command = addSite(addWithFile("run", run, "Run the engine until SIGINT or SIGTERM", " --once"));
        command->add_flag("--once", m_arguments.once, "End when caught up, or when an error blocks the rest");
        addDiscard(command)->add_flag("--accept-deploy", m_arguments.acceptDeploy,
                                      "Let other sites replace the file over the bus");
        command
            ->add_option("--metrics", m_arguments.metrics,
                         "Serve Prometheus metrics, on loopback unless an address is given")
            ->option_text("[ADDRESS:]PORT");
    }

    void addStatus() {
        CLI::App* command = addWithFile("status", status, "Show each element's state, backlog and lag", " --json");
        command->add_flag("--json", m_arguments.json, "Print one JSON object");
        command->add_flag("--check", m_arguments.check, "Print only what is wrong, and exit with 1 if anything is");
        command->add_flag("--members", m_arguments.members, "Give every member of a group lines of its own");
    }

    void addLog() {
        CLI::App* command =
            addWithFile("log", log, "Show captured changes as redo and undo SQL", " shop_capture --table orders");
        addElement(command, "CAPTURE")
            ->add_option("--table", m_arguments.table, "Only this table's")
            ->option_text("TABLE");
        command->add_option("--supplemental", m_arguments.supplemental, "Which old values to show (all)")
            ->option_text("none|key|all")
            ->check(CLI::IsMember({"none", "key", "all"}));
        command->add_flag("--json", m_arguments.json, "Print a JSON object on each line");
    }

    void addTrace() {
        CLI::App* command =
            addWithFile("trace", trace, "Follow one row: where it is, or what stopped it", " orders 1042");
        command->add_option("TABLE", m_arguments.table, "As its source or a target names it")->required();
        command->add_option("KEY", m_arguments.key, "A value for each column of its key: 7, Ann, x'00ff' or NULL")
            ->required();
        command->add_option("--by", m_arguments.by, "The values are for these columns, and not for the key")
            ->option_text("COLUMN,...")
            ->delimiter(',')
            ->allow_extra_args(false);
        command->add_option("--last", m_arguments.most, "Show so many changes from each capture (100)")
            ->option_text("N")
            ->check(CLI::Range(1, 10'000));
        command->add_flag("--json", m_arguments.json, "Print a JSON object on each line");
        for (const char* name : {"FILE", "TABLE", "KEY", "--by"}) {
            command->get_option(name)->transform(
                [](const std::string& text) { return text.substr(0, text.find('\0')); });
        }
    }

    void addErrors() {
        CLI::App* command =
            addWithFile("errors", errors, "List, show, retry or delete failed transactions", " --retry all");
        command->add_flag("--json", m_arguments.json, "Print a JSON object on each line");
        CLI::Option* retry = command->add_option("--retry", m_arguments.retry, "Apply it again")->option_text("ID|all");
        command->add_option("--method", m_arguments.method, "Decide its conflicts for the change, or for the target")
            ->option_text("overwrite|discard")
            ->check(CLI::IsMember({"overwrite", "discard"}))
            ->needs(retry);
        CLI::Option* remove = command->add_option("--delete", m_arguments.remove, "Pass over it for good")
                                  ->option_text("ID|all")
                                  ->excludes(retry);
        command->add_option("--show", m_arguments.show, "Show its changes beside the target's rows")
            ->option_text("ID")
            ->excludes(retry, remove);
    }

    void addConflicts() {
        CLI::App* command =
            addWithFile("conflicts", conflicts, "List resolved conflicts with the values that lost", " --clear");
        command->add_flag("--json", m_arguments.json, "Print a JSON object on each line");
        command->add_flag("--clear", m_arguments.clear, "Then delete the records that were listed");
    }

    void addCompare() {
        CLI::App* command =
            addElement(addWithFile("compare", compare, "List the target's rows that differ from what the rules deliver",
                                   " report_apply --repair"),
                       "APPLY");
        command->add_option("TABLE", m_arguments.tables, "Compare only these, as the target names them");
        command->add_flag("--repair", m_arguments.repair, "Also mend them");
        command->add_flag("--json", m_arguments.json, "Print a JSON object on each line");
    }

    void addMessaging() {
        CLI::App* command =
            addElement(addWithFile("enqueue", enqueue, "Enqueue JSON Lines from standard input, as one transaction",
                                   " shop < orders.jsonl"),
                       "QUEUE");
        command->add_option("--tag", m_arguments.tag, "The transaction's tag, for rules")->option_text("TAG");
        command->add_option("--timeout", m_arguments.timeout, "How long to wait while the queue is full (10)")
            ->option_text("SECONDS")
            ->check(CLI::Range(0.0, 1e9));
        addMost(addElement(addWithFile("dequeue", dequeue, "Print what waits for a client, and then acknowledge it",
                                       " billing --max 100"),
                           "CLIENT"),
                "Take no more than this many");
        command = addElement(
            addWithFile("browse", browse, "List what a queue holds, and take nothing", " shop --max 20"), "QUEUE");
        addMost(command, "List no more than this many (100)");
        command->add_flag("--json", m_arguments.json, "Print a JSON object on each line");
    }

    void addMost(CLI::App* command, const std::string& purpose) {
        command->add_option("--max", m_arguments.most, purpose)->option_text("N")->check(CLI::Range(0.0, 1e18));
    }

    void addRecovery() {
        addElement(addWithFile("rewind", rewind, "Send changes again from the archive", " shop_capture --scn 800"),
                   "CAPTURE")
            ->add_option("--scn", m_arguments.scn, "Send what follows this SCN")
            ->option_text("N")
            ->required()
            ->check(CLI::Range(0.0, 1e18));
        addElement(
            addWithFile("split", split, "Give a slow destination's backlog a queue of its own", " hub_to_report"),
            "PROPAGATION");
        addElement(addWithFile("merge", merge, "Undo a split", " hub_to_report"), "PROPAGATION");
    }

    CLI::App m_app{"Runs and controls Redoweave's database replication without a display.", "redoweave-cli"};
    Arguments m_arguments;
    Action m_chosen = nullptr;
};

} // namespace
} // namespace redoweave::cli

int main(int argc, char** argv) {
    using namespace redoweave;
    try {
        return static_cast<int>(cli::CommandLine().execute(argc, argv));
    } catch (const std::exception& exception) {
        const Notice notice = noticeOf(exception);
        cli::complain("error: " + cli::worded(notice));
        return static_cast<int>(notice.nature() == Nature::Input ? cli::Exit::WrongInput : cli::Exit::Problem);
    }
}
